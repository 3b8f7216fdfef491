"""The two warnings that a fit can give."""


class ConvergenceWarning(UserWarning):
    """An algorithm ran out of rounds while it was still improving."""


class CollapseWarning(UserWarning):
    """A component has shrunk onto a few points or repeated values, so the likelihood means little."""
