"""Complete and average linkage, which depend on every pair of points and so need a table of distances.

The table is what costs time and memory. So the first rounds are made on the points, while clusters are
small, and the table is built for the clusters that are left.
"""

from collections.abc import Iterator

import numpy as np

from unsupervised.cluster.centroids import Centroids
from unsupervised.cluster.lance_williams import lance_williams
from unsupervised.cluster.mutual import Merges, rounds
from unsupervised.core.arrays import Matrix, Points, Rows, Vector, blocks, middle
from unsupervised.core.distances import squared
from unsupervised.core.pairs import lift, squared_table

TILE = 256  # points a side


class Table:
    """The clusters `names` as a square table D of the distances between them, which is overwritten."""

    def __init__(self, D: Matrix, names: Rows, sizes: Vector, method: str) -> None:
        self.D, self.names, self.sizes, self.method = D, names, sizes.copy(), method
        self._slots = np.empty(names.max() + 1, np.intp)
        self._slots[names] = np.arange(len(names))
        self._gone = np.zeros(len(names))  # infinite for a cluster that has been taken in by another
        np.fill_diagonal(D, np.inf)

    def nearest(self, names: Rows) -> tuple[Rows, Vector]:
        """Return the nearest other cluster to each of these, and the distance."""
        slots, best = self._slots[names], np.empty(len(names), np.intp)
        for rows in blocks(len(names), len(self.D)):
            table = self.D[slots[rows]]
            table += self._gone
            best[rows] = table.argmin(axis=1)
        return self.names[best], self.D[slots, best]

    def merge(self, a: Rows, b: Rows) -> None:
        """Let each cluster a[i] take in b[i]."""
        D, sizes = self.D, self.sizes
        for some in blocks(len(a), len(D)):
            i, j = self._slots[a[some]], self._slots[b[some]]
            between, n_i, n_j = D[i, j], sizes[i], sizes[j]
            new = lance_williams(self.method, D[i], D[j], between[:, None], n_i[:, None], n_j[:, None], sizes)
            sizes[i], self._gone[j] = n_i + n_j, np.inf
            # The unions' distances to one another: the same formula again, along the other axis.
            new[:, i] = lance_williams(self.method, new[:, i], new[:, j], between, n_i, n_j, sizes[i, None])
            D[i], D[:, i] = new, new.T
        if np.count_nonzero(self._gone) > 0.4 * len(D):
            self._pack()

    def _pack(self) -> None:
        """Move what is left of the table to the front of its own memory."""
        keep = np.flatnonzero(self._gone == 0)
        packed = self.D.ravel()[: len(keep) ** 2].reshape(len(keep), -1)
        for rows in blocks(len(keep), len(self.D)):
            packed[rows] = self.D[keep[rows]].take(keep, axis=1)
        self.D, self.names, self.sizes = packed, self.names[keep], self.sizes[keep]
        self._slots[self.names], self._gone = np.arange(len(keep)), np.zeros(len(keep))


