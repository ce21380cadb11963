"""Installs the wheels in a folder as a user would, and has each brief on the sample project.

Usage: python check_wheels.py FOLDER
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "examples" / "pottery"
# Each ticket, with what its brief must hold.
TICKETS = {
    "retry failed payment webhooks": ["SHOP-124", "@payments-team", "retried 6 times"],
    "refunds should check the charge first": ["payments/api.py:11-13 refund"],
}
BRIEF = (
    "import orienteer, sys; print(orienteer.Toolbox('.').call('brief', {'text': sys.argv[1]}).text)"
)


def check(wheels: Path, scratch: Path) -> None:
    venv.create(scratch / "venv", with_pip=True)
    programs = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    install = ["-m", "pip", "install", "--quiet", "--no-index", *sorted(wheels.glob("*.whl"))]
    subprocess.run([programs / "python", *map(str, install)], check=True)

    project = shutil.copytree(SAMPLE, scratch / "project")
    environment = {**os.environ, "XDG_CACHE_HOME": str(scratch / "cache"), "PYTHONUTF8": "1"}
    for program, *arguments in [("python", "-c", BRIEF), ("orienteer", "brief")]:
        for ticket, facts in TICKETS.items():
            command = [str(programs / program), *arguments, ticket]
            text = subprocess.check_output(command, cwd=project, env=environment, encoding="utf-8")
            if not all(fact in text for fact in facts):
                sys.exit(f"The installed {program} printed:\n{text}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        check(Path(sys.argv[1]), Path(folder))
    print("Both wheels work outside the checkout.")
