"""Clustering. Start with `lloyd.py`, then read `seeding.py` and `swap.py`."""
