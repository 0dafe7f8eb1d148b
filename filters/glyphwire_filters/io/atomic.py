"""Writes a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
from pathlib import Path


def write_atomically(path: str | Path, data: bytes) -> None:
    """Replace the file's content in one step, keeping its permissions and any symbolic link to it. Raises OSError."""
    target = Path(os.path.realpath(path))
    exists = target.exists()
    if exists and not target.is_file():
        # A device or a pipe is written to, not replaced. A folder fails here with the right message.
        target.write_bytes(data)
        return
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if exists:
                temporary.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # Name the user's file, not the temporary.
    finally:
        temporary.unlink(missing_ok=True)
