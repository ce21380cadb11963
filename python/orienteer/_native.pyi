from collections.abc import Callable, Sequence
from datetime import datetime
from os import PathLike
from typing import Any, TypeAlias, TypedDict, final, type_check_only

__all__ = [
    "Definition",
    "Error",
    "FileError",
    "Reply",
    "Toolbox",
    "UnknownToolError",
    "__version__",
]

__version__: str

_Path: TypeAlias = str | PathLike[str]

@type_check_only
class _Limits(TypedDict, total=False):
    note_bytes: int
    data_bytes: int
    total_bytes: int
    query_bytes: int
    files: int
    depth: int

@type_check_only
class _Warning(TypedDict):
    code: str
    path: str
    line: int | None
    message: str

class Error(Exception):
    """The base of this package's exceptions."""

class FileError(Error):
    """A folder or file cannot be read or written."""

class UnknownToolError(Error):
    """`only` names a tool that does not exist."""

@final
class Definition:
    """What a model is told about a tool."""

    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def input_schema(self) -> dict[str, Any]:
        """The JSON Schema of its arguments."""

    @property
    def output_schema(self) -> dict[str, Any] | None:
        """The JSON Schema of a reply's `data`, if the toolbox is `structured`."""

    @property
    def writes(self) -> bool:
        """Whether it can change a file."""

    @property
    def idempotent(self) -> bool:
        """Whether repeating a call has no further effect."""

@final
class Reply:
    """What a model gets back from a call."""

    @property
    def text(self) -> str:
        """The result, or what went wrong and how to correct the call, within the token cap."""

    @property
    def is_error(self) -> bool: ...
    @property
    def data(self) -> dict[str, Any] | Any:
        """The result as a dict, with any `warnings`. It is `None` only after a failure."""

@final
class Toolbox:
    """The tools of one project, and what the host allows them. Threads may share it."""

    def __new__(
        cls,
        root: _Path,
        *,
        read_only: bool = False,
        only: Sequence[str] | None = None,
        tokens: int | None = None,
        max_tokens: int | None = None,
        structured: bool = False,
        task: str | None = None,
        allow_roots: Sequence[_Path] | None = None,
        share_tasks: bool = False,
        share_tickets: bool = False,
        knowledge_folder: _Path | None = None,
        user_folders: _Path | None = None,
        feedback_folder: _Path | None = None,
        cache: _Path | None = None,
        threads: int = 1,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        limits: _Limits | None = None,
        token_counter: Callable[[str], int] | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> Toolbox: ...
    def definitions(self) -> list[Definition]:
        """The tools on offer."""

    def instructions(self) -> str:
        """A few lines for a system prompt, which say when to call each tool."""

    def call(self, name: str, arguments: dict[str, Any] | str | None = None) -> Reply:
        """Calls a tool, with a dict or a model's JSON text. A failure is a reply too."""

    def build_cache(self) -> list[_Warning]:
        """Indexes the project ahead of the calls. The warnings say why an index was not stored."""

    def is_cache_behind(self) -> bool:
        """Whether a call has met so many new pages that `build_cache` should run again."""
