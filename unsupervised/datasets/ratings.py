"""Read a file of ratings, one a line, into a table with holes."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unsupervised.core.arrays import Matrix

MAX_CELLS = 50_000_000  # 400 MB


class Ratings(NamedTuple):
    """X[i, j] is what users[i] gave items[j], or NaN. Names are text, in order of first appearance."""

    X: Matrix
    users: list[str]
    items: list[str]


def read_ratings(path: str | Path) -> Ratings:
    """Read a UTF-8 text file whose lines begin user, item, rating. Any further fields are ignored.

    Commas, semicolons or tabs separate the fields. The first line may be a header.
    """
    path = Path(path)
    lines = list(_lines(path))
    if lines and _is_header(lines[0][1], [fields for _, fields in lines[1:]]):
        del lines[0]
    if not lines:
        raise ValueError(f"{path.name} holds no ratings. Give one a line: user, item, rating.")

    users: dict[str, int] = {}
    items: dict[str, int] = {}
    places: dict[tuple[int, int], int] = {}  # the line that gave each cell
    values = []
    for line, (user, item, text) in lines:
        if (value := _number(text)) is None:
            raise ValueError(
                f"Line {line} of {path.name} has the rating {text[:40]!r}, which is not a number. "
                "Write it like 4 or 3.5, or delete the line. The fields must be user, item, rating, in that order."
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


def _lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the first three fields of each line that is not blank."""
    try:
        text = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    first = next(filter(str.strip, text), "")
    separator = next((mark for mark in "\t;" if len(next(csv.reader([first], delimiter=mark))) >= 3), ",")
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if not any(fields := [field.strip() for field in row[:3]]):
                continue
            if len(fields) < 3 or not all(fields[:2]):
                raise ValueError(
                    f"Line {reader.line_num} of {path.name} lacks a user, an item or a rating: "
                    f"{separator.join(row)[:60]!r}. Give all three, separated by commas, semicolons or tabs."
                )
            yield reader.line_num, fields
    except csv.Error:
        raise ValueError(
            f"{path.name} cannot be read at line {reader.line_num}. Look before it for a quotation mark left open."
        ) from None


def _is_header(first: list[str], rest: list[list[str]]) -> bool:
    """A header has a word in place of a rating, and names a user and an item that never appear again."""
    is_word = first[2][:1].isalpha() and first[2].lower() not in ("na", "nan", "inf")
    return is_word and not any(user == first[0] or item == first[1] for user, item, _ in rest)


def _number(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None
