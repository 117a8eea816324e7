"""Names that users have typed: finding a room by one, and showing one as it is."""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Mapping

from homeassistant.util import slugify

_MARKDOWN_SIGNS = re.compile(f"[{re.escape(string.punctuation)}]")


def escaped(text: str) -> str:
    """For a description, which is Markdown, in a form that stays text."""
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def matched_rooms(theirs: Mapping[str, str], ours: Mapping[str, str]) -> dict[str, str]:
    """Our room's id for each key of a bundle that has one. Both arguments map to names.

    By id, else by name, else by the key as a name; the same spelling goes before a loose one.
    """
    found = {key: key for key in theirs if key in ours}
    for names in (theirs, {key: key for key in theirs}):
        for spelling in (_exact, _loose):
            seeking = _grouped({k: n for k, n in names.items() if k not in found}, spelling)
            free = _grouped({k: n for k, n in ours.items() if k not in found.values()}, spelling)
            for name, keys in seeking.items():
                if name and len(keys) == len(free[name]) == 1:
                    found[keys[0]] = free[name][0]
    return found


def _grouped(names: Mapping[str, str], spelling: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, name in names.items():
        groups[spelling(name)].append(key)
    return groups


def _exact(name: str) -> str:
    return name.strip().casefold()


def _loose(name: str) -> str:
    """As in an entity id. All names without a letter or digit would have one and the same."""
    return slugify(name).replace("_", "") if any(map(str.isalnum, name)) else ""
