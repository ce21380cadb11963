import gc
import subprocess
import weakref
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import NoReturn

import pytest

from orienteer import Toolbox

QUESTION = {"question": "How many times is a failed webhook retried?"}
NOTE = {"action": "note", "text": "The kiln is loaded"}


def write_note(folder: Path) -> Path:
    folder.mkdir(parents=True)
    (folder / "raku.md").write_text("---\ntags: [raku]\n---\n# Raku firing\n")
    return folder


def test_only_and_read_only_withhold_tools(project: Path) -> None:
    toolbox = Toolbox(project, only=("route", "update_task"), read_only=True)
    assert [tool.name for tool in toolbox.definitions()] == ["route"]
    assert toolbox.call("update_task", NOTE).is_error
    assert "route" in toolbox.instructions()
    assert "update_task" not in toolbox.instructions()


def test_caps_are_counted_with_the_hosts_tokenizer(project: Path) -> None:
    toolbox = Toolbox(project, tokens=200, max_tokens=400, token_counter=len)
    notes = {"paths": ["approaches/webhook-retries.md", "guides/replay-a-webhook.md"]}
    assert 0 < len(toolbox.call("load_notes", notes).text) <= 200
    assert 200 < len(toolbox.call("load_notes", {**notes, "tokens": 9000}).text) <= 400


def test_structured_adds_output_schemas(project: Path) -> None:
    [tool] = Toolbox(project, only=["find_notes"], structured=True).definitions()
    assert tool.output_schema is not None
    assert "total" in tool.output_schema["properties"]


def test_task_is_the_default_of_a_call(project: Path) -> None:
    start = {"action": "start", "key": "SHOP-200", "text": "Mix glazes", "parallel": True}
    assert not Toolbox(project).call("update_task", start).is_error
    assert "Mix glazes" in Toolbox(project, task="SHOP-200").call("read_task").text
    assert "Retry failed" in Toolbox(project, task="SHOP-124").call("read_task").text


def test_another_root_must_be_allowed(project: Path, tmp_path: Path) -> None:
    other = write_note(tmp_path / "other" / "knowledge").parent
    arguments = {"query": "raku", "root": other}
    assert "not an allowed root" in Toolbox(project).call("find_notes", arguments).text
    assert Toolbox(project, allow_roots=[other]).call("find_notes", arguments).data["total"] == 1


def test_notes_come_from_the_granted_folders(tmp_path: Path) -> None:
    empty, home, query = tmp_path / "empty", tmp_path / "home", {"query": "raku"}
    empty.mkdir()
    notes = write_note(home / "Projects" / "knowledge" / "guides").parent
    (notes / "aria-config.md").write_text("")
    assert Toolbox(empty).call("find_notes", query).data["total"] == 0
    assert Toolbox(empty, knowledge_folder=notes).call("find_notes", query).data["total"] == 1
    assert Toolbox(empty, user_folders=home).call("find_notes", query).data["total"] == 1


def test_feedback_goes_to_the_granted_folder(project: Path, tmp_path: Path) -> None:
    folder, feedback = tmp_path / "feedback", {"action": "feedback", "number": 4, "text": "Smooth"}
    assert Toolbox(project).call("update_task", feedback).is_error
    reply = Toolbox(project, feedback_folder=folder).call("update_task", feedback)
    assert not reply.is_error, reply.text
    assert any("Smooth" in file.read_text(encoding="utf-8") for file in folder.rglob("*.json"))


def test_shared_tasks_are_those_of_every_worktree(project: Path, tmp_path: Path) -> None:
    other = tmp_path / "other"
    git = ["git", "-C", str(project), "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in [
        ["init", "-q"],
        ["commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Start"],
        ["worktree", "add", "-q", str(other)],
    ]:
        subprocess.run([*git, *command], check=True)
    start = {"action": "start", "key": "SHOP-200", "text": "Mix glazes"}
    assert not Toolbox(other).call("update_task", start).is_error
    view = {"view": "open"}
    assert "SHOP-200" not in Toolbox(project).call("read_task", view).text
    assert "SHOP-200" in Toolbox(project, share_tasks=True).call("read_task", view).text


def test_the_cache_is_built_in_the_granted_folder(project: Path, tmp_path: Path) -> None:
    toolbox = Toolbox(project, cache=tmp_path / "cache", threads=2)
    assert toolbox.build_cache() == []
    assert any(path.is_file() for path in (tmp_path / "cache").rglob("*"))
    assert not toolbox.is_cache_behind()
    for number in range(200):
        (project / "wiki" / f"kiln-{number}.md").write_text(f"# Kiln {number}\n")
    assert "6 times" in toolbox.call("ask_vault", QUESTION).text
    assert toolbox.is_cache_behind()


def test_an_unwritable_cache_is_a_warning(project: Path, tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    warnings = Toolbox(project, cache=tmp_path / "file" / "cache").build_cache()
    assert {warning["code"] for warning in warnings} == {"cache-unwritable"}


def test_patterns_choose_the_pages(project: Path) -> None:
    page = "payment-webhooks.md:"
    assert page in Toolbox(project, include=["wiki/"]).call("ask_vault", QUESTION).text
    assert page not in Toolbox(project, include=["docs/"]).call("ask_vault", QUESTION).text
    assert page not in Toolbox(project, exclude=["architecture/"]).call("ask_vault", QUESTION).text


def test_limits_are_moved_by_name(project: Path) -> None:
    reply = Toolbox(project, limits={"query_bytes": 10}).call("ask_vault", QUESTION)
    assert "limit of 10 bytes" in reply.text
    with pytest.raises(ValueError, match="no limit `pages`"):
        Toolbox(project, limits={"pages": 1})  # type: ignore[arg-type]


@pytest.mark.parametrize("zone", [timezone(timedelta(hours=-5)), None])
def test_the_clock_dates_what_is_written(project: Path, zone: timezone | None) -> None:
    toolbox = Toolbox(project, clock=lambda: datetime(2031, 3, 2, 23, 30, tzinfo=zone))
    assert not toolbox.call("remember", {"title": "Raku", "text": "Use tongs."}).is_error
    [note] = (project / "knowledge").rglob("raku.md")
    assert "2031-03-02" in note.read_text(encoding="utf-8")


def test_a_callbacks_exception_reaches_the_caller(
    project: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    def fail(*_: str) -> NoReturn:
        raise LookupError("from the host")

    context = project / ".aid" / "context.json"
    before = context.read_bytes()
    with pytest.raises(LookupError, match="from the host"):
        Toolbox(project, clock=fail).call("update_task", NOTE)
    assert context.read_bytes() == before
    for tool, arguments in [("brief", {}), ("ask_vault", QUESTION), ("read_task", {})]:
        with pytest.raises(LookupError, match="from the host"):
            Toolbox(project, token_counter=fail, threads=2).call(tool, arguments)
    assert capfd.readouterr().err == ""


def test_a_callback_of_the_wrong_type_is_refused(project: Path) -> None:
    with pytest.raises(TypeError, match="function"):
        Toolbox(project, clock=datetime.now())  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="datetime"):
        Toolbox(project, clock=str).call("brief")  # type: ignore[arg-type]


def test_an_owner_whose_method_is_a_callback_is_collected(project: Path) -> None:
    class Host:
        def __init__(self) -> None:
            self.toolbox = Toolbox(project, token_counter=self.count)

        def count(self, text: str) -> int:
            return len(text)

    host = weakref.ref(Host())
    gc.collect()
    assert host() is None
