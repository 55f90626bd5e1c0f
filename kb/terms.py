"""Which terms occur in which texts, as a sparse matrix."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


class TermCounts:
    def __init__(self, texts: Sequence[str], split: Callable[[str], Iterable[str]], previous: Self | None = None):
        """Texts that `previous` counted are not split again, which keeps an edit to a large FAQ quick."""
        self._columns: dict[str, int] = dict(previous._columns) if previous else {}
        known = previous._rows if previous else {}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        columns, counts, ends = array("i"), array("f"), array("i", [0])
        for text in new:
            counted = Counter(split(text))
            columns.extend([self._columns.setdefault(term, len(self._columns)) for term in counted])
            counts.extend(counted.values())
            ends.append(len(columns))
        width = max(len(self._columns), 1)
        matrix = sparse.csr_array((np.array(counts), np.array(columns), np.array(ends)), shape=(len(new), width))
        rows = {text: row for row, text in enumerate(new)}
        if previous:
            old = previous.matrix
            widened = sparse.csr_array((old.data, old.indices, old.indptr), shape=(old.shape[0], width))
            matrix = sparse.vstack([matrix, widened], format="csr")
        self.matrix: sparse.csr_array = matrix[[rows[t] if t in rows else len(new) + known[t] for t in texts]]
        self._rows: dict[str, int] = {text: row for row, text in enumerate(texts)}

    @property
    def terms(self) -> Iterable[str]:
        """In the order of the columns."""
        return self._columns.keys()

    def columns(self, terms: Sequence[str]) -> NDArray[np.intp]:
        """-1 for a term that no text has."""
        return np.fromiter(map(self._columns.get, terms, repeat(-1)), np.intp, len(terms))


class QuestionTerms:
    """The counted terms of a few texts, one after another. Unlike `TermCounts` it numbers no terms."""

    def __init__(self, texts: Sequence[str], split: Callable[[str], Iterable[str]]) -> None:
        counted = [Counter(split(text)) for text in texts]
        self.terms = list(chain.from_iterable(counted))
        self.counts = np.fromiter(chain.from_iterable(map(Counter.values, counted)), np.float32, len(self.terms))
        self._ends = np.array([0, *accumulate(map(len, counted))])
        self._text_of = np.arange(len(texts)).repeat(np.diff(self._ends))

    def unit(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """A value for each term, scaled so that each text's have unit length."""
        lengths = np.sqrt(np.bincount(self._text_of, values * values), dtype=np.float32)
        scaled: NDArray[np.float32] = np.divide(values, np.maximum(lengths, 1e-9)[self._text_of], dtype=np.float32)
        return scaled

    def matrix(self, values: NDArray[np.float32], columns: NDArray[np.intp], width: int) -> sparse.csr_array:
        """A row for each text, with each term's value in its column."""
        return sparse.csr_array((values, columns, self._ends), shape=(len(self._ends) - 1, width))
