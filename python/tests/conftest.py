import shutil
from pathlib import Path

import pytest


@pytest.fixture
def project(tmp_path: Path) -> Path:
    """A copy of the sample project, with room beside it."""
    sample = Path(__file__).resolve().parents[2] / "examples" / "pottery"
    return shutil.copytree(sample, tmp_path / "pottery")
