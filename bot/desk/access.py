"""Who may take which work."""

from bot.conversation.work import Work
from bot.refusal import Refusal
from bot.staff import keys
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


def serves(agent: Staff, team: str) -> bool:
    return not agent.teams or team in agent.teams


def check_team(agent: Staff, team: str) -> None:
    if not serves(agent, team) and agent.role is not StaffRole.ADMIN:
        raise Refusal("wrong_team", f"this is for the team {team}")


def is_online(agent: Staff) -> bool:
    return agent.connected and not agent.away and not agent.disabled


def has_room(agent: Staff, loads: dict[str, int]) -> bool:
    return not agent.capacity or loads.get(agent.id, 0) < agent.capacity
