"""Reading files within a size limit, and writing them whole or not at all."""

import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

from smart_climate_engine.archive import MB
from smart_climate_engine.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        # A pipe has no size to ask for.
        if os.fstat(file.fileno()).st_size > limit or len(data := file.read(limit + 1)) > limit:
            raise InputError(f"{path} is over the limit of {limit / MB:g} MB; use a smaller file")
    return data


def read_text(path: Path, limit: int) -> str:
    data, encodings = read_bytes(path, limit), ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
    text = from_bytes(data, cp_isolation=encodings, threshold=1, preemptive_behaviour=False).best()
    if text is None or data.startswith(b"PK\x03\x04"):
        raise InputError(f"{path} is not text; save a spreadsheet as CSV in UTF-8")
    return str(text)


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse before the work starts what could not, or should not, be written after it."""
    folder = Path(os.path.realpath(path)).parent
    can_replace = _is_stream(path) or (folder.is_dir() and os.access(folder, os.W_OK))
    if path.is_dir() or not can_replace:
        raise InputError(f"cannot write {path}; name a file in a folder that you can write to")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only; choose another --out")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path} is also an input and would be lost; choose another --out")


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a failure leaves the old file as it was.

    What we write tells when people are at home, so a new file is for its owner alone.
    """
    if _is_stream(path):
        path.write_bytes(data)
        return
    path = path.resolve()
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
            if path.exists():  # its owner has chosen who may read it
                with suppress(PermissionError):  # some drives have no modes
                    shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # rather than the draft
        raise
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout, which must not be replaced."""
    return path.exists() and not path.is_file()
