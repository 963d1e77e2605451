"""Work on many rows a block at a time, so that it stays in the processor's cache."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from offblock_ml.mlp_network import Array

BLOCK_ROWS = 4096
THREADS = 2


def fill(out: Array, rows_of: Callable[[slice], Array]) -> Array:
    """Fill `out` with the result for each block of its rows."""

    def write(start: int) -> None:
        block = slice(start, start + BLOCK_ROWS)
        out[block] = rows_of(block)

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(write, range(0, len(out), BLOCK_ROWS)))
    return out


def matrix_of(columns: Sequence[Array]) -> Array:
    """The columns side by side, with each row's values together, as training reads them."""
    matrix = np.empty((len(columns[0]), len(columns)), dtype="f4")
    return fill(matrix, lambda block: np.array([each[block] for each in columns], dtype="f4").T)
