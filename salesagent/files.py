"""Files that ship with the package, and writing a file whole or not at all."""

import glob
import hashlib
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from salesagent.errors import SalesAgentError

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
DATA = _ROOT / "data"
MIGRATIONS = _ROOT / "migrations"
_ABANDONED_SECONDS = 3_600


def digest(text: str, length: int) -> str:
    """Stands for any text in a file's name. Stored files are found by it, so it must not change."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def create_private(path: Path) -> None:
    """An empty file that only its owner can read, unless it exists."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):  # closing a handle to a file in use would drop SQLite's locks on it
        path.touch(mode=0o600, exist_ok=False)


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """One process at a time may be in the block for this target. A kill frees the lock."""
    from filelock import FileLock

    file = target.with_name(f".{target.name}.lock")
    with FileLock(file):
        try:
            yield
        finally:
            # Only its holder deletes it, as its last act. filelock starts anew if it has locked a deleted file.
            with suppress(OSError):
                file.unlink()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the target's place if the block succeeds."""
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    with suppress(OSError):  # what a killed process left
        for left in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
            if left.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                left.unlink()
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(target: Path, contents: bytes) -> None:
    """A failure leaves an existing file as it was."""
    try:
        with replacing(target) as scratch:
            scratch.write_bytes(contents)
    except OSError as error:
        raise SalesAgentError(f"Cannot write {target}: {error.strerror}. Choose another place.") from None
