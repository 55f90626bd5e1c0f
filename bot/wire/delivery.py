"""What became of a reply on a channel that Kefu sends to."""

from enum import StrEnum

from bot.wire.base import Payload


class DeliveryState(StrEnum):
    PENDING = "pending"
    # The service took it, and has not reported otherwise.
    DELIVERED = "delivered"
    # It goes out when the customer next writes.
    HELD = "held"
    REFUSED = "refused"
    # A notice that is not worth a send on this channel.
    SKIPPED = "skipped"


class DeliveryReason(StrEnum):
    # These hold a reply.
    ALLOWANCE_SPENT = "allowance_spent"
    WINDOW_CLOSED = "window_closed"
    # These are tried again, and refuse it in the end.
    UNREACHABLE = "unreachable"
    BAD_SETUP = "bad_setup"
    # These refuse it at once.
    BAD_RECIPIENT = "bad_recipient"
    BLOCKED = "blocked"
    BOUNCED = "bounced"
    SERVED_ELSEWHERE = "served_elsewhere"
    FILE_TYPE = "file_type"
    FILE_SIZE = "file_size"
    UNLINKED = "unlinked"
    REJECTED = "rejected"


class ReplyDelivery(Payload):
    state: DeliveryState
    reason: DeliveryReason | None = None
    # The service's own words.
    detail: str | None = None
