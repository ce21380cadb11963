import runpy
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1]


def test_the_agent_reads_a_correction_and_then_the_answer(
    capsys: pytest.CaptureFixture[str],
) -> None:
    runpy.run_path(str(PACKAGE / "examples" / "openai_agents.py"), run_name="__main__")
    _, correction, answer = capsys.readouterr().out.split("The model read: ")
    assert "`topic`" in correction
    assert "retried 6 times" in answer
    assert answer.endswith("Six times.\n")


@pytest.mark.parametrize("page", ["README.md", "../docs/python.md"])
def test_the_manuals_code_runs(page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(PACKAGE.parent)
    blocks = (PACKAGE / page).read_text(encoding="utf-8").split("```python\n")[1:]
    assert blocks
    for block in blocks:
        exec(block.split("```")[0], {})
