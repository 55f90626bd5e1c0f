"""How many more sends a thread may get. Kefu counts for itself, since a service may drop a send and say so later."""

from bot.channels.adapter import Allowance
from bot.store.threads import Thread
from bot.wire.delivery import DeliveryReason


def sends_left(thread: Thread, now: float) -> int | None:
    """None is no limit."""
    return 0 if thread.sends_until is not None and thread.sends_until <= now else thread.sends_left


def why_held(thread: Thread, now: float) -> DeliveryReason:
    closed = thread.sends_until is not None and thread.sends_until <= now
    return DeliveryReason.WINDOW_CLOSED if closed else DeliveryReason.ALLOWANCE_SPENT


def grant(thread: Thread, allowance: Allowance | None, since: float, now: float) -> None:
    """Allowances do not add up. Where a short one comes during a long one, the service's refusal corrects us."""
    left = sends_left(thread, since)
    thread.granted_at = now
    if allowance is None:
        thread.sends_left = thread.sends_until = None
    else:
        thread.sends_left = max(allowance.sends, left or 0)
        thread.sends_until = max(since + allowance.seconds, (thread.sends_until or 0) if left else 0)


def spend(thread: Thread) -> None:
    if thread.sends_left:
        thread.sends_left -= 1


def give_back(thread: Thread) -> None:
    if thread.sends_left is not None:
        thread.sends_left += 1


def end(thread: Thread, reason: DeliveryReason, tried_at: float) -> None:
    """The service refused a send. That says nothing of an allowance that has come since."""
    if thread.granted_at <= tried_at:
        thread.sends_left = 0
        if reason is DeliveryReason.WINDOW_CLOSED:
            thread.sends_until = tried_at
