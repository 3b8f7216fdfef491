"""A progress bar that appears only when there is something to wait for."""

import os
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 3.0  # seconds


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Pass the items on. Once they have taken PATIENCE seconds, count the rest on a bar that leaves no trace.

    TQDM_DISABLE is read here because tqdm's own notebook bar ignores it.
    """
    rest, deadline = iter(items), monotonic() + PATIENCE
    for done, item in enumerate(rest, start=1):
        yield item
        if monotonic() > deadline and done != total and not os.environ.get("TQDM_DISABLE"):
            from tqdm.auto import tqdm  # here, so that quick work never pays for the import

            yield from tqdm(rest, desc=label, total=total, initial=done, leave=False)
