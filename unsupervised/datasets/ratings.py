"""Read a file of ratings, one a line, into a table with holes."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unsupervised.core.arrays import Matrix

MAX_CELLS = 50_000_000  # 400 MB
HEADINGS = (  # of the user, the item and the rating, the surest first; each may end in "id"
    ("user", "username", "viewer", "customer", "reviewer"),
    ("item", "movie", "film", "product", "book", "title"),
    ("rating", "stars", "score"),
)


class Ratings(NamedTuple):
    """X[i, j] is what users[i] gave items[j], or NaN. Names are text, in order of first appearance."""

    X: Matrix
    users: list[str]
    items: list[str]


def read_ratings(path: str | Path) -> Ratings:
    """Read a UTF-8 text file with a user, an item and a rating on each line. Other fields are ignored.

    Commas, semicolons or tabs separate the fields. A header such as userId, movieId, rating may name the
    columns, in any order. Without one, they are the first three.
    """
    path = Path(path)
    lines = list(_triples(path))
    if not lines:
        raise ValueError(f"{path.name} holds no ratings. Give one a line: user, item, rating.")

    users: dict[str, int] = {}
    items: dict[str, int] = {}
    places: dict[tuple[int, int], int] = {}  # the line that gave each cell
    values = []
    for line, user, item, text in lines:
        if (value := _number(text)) is None:
            raise ValueError(
                f"Line {line} of {path.name} has the rating {text[:40]!r}, which is not a number. "
                "Write it like 4 or 3.5, or delete the line. Without a header, the order is user, item, rating."
            )
        cell = users.setdefault(user, len(users)), items.setdefault(item, len(items))
        if places.setdefault(cell, line) != line:
            raise ValueError(
                f"Lines {places[cell]} and {line} of {path.name} both give the rating of {item!r} by {user!r}. "
                "A cell holds one rating: keep the latest, or their mean."
            )
        values.append(value)
    if len(users) * len(items) > MAX_CELLS:
        raise ValueError(
            f"{path.name} has {len(users):,} users and {len(items):,} items, and a table takes at most "
            f"{MAX_CELLS:,} cells. Keep the users and items that have the most ratings."
        )
    X = np.full((len(users), len(items)), np.nan)
    X[tuple(np.transpose(list(places)))] = values
    return Ratings(X, list(users), list(items))


def _triples(path: Path) -> Iterator[tuple[int, str, str, str]]:
    """Yield the line number, user, item and rating of each line below the header."""
    lines = list(_lines(path))
    if not lines:
        return
    first, rest = lines[0][1], [fields for _, fields in lines[1:]]
    if _is_header(first, rest):
        del lines[0]
        columns, width = _columns(first, path), len(first)
    else:
        columns, width = [0, 1, 2], min(len(fields) for _, fields in lines)
    for line, fields in lines:
        if any(fields[width:]):
            raise ValueError(
                f"Line {line} of {path.name} has {len(fields)} fields, where another has {width}. Give every line "
                "the same number. Put a name that holds a comma in quotation marks, and write 3.5 for 3,5."
            )
        user, item, rating = (fields[j] if j < len(fields) else "" for j in columns)
        if not (user and item):
            raise _incomplete(path, line, fields)
        yield line, user, item, rating


def _lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the fields, three at least, of each line that is not blank."""
    try:
        text = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    first = next(filter(str.strip, text), "")
    separator = next((mark for mark in "\t;" if len(next(csv.reader([first], delimiter=mark))) >= 3), ",")
    lines = (line.rstrip(" ") + "\n" for line in text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            # Names that look alike must be one name, however their spaces and accents were typed.
            if any(fields := [" ".join(unicodedata.normalize("NFC", field).split()) for field in row]):
                if len(fields) < 3:
                    raise _incomplete(path, start, fields)
                yield start, fields
            start = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"Line {start} of {path.name} has a quotation mark that is left open, or closed before its field ends."
        ) from None


def _incomplete(path: Path, line: int, fields: list[str]) -> ValueError:
    return ValueError(
        f"Line {line} of {path.name} lacks a user, an item or a rating: {','.join(fields)[:60]!r}. Give all "
        "three, separated by commas, semicolons or tabs. If the line is a title, a note or a total, delete it."
    )


def _is_header(first: list[str], rest: list[list[str]]) -> bool:
    """A header names the users' column, or has a word for a rating and a user and item that never recur."""
    if not any(first[2:]):
        return False
    user, _, rating = _named(first)
    if user == 0 or None not in (user, rating):
        return True
    is_word = first[2][:1].isalpha() and first[2].lower() not in ("na", "n/a", "nan", "inf")
    return is_word and not any(fields[0] == first[0] or fields[1] == first[1] for fields in rest)


def _named(header: list[str]) -> list[int | None]:
    """Return the columns that are headed as the user, the item and the rating. None where there is none."""
    names = [re.sub(r"[\W_]", "", name.lower()).removesuffix("id") for name in header]
    return [next((names.index(word) for word in words if word in names), None) for words in HEADINGS]


def _columns(header: list[str], path: Path) -> list[int]:
    """Return the columns of the user, the item and the rating. Unknown headings do only if just three."""
    named = _named(header)
    if len(found := [j for j in named if j is not None]) == 3:
        return found
    if not any(header[3:]) and all(j in (None, place) for place, j in enumerate(named)):
        return [0, 1, 2]
    raise ValueError(
        f"The header of {path.name}, {','.join(header)[:60]!r}, does not say which columns to read. Name three "
        "of them user, item and rating. Each line must hold one rating, not a whole row of the table."
    )


def _number(text: str) -> float | None:
    if re.fullmatch(r"-?\d+,\d\d?", text):  # a decimal comma; 1,234 could be a thousand, and is refused
        text = text.replace(",", ".")
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None
