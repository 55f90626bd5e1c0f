"""Score matching on questions whose right entries are known, and find the entries that get confused."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kb.entry import Entry
from kb.files.notes import FileNote
from kb.files.read import read_table
from kb.files.table import FileRefused, text_of
from kb.match import Decision, Match
from kb.text import phrasing_key

FOLDS = 5


class LabelledQuestion(NamedTuple):
    text: str
    # None when the FAQ does not answer the text.
    entry_id: str | None


class MatchedQuestion(NamedTuple):
    case: LabelledQuestion
    match: Match

    @property
    def ranked(self) -> list[str]:
        return [candidate.entry.id for candidate in self.match.candidates]

    @property
    def answered(self) -> bool:
        return self.match.decision is Decision.ANSWER

    @property
    def shown(self) -> list[str]:
        """The entries that the customer is given or offered."""
        if self.match.decision is Decision.CHOICES:
            return [candidate.entry.id for candidate in self.match.choices]
        return self.ranked[:1] if self.answered else []


class Confusion(NamedTuple):
    entry_ids: tuple[str, str]
    times: int
    example: str


def read_cases(path: Path, entries: Sequence[Entry]) -> list[LabelledQuestion]:
    """Two columns: a customer's text, and its entry's question, or nothing when there is none."""
    ids = {phrasing_key(text): entry.id for entry in entries for text in entry.similar}
    ids |= {phrasing_key(entry.question): entry.id for entry in entries}
    table, cases = read_table(path), []
    for row in table.rows:
        text, question = (*map(text_of, row.cells), "")[:2]
        if not question or phrasing_key(question) in ids:
            cases.append(LabelledQuestion(text, ids[phrasing_key(question)] if question else None))
        elif row is not table.rows[0]:
            raise FileRefused(table.at(row), FileNote("not_in_force", question=question))
    if not cases:
        raise FileRefused(table.place, FileNote("none_in_force"))
    return cases


def leave_out(entries: Sequence[Entry]) -> Iterator[tuple[list[Entry], list[LabelledQuestion]]]:
    """Each fold hides a fifth of the similar questions and asks them. One entry in ten is hidden whole, once."""
    for fold in range(FOLDS):
        kept, cases = [], []
        for position, entry in enumerate(entries):
            hidden = [text for at, text in enumerate(entry.similar, position) if at % FOLDS == fold]
            if position % (10 * FOLDS) == 10 * fold + 9:
                cases += [LabelledQuestion(text, None) for text in entry.phrasings if not entry.is_passage]
            else:
                kept.append(entry.model_copy(update={"similar": tuple(t for t in entry.similar if t not in hidden)}))
                cases += [LabelledQuestion(text, entry.id) for text in hidden]
        if cases:
            yield kept, cases


def figures(outcomes: Sequence[MatchedQuestion]) -> dict[str, float]:
    """Percentages. One that no question bears on is left out."""
    inside = [each for each in outcomes if each.case.entry_id]
    hits = {
        "top1": [each.case.entry_id in each.ranked[:1] for each in inside],
        "top3": [each.case.entry_id in each.ranked[:3] for each in inside],
        "right": [each.answered and each.case.entry_id in each.shown for each in inside],
        "reached": [each.case.entry_id in each.shown for each in inside],
        "wrong": [each.answered and each.case.entry_id not in each.shown for each in outcomes],
        "declined": [not each.shown for each in outcomes if not each.case.entry_id],
    }
    return {name: 100 * sum(values) / len(values) for name, values in hits.items() if values}


def confusions(outcomes: Sequence[MatchedQuestion]) -> list[Confusion]:
    """Pairs of entries of which one came first for the other's question, the commonest first."""
    times: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], str] = {}
    for outcome in outcomes:
        wanted = outcome.case.entry_id
        if wanted and outcome.match.decision is not Decision.NONE and (got := outcome.ranked[0]) != wanted:
            pair = (min(wanted, got), max(wanted, got))
            times[pair] += 1
            examples.setdefault(pair, outcome.case.text)
    return [Confusion(pair, count, examples[pair]) for pair, count in times.most_common()]
