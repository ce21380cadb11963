import sys
import threading
from collections.abc import Callable
from pathlib import Path

import pytest

from orienteer import Toolbox


@pytest.mark.parametrize("work", [Toolbox.build_cache, lambda toolbox: toolbox.call("brief")])
def test_other_threads_run_during_a_call(project: Path, work: Callable[[Toolbox], object]) -> None:
    toolbox = Toolbox(project)
    go, ran = threading.Event(), threading.Event()

    def other() -> None:
        go.wait()
        ran.set()

    thread = threading.Thread(target=other)
    interval = sys.getswitchinterval()
    # With no forced switch, the other thread runs only if this one lets go of the GIL.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(1000):
            work(toolbox)
            if ran.is_set():
                break
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        thread.join()
