"""A ticket: one run of a flow inside a conversation."""

from decimal import Decimal

from graph.values import PauseId, Summary, TicketId, TicketStatus, Value


class TicketOutline(Value):
    """What the server indexes and shows to staff."""

    id: TicketId
    reference: str
    title: str
    status: TicketStatus
    intent: str
    request: str | None
    team: str
    priority: int
    details: dict[str, str]
    image_ids: tuple[str, ...]
    amount: Decimal | None
    flow_version: str
    # False once nothing can resume it.
    live: bool
    # New for every pause.
    pause_id: PauseId | None
    # Set while a person's decision is awaited.
    review: Summary | None
    wake_at: float | None


class Ticket(Value):
    id: TicketId

    def outline(self) -> TicketOutline:
        raise NotImplementedError
