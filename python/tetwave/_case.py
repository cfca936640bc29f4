"""A dict as the text of a case, with a value on each line, so that a message's line leads back to its key."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ._errors import InputError

NAME = "<dict>"  # in place of a file's; having no folder, it anchors paths in the working directory
MOST_DEPTH = 64
PLACE = re.compile(re.escape(NAME) + r"(?::(\d+):\d+)?")
# JSON leaves these as they are, where YAML refuses them or takes them for line breaks.
UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def quoted(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def scalar_text(value: object, place: str) -> str:
    if isinstance(value, str | os.PathLike):
        return quoted(os.fspath(value))
    if value is None or isinstance(value, int | float):
        return json.dumps(value)
    raise InputError(f"{place}: a case cannot hold a {type(value).__name__}; give text, real numbers, lists and dicts")


def plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def lines_of(value: object, place: str, lead: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Gives each line of flow-style YAML, with the place of its value. `lead` is its key."""
    value = plain(value)
    comma = "," if depth else ""
    if depth > MOST_DEPTH:
        raise InputError(f"{place[:60]}...: the case is nested over {MOST_DEPTH} deep; does it contain itself?")
    if isinstance(value, Mapping):
        yield lead + "{", place
        for key, item in value.items():
            name = scalar_text(plain(key), place)
            yield from lines_of(item, f"{place}[{name}]", f"{name}: ", depth + 1)
        yield "}" + comma, place
    elif isinstance(value, Sequence) and not isinstance(value, str | bytes):
        yield lead + "[", place
        for index, item in enumerate(value):
            yield from lines_of(item, f"{place}[{index}]", "", depth + 1)
        yield "]" + comma, place
    else:
        yield lead + scalar_text(value, place) + comma, place


class CaseText:
    def __init__(self, case: Mapping[str, object]) -> None:
        lines, self.places = zip(*lines_of(case, "case"), strict=True)
        self.text = "\n".join(lines).encode()

    def reword(self, message: str) -> str:
        """Turns "<dict>:3:9" into 'case["order"]'."""
        return PLACE.sub(lambda match: str(self.places[min(int(match[1] or 1), len(self.places)) - 1]), message)


def setting_text(key: str, value: object) -> str:
    return f"{key}=" + "".join(line for line, _ in lines_of(value, f"settings[{quoted(key)}]"))
