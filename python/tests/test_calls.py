import json
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytest

import orienteer
from orienteer import Toolbox


def test_the_version_is_the_wheels() -> None:
    assert orienteer.__version__ == version("orienteer")


def test_definitions_describe_each_tool(project: Path) -> None:
    tools = {tool.name: tool for tool in Toolbox(project).definitions()}
    route, update = tools["route"], tools["update_task"]
    assert route.input_schema["properties"]["question"]["type"] == "string"
    assert "repo" in route.description
    assert (route.writes, route.idempotent, route.output_schema) == (False, True, None)
    assert (update.writes, update.idempotent) == (True, False)
    assert repr(route) == "<orienteer.Definition of route>"


def test_a_reply_has_text_and_data(project: Path) -> None:
    reply = Toolbox(project).call("find_notes", {"query": "billing AND retry"})
    assert not reply.is_error
    assert "webhook-retries.md" in reply.text
    assert reply.data["total"] == 1
    assert type(reply.data["total"]) is int
    assert reply.data is reply.data
    assert repr(reply) == f"<orienteer.Reply {reply.text!r}>"


def test_data_is_plain_python(project: Path) -> None:
    data = Toolbox(project).call("route", {"question": "who handles POST /login?"}).data
    assert json.loads(json.dumps(data)) == data
    best = data["answer"]["candidates"][0]
    assert (best["name"], type(best["score"])) == ("auth", float)


def test_arguments_may_be_json_text_paths_or_absent(project: Path) -> None:
    toolbox = Toolbox(project)
    note = "approaches/webhook-retries.md"
    expected = toolbox.call("load_notes", {"paths": [note]}).text
    assert "backoff" in expected
    assert toolbox.call("load_notes", json.dumps({"paths": [note]})).text == expected
    assert toolbox.call("load_notes", {"paths": (Path(note),)}).text == expected
    assert "SHOP-124" in toolbox.call("read_task").text


def test_half_a_surrogate_pair_does_not_fail_a_call(project: Path) -> None:
    arguments = {"question": "How many times is a failed webhook retried? \ud83d"}
    toolbox = Toolbox(project)
    assert "6 times" in toolbox.call("ask_vault", arguments).text
    assert "6 times" in toolbox.call("ask_vault", json.dumps(arguments, ensure_ascii=False)).text


def test_a_write_shows_in_the_next_call(project: Path) -> None:
    toolbox = Toolbox(project)
    note = {"title": "Glaze 釉", "text": "Céladon needs reduction.", "tags": ["glaze"]}
    assert not toolbox.call("remember", note).is_error
    assert "Glaze 釉" in toolbox.call("find_notes", {"query": "glaze"}).text


@pytest.mark.parametrize(
    ("tool", "arguments", "correction"),
    [
        ("fire_kiln", {}, "the tools are brief"),
        ("ask_vault", {"topic": "kilns"}, "`topic`"),
        ("ask_vault", '{"question": ', "must be an object"),
    ],
)
def test_a_models_mistake_is_a_reply(
    project: Path, tool: str, arguments: dict[str, Any] | str, correction: str
) -> None:
    reply = Toolbox(project).call(tool, arguments)
    assert (reply.is_error, reply.data) == (True, None)
    assert correction in reply.text


def test_arguments_that_are_not_json_raise(project: Path) -> None:
    toolbox = Toolbox(project)
    with pytest.raises(TypeError, match="set"):
        toolbox.call("load_notes", {"paths": {"a.md"}})
    with pytest.raises(ValueError, match="JSON"):
        toolbox.call("find_notes", {"limit": float("nan")})


def test_a_hosts_mistake_is_a_typed_exception(project: Path) -> None:
    with pytest.raises(orienteer.FileError, match="nowhere"):
        Toolbox(project / "nowhere")
    with pytest.raises(orienteer.UnknownToolError, match="fire_kiln"):
        Toolbox(project, only=["fire_kiln"])
    (project / "orienteer.toml").write_text("knowledge = [")
    with pytest.raises(orienteer.FileError, match=r"orienteer\.toml"):
        Toolbox(project).build_cache()
    assert issubclass(orienteer.FileError, orienteer.Error)
    assert issubclass(orienteer.UnknownToolError, orienteer.Error)


def test_threads_share_a_toolbox_and_lose_no_write(project: Path) -> None:
    toolbox = Toolbox(project, token_counter=lambda text: len(text) // 4)
    notes = [f"Firing {number} is done" for number in range(8)]
    calls = [{"action": "note", "text": note} for note in notes]
    with ThreadPoolExecutor(4) as pool:
        assert not any(
            reply.is_error for reply in pool.map(toolbox.call, ["update_task"] * 8, calls)
        )
    saved = (project / ".aid" / "context.json").read_text(encoding="utf-8")
    assert [note for note in notes if note in saved] == notes
