"""Dataclasses to plain documents and back, checked against their type annotations.

A document holds only dicts, lists, text, numbers, booleans, None and arrays. A field with a
default may be absent, so adding one leaves stored documents readable.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from .errors import InputError

T = TypeVar("T")
TAG = "type"  # tells apart the members of a union: each has a class variable of this name


def to_document(value: Any, *, arrays_as_lists: bool = False) -> Any:
    """The plain form of a value. With `arrays_as_lists` it is JSON, with null for NaN."""
    return document_of(value, _as_list if arrays_as_lists else np.asarray)


def document_of(value: Any, of_array: Callable[[np.ndarray], Any]) -> Any:
    """The plain form of a value, with what `of_array` returns in place of each array, in order."""
    if is_dataclass(value):
        tag = {TAG: getattr(value, TAG)} if hasattr(value, TAG) else {}
        return tag | {f.name: document_of(getattr(value, f.name), of_array) for f in fields(value)}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {document_of(key, of_array): document_of(value[key], of_array) for key in value}
    if isinstance(value, list | tuple):
        return [document_of(entry, of_array) for entry in value]
    if isinstance(value, set | frozenset):
        return sorted(document_of(entry, of_array) for entry in value)
    if isinstance(value, np.ndarray):
        return of_array(value)
    return value.item() if isinstance(value, np.generic) else value


def _as_list(array: np.ndarray) -> Any:
    return np.where(np.isnan(array), cast(Any, None), array).tolist()


def from_document(kind: type[T], document: Any) -> T:
    """Build a `kind`, or raise an `InputError` that names the place that does not fit."""
    return cast(T, _read(kind, document, kind.__name__))


def _read(kind: Any, value: Any, place: str) -> Any:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if kind is Any:
        return value
    if origin in (Union, UnionType):
        return _read_union(arguments, value, place)
    if hasattr(origin, "__value__"):  # newer numpy declares NDArray with the `type` statement
        return _read(origin.__value__[arguments] if arguments else origin.__value__, value, place)
    if origin is np.ndarray:
        return _read_array(get_args(arguments[1])[0], value, place)
    if is_dataclass(origin) and isinstance(value, Mapping):
        return _read_dataclass(origin, value, place)
    if origin in (dict, Mapping) and isinstance(value, Mapping):
        return {
            _read(arguments[0], key, place): _read(arguments[1], entry, f"{place}.{key}")
            for key, entry in value.items()
        }
    if origin in (list, tuple, frozenset) and isinstance(value, list | tuple):
        fixed = origin is tuple and arguments[-1] is not Ellipsis
        kinds = arguments if fixed else arguments[:1] * len(value)
        if len(kinds) == len(value):
            return origin(_read(kinds[i], entry, f"{place}[{i}]") for i, entry in enumerate(value))
    return _read_scalar(origin, value, place)


def _read_scalar(kind: type, value: Any, place: str) -> Any:
    if issubclass(kind, Enum) and type(value) in (str, int) and value in list(kind):
        return kind(value)
    if kind in (int, float) and type(value) in (int, float):
        # Comparing is safe for integers too large for a float, and false for NaN.
        if abs(value) < 1e300 and (kind is float or value == math.floor(value)):
            return kind(value)
    elif kind in (str, bool) and isinstance(value, kind):
        return value
    raise InputError(f"{place} is not a valid {kind.__name__}")


def _read_union(members: tuple[Any, ...], value: Any, place: str) -> Any:
    if value is None and NoneType in members:
        return None
    candidates = [member for member in members if member is not NoneType]
    if len(candidates) > 1:
        tag = value.get(TAG) if isinstance(value, Mapping) else None
        candidates = [member for member in candidates if getattr(member, TAG) == tag]
    if not candidates:
        raise InputError(f"{place} is of an unknown type")
    return _read(candidates[0], value, place)


def _read_array(dtype: Any, value: Any, place: str) -> Any:
    try:
        if isinstance(value, np.ndarray):
            return value.astype(dtype, casting="same_kind", copy=False)
        if isinstance(value, list):
            return np.array(value, dtype=dtype)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{place} is not an array of {np.dtype(dtype).name}")


def _read_dataclass(kind: Any, value: Mapping[str, Any], place: str) -> Any:
    annotations, found = _annotations(kind), {}
    for field in fields(kind):
        where = f"{place}.{field.name}"
        if field.name in value:
            found[field.name] = _read(annotations[field.name], value[field.name], where)
        elif field.default is MISSING and field.default_factory is MISSING:
            raise InputError(f"{where} is missing")
    return kind(**found)


_annotations = cache(get_type_hints)
