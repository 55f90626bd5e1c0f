"""Who may take which work."""

from sqlalchemy import Connection

from bot.conversation.work import Work
from bot.refusal import Refusal
from bot.staff import keys
from bot.staff.roles import serves, supervises, supervises_member
from bot.store import staff
from bot.wire.staff import Staff, StaffRole


def account(work: Work, staff_id: str) -> Staff:
    """Read afresh in each unit, so that a disabled account can do nothing more."""
    if staff_id.startswith(keys.ACCOUNT_PREFIX):
        return keys.account_named(work.conn, staff_id)
    found = staff.find(work.conn, staff_id, work.now)
    if found is None or found.disabled:
        raise Refusal("bad_token", "this account is disabled")
    return found


def may_steer(work: Work, agent: Staff, team: str | None, holder_id: str | None) -> bool:
    """Whether work that a colleague holds is theirs to move. Work with no team goes by its holder's teams."""
    if team:
        return supervises(agent, team)
    holder = staff.find(work.conn, holder_id, work.now) if holder_id else None
    return supervises_member(agent, holder) if holder else agent.role is not StaffRole.AGENT


def is_for(conn: Connection, agent: Staff, team: str) -> bool:
    """Whether the team's work is in their queues. Work that nobody serves is everybody's."""
    return serves(agent, team) or not staff.is_served(conn, team)


def may_take(conn: Connection, agent: Staff, team: str) -> bool:
    return agent.role is StaffRole.ADMIN or is_for(conn, agent, team)


def check_team(work: Work, agent: Staff, team: str) -> None:
    if not may_take(work.conn, agent, team):
        raise Refusal("wrong_team", f"this is for the team {team}")


def is_online(agent: Staff) -> bool:
    return agent.connected and not agent.away and not agent.disabled


def has_room(agent: Staff, loads: dict[str, int]) -> bool:
    return not agent.capacity or loads.get(agent.id, 0) < agent.capacity
