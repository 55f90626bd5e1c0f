"""Gather the texts worth a vote when there are too many for all to have one: jieba BM25, and faiss."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from functools import cache
from typing import Any, Self

import faiss
import numpy as np
from scipy import sparse

from kb.embedding import Vectors
from kb.grams import RUNS
from kb.lexical import Rows
from kb.pinyin import sound
from kb.terms import TermCounts
from kb.visibility import Mask

# Its stubs lack the constructors that its Python layer adds.
_faiss: Any = faiss

_FROM_EACH = 112
_K1, _B = 1.2, 0.75
# A unit vector's components, cut into 256 steps; a flat scan of these is exact enough and a quarter the size.
_EIGHT_BITS = faiss.ScalarQuantizer.QT_8bit


class Shortlist:
    def __init__(self, texts: Sequence[str], vectors: Vectors | None, previous: Self | None = None) -> None:
        self._terms: TermCounts = TermCounts(texts, _words, previous._terms if previous else None)
        self._bm25 = _bm25(self._terms.matrix)
        self._index: Any = None
        if vectors is not None:
            self._index = faiss.IndexScalarQuantizer(vectors.shape[1], _EIGHT_BITS, faiss.METRIC_INNER_PRODUCT)
            self._index.train(vectors)
            self._index.add(vectors)

    def gather(self, text: str, vector: Vectors | None, allowed: Mask | None = None) -> Rows:
        """With `allowed`, only among those texts."""
        columns = self._terms.columns(_words(text))
        scores = self._bm25[:, columns[columns >= 0]].sum(axis=1)
        wanted = min(_FROM_EACH * (2 if vector is None else 1), len(scores))
        hits = np.flatnonzero(scores if allowed is None else scores * allowed)
        rows = hits if len(hits) <= wanted else hits[np.argpartition(-scores[hits], wanted)[:wanted]]
        if vector is not None:
            # faiss holds only pointers, so both need a name until the search is over.
            bits = None if allowed is None else np.packbits(allowed, bitorder="little")
            among = None if bits is None else _faiss.IDSelectorBitmap(bits)
            only = None if among is None else _faiss.SearchParameters(sel=among)
            nearest = self._index.search(vector[None], wanted, params=only)[1][0]
            rows = np.union1d(rows, nearest[nearest >= 0])
        if len(rows):
            return rows
        return np.arange(wanted) if allowed is None else np.flatnonzero(allowed)[:wanted]

    def vectors(self, rows: Rows) -> Vectors:
        vectors: Vectors = self._index.reconstruct_batch(rows)
        return vectors


def _words(text: str) -> list[str]:
    """Chinese words go in twice, as written and as they sound, so that a homophone still finds its entry."""
    found: list[str] = []
    for chinese, word in RUNS.findall(text):
        if word:
            found += [word, f"{word[:4]}*"]
        else:
            found += _jieba().cut_for_search(chinese, HMM=False)
            found += [f"#{sound(chinese[at])}#{sound(chinese[at + 1])}" for at in range(len(chinese) - 1)]
    return found


@cache
def _jieba() -> Any:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Left to itself, jieba would load a cache from the shared temporary folder, and no faster than this.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def _bm25(counts: sparse.csr_array) -> sparse.csc_array:
    size, width = counts.shape
    texts_with = np.bincount(counts.indices, minlength=width)
    rarity = np.log(1 + (size - texts_with + 0.5) / (texts_with + 0.5))
    lengths = counts.sum(axis=1)
    damping = np.repeat(_K1 * (1 - _B + _B * lengths / (lengths.mean() or 1)), np.diff(counts.indptr))
    values = rarity[counts.indices] * counts.data * (_K1 + 1) / (counts.data + damping)
    return sparse.csr_array((values.astype(np.float32), counts.indices, counts.indptr), shape=counts.shape).tocsc()
