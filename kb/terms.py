"""Which terms occur in which texts, as a sparse matrix."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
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

    def count(self, counted: Mapping[str, int]) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """The columns of the known ones among a text's counted terms, and how often each occurs."""
        known = {self._columns[term]: times for term, times in counted.items() if term in self._columns}
        return np.array(list(known), np.intp), np.array(list(known.values()), np.float32)
