"""Similar questions that wait for the support lead's word. Customers' personal details are masked."""

from typing import Annotated

from pydantic import Field

from bot.wire.base import Id, Payload
from bot.wire.knowledge import Wording
from bot.wire.paging import Paged, PageQuery

Reviewed = Annotated[list[Wording], Field(max_length=200)]


class SuggestionQuery(PageQuery):
    entry_id: Id | None = None


class SuggestedPhrasing(Payload):
    text: str
    # How many customers asked this, picked the entry and did not reject it. With 0, the language model wrote it.
    picked: int = 0
    # How many asked the same and picked another entry.
    picked_others: int = 0


class EntrySuggestions(Payload):
    entry_id: str
    question: str
    answer: str
    phrasings: list[SuggestedPhrasing]


class SuggestionList(Paged):
    """By entry, the most picked first. `total` counts phrasings."""

    items: list[EntrySuggestions]
    total: int


class SuggestionReview(Payload):
    """Those accepted join the entry in the draft. Those dismissed are not suggested for it again."""

    accept: Reviewed = []
    dismiss: Reviewed = []


class SuggestionsWritten(Payload):
    """The new suggestions, without those that repeat any entry's phrasings or an earlier suggestion."""

    phrasings: list[str]
