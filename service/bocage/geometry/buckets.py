"""A uniform grid over many boxes. Unlike an R-tree of shapely's, it needs no object for each of them."""

import numpy as np

from bocage.geometry.vectors import Floats, Whole, firsts, ragged_range

_MOST_BUCKETS_A_BOX = 6


class BucketGrid:
    def __init__(self, lows: Floats, highs: Floats, size: float | None = None) -> None:
        """Each box is a row of both arrays: its least x and y, and its greatest. `size` is a bucket's least."""
        self._origin = lows.min(axis=0)
        extent = highs.max(axis=0) - self._origin
        self.size = size or float(np.sqrt(2 * extent.prod() / len(lows)))
        while ((highs - lows) / self.size + 1).prod(axis=1).mean() > _MOST_BUCKETS_A_BOX:
            self.size *= 1.5
        self.shape = (extent / self.size).astype(int) + 1
        box, bucket = self._covered(lows, highs)
        self.boxes = box[np.argsort(bucket, kind="stable")].astype(np.int32)
        self.firsts = firsts(np.bincount(bucket, minlength=self.shape.prod()))

    def near(self, lows: Floats, highs: Floats) -> tuple[Whole, Whole]:
        """Pairs of one of these boxes, in order, and one of the grid's that it may touch. A pair may come again."""
        asked, bucket = self._covered(lows, highs)
        owner, rank = ragged_range(self.firsts[bucket + 1] - self.firsts[bucket])
        return asked[owner], self.boxes[self.firsts[bucket][owner] + rank]

    def _covered(self, lows: Floats, highs: Floats) -> tuple[Whole, Whole]:
        first, last = (
            np.clip((corner - self._origin) / self.size, 0, self.shape - 1).astype(int) for corner in (lows, highs)
        )
        sizes = last - first + 1
        box, rank = ragged_range(sizes.prod(axis=1))
        across, up = np.divmod(rank, sizes[box, 1])
        return box, (first[box, 0] + across) * self.shape[1] + first[box, 1] + up
