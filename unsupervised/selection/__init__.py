"""Choosing the number of clusters."""

from unsupervised.selection.choice import Choice
from unsupervised.selection.choose import METHODS, choose_k

__all__ = ["METHODS", "Choice", "choose_k"]
