"""A document dataclass as a zip of JSON and raw arrays. Reading one runs no code from it.

`format.json` names the kind and the version. `content.json` is the document, where each array is
`{"$array": dtype, "shape": [...]}`. `arrays.bin` has their bytes, in the same order.
"""

import io
import json
import math
import zipfile
import zlib
from dataclasses import dataclass
from typing import IO, Any, Generic, TypeVar

import numpy as np

from .documents import document_of, from_document
from .errors import InputError

T = TypeVar("T")
MB = 1_000_000
MAX_JSON_BYTES = 8 * MB
_PRODUCT = "smart-climate-opt"
_FORMAT, _CONTENT, _ARRAYS = "format.json", "content.json", "arrays.bin"
_ARRAY = "$array"
_DTYPES = ("|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<f4", "<f8")
_DIRECTORY_ENTRY = b"PK\x01\x02"
_MAX_ENTRIES = 100
# What zipfile, json, numpy and a document's own checks raise on bytes that make no sense.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


class _RefusedError(InputError):
    """A file that may be whole, but is not one that can be used."""


@dataclass(frozen=True, kw_only=True)
class Archive(Generic[T]):
    """One kind of file, with its version and its limits."""

    kind: str
    content: type[T]
    version: int
    max_bytes: int
    max_unpacked_bytes: int
    way_out: str  # how a user gets a good one

    def write(self, value: T) -> bytes:
        """The same value always gives the same bytes. No array is kept once it is packed."""
        header = {"product": _PRODUCT, "kind": self.kind, "version": self.version}
        buffer, array_bytes = io.BytesIO(), 0

        def pack(array: np.ndarray) -> dict[str, Any]:
            nonlocal array_bytes
            array_bytes += array.nbytes
            self._check_unpacked(0, array_bytes)
            array = array.astype(array.dtype.newbyteorder("<"), copy=False)
            arrays.write(array.tobytes())
            return {_ARRAY: array.dtype.str, "shape": array.shape}

        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(_entry(_FORMAT), json.dumps(header))
            with archive.open(_entry(_ARRAYS), "w") as arrays:
                content = json.dumps(document_of(value, pack), allow_nan=False).encode()
            self._check_unpacked(len(content), array_bytes)
            archive.writestr(_entry(_CONTENT), content)
        self.check_size(buffer.tell())
        return buffer.getvalue()

    def read(self, data: bytes) -> T:
        """The whole value, checked, or an `InputError`."""
        self.check_size(len(data))
        try:
            return from_document(self.content, self._document(data))
        except _RefusedError:
            raise
        except _DAMAGE as error:
            cause = f" ({str(error)[:200]})" if isinstance(error, InputError) else ""
            raise InputError(f"The {self.kind} is damaged{cause}. {self.way_out}") from error

    def check_size(self, size: int) -> None:
        """Refuse a file by its size alone, before it is read."""
        self._check_limit("is", size, self.max_bytes)

    def _check_unpacked(self, json_bytes: int, array_bytes: int) -> None:
        self._check_limit("has a description", json_bytes, MAX_JSON_BYTES)
        self._check_limit("unpacks to", array_bytes, self.max_unpacked_bytes)

    def _check_limit(self, verb: str, size: int, limit: int) -> None:
        if size > limit:
            raise _RefusedError(
                f"The {self.kind} {verb} over the limit of {limit // MB} MB. "
                "Check that it is the right file, or use fewer rooms or less history."
            )

    def _document(self, data: bytes) -> Any:
        foreign = _RefusedError(f"This file is not a Smart Climate Opt {self.kind}. {self.way_out}")
        # Merely listing a million entries would take seconds.
        if not data.startswith(b"PK") or data.count(_DIRECTORY_ENTRY) > _MAX_ENTRIES:
            raise foreign
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = {entry.filename: entry for entry in archive.infolist()}
            # zipfile bounds the memory that it uses only for these two methods.
            methods = {entry.compress_type for entry in entries.values()}
            if _FORMAT not in entries or methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise foreign
            with archive.open(_FORMAT) as stream:
                header = json.loads(stream.read(1000))
            if header["product"] != _PRODUCT:
                raise foreign
            self._check_header(header["kind"], header["version"])
            self._check_unpacked(entries[_CONTENT].file_size, entries[_ARRAYS].file_size)
            with archive.open(_CONTENT) as content, archive.open(_ARRAYS) as arrays:
                text = content.read(entries[_CONTENT].file_size)
                return _with_arrays(text, arrays, entries[_ARRAYS].file_size)

    def _check_header(self, kind: str, version: int) -> None:
        if kind != self.kind:
            raise _RefusedError(
                f"This file holds a {kind[:20]!r}, not a {self.kind}. {self.way_out}"
            )
        if version > self.version:
            raise _RefusedError(
                f"The {self.kind} has format version {version}, and this release reads version "
                f"{self.version}. Update the integration and the trainer to the same release."
            )
        if version != self.version:
            raise InputError("its format version is unknown")


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, not by the clock
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.external_attr = 0o644 << 16
    return entry


def _with_arrays(text: bytes, stream: IO[bytes], size: int) -> Any:
    def restore(item: dict[str, Any]) -> Any:
        if item.keys() != {_ARRAY, "shape"}:
            return item
        dtype, shape = item[_ARRAY], item["shape"]
        if dtype not in _DTYPES or len(shape) > 4 or not all(_is_length(n, size) for n in shape):
            raise InputError("an array has an unknown type or shape")
        length = math.prod(shape) * np.dtype(dtype).itemsize
        if length > size - stream.tell():
            raise InputError("an array is longer than its data")
        array = np.frombuffer(stream.read(length), np.uint8 if dtype == "|b1" else dtype)
        return array.astype(dtype).reshape(shape)

    document = json.loads(text, object_hook=restore)
    if stream.read(1):  # reaching the end also checks the checksum
        raise InputError("it has data that no array claims")
    return document


def _is_length(value: Any, size: int) -> bool:
    # An empty array's other side is backed by no data, so it needs a bound of its own.
    return type(value) is int and 0 <= value <= max(size, MB)