class Members(Centroids):
    """Small clusters, measured point against point.

    With `root` the distance between two points is Euclidean, and without it the square of that.
    """

    def __init__(self, X: Points, sizes: Vector, method: str, root: bool) -> None:
        super().__init__(X, sizes)
        self.weights, self.method, self.root = sizes, method, root
        self.measured = 0  # pairs of points: a count of the work done
        self._owners = np.arange(len(X))
        self._list_members()

    def distances(self, a: Rows, b: Rows) -> Vector:
        """Return Euclidean distances, or without `root` the square roots of the linkage's own."""
        result = np.empty(len(a))
        for some in blocks(len(a), self.X.shape[1] * int(self._counts.max())):
            p, q, starts = self._cross_pairs(a[some], b[some])
            self.measured += len(p)
            terms = squared(self.X.take(p, axis=0) - self.X.take(q, axis=0))
            if self.root:
                terms = np.sqrt(terms)
            if self.method == "complete":
                result[some] = np.maximum.reduceat(terms, starts)
            else:
                result[some] = np.add.reduceat(terms * self._shares[p] * self._shares[q], starts)
        return result if self.root else np.sqrt(result)

    def merge(self, a: Rows, b: Rows) -> None:
        super().merge(a, b)
        heirs = np.arange(len(self.X))
        heirs[b] = a
        self._owners = heirs[self._owners]
        self._list_members()

    def table(self) -> Table:
        """Return the table of the clusters that are left, built in tiles that stay in cache."""
        groups = []  # each (s, k): k clusters of s points, so that a reshape gathers each cluster's distances
        for s in np.unique(self._counts[self.alive]):
            points = self._members[self._first[self._counts == s] + np.arange(s)[:, None]]
            groups += np.array_split(points, -(-points.size // TILE), axis=1)
        x = self.X - middle(self.X)
        parts = [(self.X[group.ravel()], lift(x[group.ravel()])) for group in groups]
        names = self._owners[np.concatenate([group[0] for group in groups])]
        ends = np.cumsum([group.shape[1] for group in groups]).tolist()
        spans = [slice(*span) for span in zip([0, *ends], ends, strict=False)]
        D = np.empty((len(names), len(names)))
        for i, (A, a) in enumerate(parts):
            for j, (B, b) in enumerate(parts[i:], start=i):
                tile = self._summarize(squared_table(A, B, a, b), groups[i], groups[j])
                D[spans[i], spans[j]], D[spans[j], spans[i]] = tile, tile.T
        return Table(D, names, self.sizes[names], self.method)

    def _cross_pairs(self, a: Rows, b: Rows) -> tuple[Rows, Rows, Rows]:
        """Return every point of a[0] with every point of b[0], then a[1] with b[1]..., and where each starts."""
        counts = self._counts[a] * self._counts[b]
        starts, pair = counts.cumsum() - counts, np.arange(len(a)).repeat(counts)
        i, j = np.divmod(np.arange(len(pair)) - starts[pair], self._counts[b][pair])
        return self._members[self._first[a][pair] + i], self._members[self._first[b][pair] + j], starts

    def _summarize(self, squares: Matrix, rows: Rows, columns: Rows) -> Matrix:
        """Turn squared distances between points into distances between their clusters."""
        if self.method == "complete":
            tile = squares.reshape(len(rows), -1).max(axis=0).reshape(-1, *columns.shape).max(axis=1)
            return np.sqrt(tile, out=tile) if self.root else tile
        tile = np.sqrt(squares, out=squares) if self.root else squares
        if len(rows) > 1:
            tile = np.einsum("sk,skm->km", self._shares[rows], tile.reshape(*rows.shape, -1))
        if len(columns) > 1:
            tile = np.einsum("sm,ksm->km", self._shares[columns], tile.reshape(-1, *columns.shape))
        return tile

    def _list_members(self) -> None:
        self._members, self._counts = self._owners.argsort(), np.bincount(self._owners, minlength=len(self.X))
        self._first = self._counts.cumsum() - self._counts  # where each cluster starts in `_members`
        self._shares = self.weights / self.sizes[self._owners]  # each point's share of its cluster


def points_then_table(X: Points, sizes: Vector, method: str, root: bool) -> Iterator[Merges]:
    """Yield all merges: on the points while rounds are fruitful and clusters small, then on a table."""
    members, (left, d) = Members(X, sizes, method, root), X.shape
    if left > 2 * TILE:
        for a, b, heights in rounds(members, np.arange(left)):
            yield Merges(a, b, heights if root else heights**2)
            left -= len(a)
            # Rules of thumb, which affect only speed. With many features, means are poor bounds.
            few_merges = len(a) < (0.1 if d <= 16 else 0.2) * left
            dearer_than_table = members.measured * (d + 20) > 3 * len(a) * left
            if few_merges or dearer_than_table or left < max(len(X) / 5, TILE):
                break
            members.measured = 0
    table = members.table()
    yield from rounds(table, table.names)
