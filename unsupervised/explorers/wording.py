"""Numbers as captions give them."""


def number(value: float) -> str:
    """Return a cost or a distance with enough digits to compare, whatever its size."""
    return f"{value:,.1f}" if 10 <= abs(value) < 1e9 else f"{value:.3g}"


def count(n: int, noun: str) -> str:
    """Return "1 point" or "2 points"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
