"""What an alert says. It names the work and never quotes a message, since a group has more readers than the console."""

from datetime import datetime

from sqlalchemy import Connection

from bot.settings import Settings
from bot.store import conversations, staff, tickets
from bot.texts import team_name, text
from bot.wire.deadlines import DeadlinePassed
from graph.values import Language

_NAME_CHARS = 24
# Even in plain text the robots read mentions, tags, links and emphasis. The full-width forms mean nothing to them.
_INERT = {ord(sign): ord(sign) + 0xFEE0 for sign in "<>@[]*~`&:/.\\"}


def inert(name: str) -> str:
    """One short line that can mention nobody and link nowhere."""
    words = "".join(sign if sign.isprintable() else " " for sign in name).split()
    line = " ".join(words).translate(_INERT)
    return line if len(line) <= _NAME_CHARS else f"{line[:_NAME_CHARS]}…"


def describe(conn: Connection, settings: Settings, language: Language, passed: DeadlinePassed) -> str:
    name, place = _subject(conn, language, passed)
    agent = staff.find(conn, passed.agent_id, 0) if passed.agent_id else None
    facts = [
        name,
        passed.team and inert(team_name(language, passed.team)),
        inert(agent.display_name) if agent else text(language, "alert.nobody"),
        text(language, "alert.due", at=datetime.fromtimestamp(passed.due_at, settings.timezone)),
        passed.escalated_to and text(language, "alert.escalated", team=inert(team_name(language, passed.escalated_to))),
    ]
    target = text(language, f"deadline.{passed.target}")
    line = text(language, f"alert.{passed.stage}", target=target, facts=" · ".join(filter(None, facts)))
    return f"{line}\n{settings.public_url}/console#/{place}" if settings.public_url else line


def _subject(conn: Connection, language: Language, passed: DeadlinePassed) -> tuple[str, str]:
    """Its name, and its address in the console."""
    if passed.ticket_id:
        stored = tickets.find(conn, passed.ticket_id)
        name = f"{stored.outline.reference} {inert(stored.outline.title)}" if stored else ""
        return name, f"tickets/{passed.ticket_id}"
    key = passed.session_id or ""
    conversation = conversations.find(conn, key)
    name = (conversation and conversation.customer_name) or text(language, "alert.visitor", code=key[-4:].upper())
    return inert(name), f"inbox/waiting/{key}"
