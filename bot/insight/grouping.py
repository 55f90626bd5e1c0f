"""Grouping unsettled questions by meaning. Each joins the gap whose founder it is most like, or founds one."""

import re
import secrets
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, Row, case, insert, select, update

from bot.insight import merging
from bot.store import shared_state
from bot.store.database import Database
from bot.store.tables.insight import gaps, questions
from bot.wire.gaps import GapKind, GapState
from kb.embedding import Embedder, EmbeddingUnavailable, Vectors
from kb.text import HAN, has_chinese, normalise

BATCH = 8
# Only the gaps that were asked most recently can be joined, which bounds the memory and the cost of a question.
JOINABLE = 3000
# Likeness is the mean of the embeddings' cosine and the spellings', or the spellings' alone without a model.
ALIKE = 0.55
_COMPARED = 30
_STORED = np.dtype("<f2")
_g, _q = gaps.c, questions.c
Question = Row[*tuple[Any, ...]]


class Founder(NamedTuple):
    text: str
    entry_id: str | None
    vector: "Vectors | None"


class Placed(NamedTuple):
    question: Question
    gap_id: str
    # Set where this question founds the gap.
    founder: Founder | None


class Grouper:
    def __init__(self, db: Database, embedder: Embedder | None) -> None:
        self._db = db
        self._embedder = embedder
        self._model = embedder.name if embedder else None
        # A copy of rows that never change.
        self._founders: dict[str, Founder] = {}

    def group_some(self) -> int:
        """One short batch. Returns the number of its questions."""
        if waiting := self._db.read_now(_ungrouped):
            self._db.read_now(self._catch_up)
            vectors = self._embed([question.text for question in waiting])
            placed = [self._place(question, vector) for question, vector in zip(waiting, vectors, strict=True)]
            self._db.write_now(_save, placed, self._model)
        return len(waiting)

    def _embed(self, texts: list[str]) -> "Sequence[Vectors | None]":
        try:
            return list(self._embedder.embed(texts)) if self._embedder else [None] * len(texts)
        except EmbeddingUnavailable:
            return [None] * len(texts)

    def _catch_up(self, conn: Connection) -> None:
        joinable = set(conn.scalars(select(_g.id).order_by(_g.asked_at.desc()).limit(JOINABLE)))
        self._founders = {id: founder for id, founder in self._founders.items() if id in joinable}
        for row in conn.execute(select(gaps).where(_g.id.in_(joinable - self._founders.keys()))):
            comparable = row.vector and row.embedder == self._model
            vector = np.frombuffer(row.vector, _STORED).astype(np.float32) if comparable else None
            self._founders[row.id] = Founder(row.text, row.entry_id, vector)

    def _place(self, question: Question, vector: "Vectors | None") -> Placed:
        new = Founder(question.text, question.entry_id if question.kind == GapKind.PICKED else None, vector)
        if gap_id := self._same_pick(new) or self._most_alike(new):
            return Placed(question, gap_id, None)
        self._founders[gap_id := secrets.token_hex(8)] = new
        return Placed(question, gap_id, new)

    def _same_pick(self, new: Founder) -> str | None:
        """Customers who picked the same entry have told us that they meant the same."""
        return new.entry_id and next((id for id, old in self._founders.items() if old.entry_id == new.entry_id), None)

    def _most_alike(self, new: Founder) -> str | None:
        rivals = {id: old for id, old in self._founders.items() if not (new.entry_id and old.entry_id)}
        likeness = {
            id: _spelt_alike(new, old) for id, old in rivals.items() if new.vector is None or old.vector is None
        }
        if new.vector is not None and (vectors := {id: o.vector for id, o in rivals.items() if o.vector is not None}):
            ids, cosines = list(vectors), np.array(list(vectors.values())) @ new.vector
            for index in np.argsort(-cosines)[:_COMPARED]:
                likeness[ids[index]] = (float(cosines[index]) + _spelt_alike(new, rivals[ids[index]])) / 2
        return max((id for id in likeness if likeness[id] >= ALIKE), key=likeness.__getitem__, default=None)


def _spelt_alike(one: Founder, other: Founder) -> float:
    ours, theirs = _grams(one.text), _grams(other.text)
    return float(len(ours & theirs) / max(len(ours) * len(theirs), 1) ** 0.5)


@lru_cache(maxsize=JOINABLE + BATCH)
def _grams(text: str) -> frozenset[str]:
    """Chinese characters and their pairs, and runs of four letters."""
    grams: set[str] = set()
    for run in re.findall(f"[{HAN}]+|[^\\W{HAN}]+", normalise(text)):
        padded, sizes = (run, (1, 2)) if has_chinese(run) else (f" {run} ", (min(4, len(run) + 2),))
        grams.update(padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1))
    return frozenset(grams)


def _ungrouped(conn: Connection) -> Sequence[Question]:
    return conn.execute(select(questions).where(_q.gap_id.is_(None)).order_by(_q.state, _q.at).limit(BATCH)).all()


def _save(conn: Connection, placed: Sequence[Placed], model: str | None) -> None:
    """A question or a gap that has been erased meanwhile is passed over."""
    shared_state.lock(conn)
    merged = merging.merges(conn)
    for question, gap_id, founder in placed:
        here = [*(column == getattr(question, column.name) for column in questions.primary_key), _q.gap_id.is_(None)]
        if conn.scalar(select(_q.at).where(*here)) is None:
            continue
        if founder:
            vector = None if founder.vector is None else founder.vector.astype(_STORED).tobytes()
            values = {"id": gap_id, "conversation_id": question.conversation_id, "asked_at": question.at}
            values |= founder._asdict() | {"vector": vector, "embedder": model}
            conn.execute(insert(gaps).values(**values, ignored=question.state == GapState.IGNORED))
        latest = case((_g.asked_at < question.at, question.at), else_=_g.asked_at)
        if conn.execute(update(gaps).where(_g.id == gap_id).values(asked_at=latest)).rowcount:
            top = merging.listed_as(gap_id, merged)
            changes = {"gap_id": top, "own_gap_id": gap_id}
            changes |= {"state": GapState.IGNORED} if conn.scalar(select(_g.ignored).where(_g.id == top)) else {}
            conn.execute(update(questions).where(*here).values(changes))
