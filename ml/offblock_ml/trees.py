"""What gradient-boosted trees need from a frame."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, TransformerMixin

from offblock_ml.encoding import keys_of, most_common, numbers, positions
from offblock_ml.examples import Floats

MAX_CATEGORIES = 250


class TreeMatrix(TransformerMixin, BaseEstimator):
    """Numbers as they are, then text as category codes. A rare or unseen text is missing.

    A column with no value at all in training is left out: trees cannot bin it.
    """

    def __init__(self, columns: Sequence[str] | None = None) -> None:
        self.columns = columns

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        names = [n for n in self.columns or X.columns if X[n].notna().any()]
        self.numeric_ = [name for name in names if is_numeric_dtype(X[name])]
        self.categories_ = {
            name: most_common(keys_of(X, [name]), MAX_CATEGORIES)
            for name in names
            if name not in self.numeric_
        }
        return self

    def transform(self, X: pd.DataFrame) -> Floats:
        codes = [positions(known, keys_of(X, [name])) for name, known in self.categories_.items()]
        return np.column_stack(
            [numbers(X, self.numeric_), *(np.where(code < 0, np.nan, code) for code in codes)]
        )

    def is_categorical(self, extra_numbers: int = 0) -> list[bool]:
        """The mask for the matrix, with that many numeric columns appended."""
        flags = [False] * len(self.numeric_) + [True] * len(self.categories_)
        return flags + [False] * extra_numbers
