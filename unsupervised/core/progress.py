"""A progress bar that appears only when there is something to wait for."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 3.0  # seconds


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Pass the items on. Once they have taken PATIENCE seconds, count the rest on a bar that leaves no trace."""
    rest, deadline = iter(items), monotonic() + PATIENCE
    for done, item in enumerate(rest, start=1):
        yield item
        if monotonic() > deadline and done != total:
            from tqdm.auto import tqdm  # here, so that quick work never pays for the import

            yield from tqdm(rest, desc=label, total=total, initial=done, leave=False)
