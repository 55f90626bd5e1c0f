"""How every list in the API is paged: its response has `items`, and `next` while there are more."""

from bot.wire.base import Id, PageSize, Payload


class PageQuery(Payload):
    # The `next` of the page before. Its content is private.
    cursor: Id | None = None
    limit: PageSize = 50


class Paged(Payload):
    """Subclasses add `items`."""

    next: str | None = None
