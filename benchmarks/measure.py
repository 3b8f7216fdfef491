"""Timing, memory and tables."""

import time
import tracemalloc
from statistics import median


def timed(call, budget=1.0):
    """Return the median seconds of as many calls as fit in the budget (at least one), and the result."""
    time.sleep(0.2)  # lets the previous library's threads stop spinning
    times = []
    while sum(times) < budget:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return median(times), result


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def header(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ms(seconds):
    return f"{1000 * seconds:,.1f}" if seconds < 0.1 else f"{1000 * seconds:,.0f}"
