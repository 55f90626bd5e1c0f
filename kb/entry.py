"""One thing that the knowledge base knows."""

import hashlib
import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from kb.notes import EntryNote
from kb.text import has_chinese, phrasing_key

STALE_AFTER = timedelta(days=183)
MAX_QUESTION_CHARACTERS = 1000
MAX_ANSWER_CHARACTERS = 20_000
_FOR_TIERS = re.compile(r"[\[【] ?tier ?[:：]([a-z ,，、]{1,40})[\]】]", re.IGNORECASE)


class EntryKind(StrEnum):
    FAQ = "faq"
    # Cut from a policy document: `question` holds its headings and `answer` its text.
    PASSAGE = "passage"


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    question: str
    similar: tuple[str, ...] = ()
    answer: str
    answer_en: str = ""
    category: str = ""
    keywords: tuple[str, ...] = ()
    needs_person: bool = False
    kind: EntryKind = EntryKind.FAQ
    source: str = ""
    updated_at: datetime | None = None
    valid_from: date | None = None
    valid_until: date | None = None
    # The library topics whose phrasings it borrows. None links it by itself, and () to nothing.
    topics: tuple[str, ...] | None = None
    # Those of `similar` that came from no file, and so outlive an import that lacks them.
    learnt: tuple[str, ...] = ()
    # The channels, sites and pages that it is limited to, as `kb.where` spells them.
    where: tuple[str, ...] = ()

    @property
    def is_passage(self) -> bool:
        return self.kind is EntryKind.PASSAGE

    @property
    def phrasings(self) -> tuple[str, ...]:
        return (self.question, *self.similar)

    def is_valid(self, today: date) -> bool:
        """Both the first and the last day count."""
        return (self.valid_from or date.min) <= today <= (self.valid_until or date.max)

    def is_stale(self, today: date) -> bool:
        return self.updated_at is not None and today - self.updated_at.date() > STALE_AFTER

    def label(self, locale: str) -> str:
        """The first phrasing in the customer's language, else the question. Sent back as text, it finds this entry."""
        chinese = locale.lower().startswith("zh")
        return next((text for text in self.phrasings if has_chinese(text) == chinese), self.question)

    def answer_in(self, locale: str, tier: str = "standard") -> str:
        """What follows a mark such as `[tier: vip, enterprise]` is the answer for those tiers alone."""
        written = self.answer if locale.lower().startswith("zh") else self.answer_en or self.answer
        usual, *marked = _FOR_TIERS.split(written)
        own = (text for tiers, text in zip(marked[::2], marked[1::2], strict=True) if tier in tiers.lower())
        return next(own, usual).strip() if marked else written


def entry_id(question: str, where: Iterable[str] = ()) -> str:
    """The id that a new entry gets. It keeps that id when its question or its limits are edited later."""
    return hashlib.sha256("\n".join([phrasing_key(question), *sorted(where)]).encode()).hexdigest()[:16]


def claims(entry: Entry) -> set[str]:
    """No two entries may share one of these: a question under one rule, or under none."""
    return {entry_id(entry.question, [rule]) for rule in entry.where} or {entry_id(entry.question)}


def check_entry(entry: Entry) -> None:
    """Raises `ValueError` with the cause when an entry breaks a limit or contradicts itself."""
    if max(map(len, (*entry.phrasings, *entry.keywords))) > MAX_QUESTION_CHARACTERS:
        raise ValueError(EntryNote("long_question", most=MAX_QUESTION_CHARACTERS))
    if max(len(entry.answer), len(entry.answer_en)) > MAX_ANSWER_CHARACTERS:
        raise ValueError(EntryNote("long_answer", most=MAX_ANSWER_CHARACTERS))
    if any(_FOR_TIERS.match(answer.lstrip()) for answer in (entry.answer, entry.answer_en)):
        raise ValueError(EntryNote("tier_first"))
    if entry.valid_from and entry.valid_until and entry.valid_until < entry.valid_from:
        raise ValueError(EntryNote("ends_before_start", end=entry.valid_until, start=entry.valid_from))
