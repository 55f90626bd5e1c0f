"""Making and changing accounts and teams."""

import secrets
import time
import unicodedata
from collections.abc import Collection

from sqlalchemy import Connection

from bot.refusal import FieldFault, Refusal
from bot.store import queues, shared_state, staff, tickets, tokens
from bot.texts import team_name
from bot.wire.staff import NewStaff, Staff, StaffChange, StaffRole
from graph.values import LANGUAGES


def get_account(conn: Connection, staff_id: str) -> Staff:
    found = staff.find(conn, staff_id, time.time())
    if found is None:
        raise Refusal("not_found", "there is no such account")
    return found


def add_account(conn: Connection, new: NewStaff, password_hash: str) -> Staff:
    if staff.credentials(conn, new.name):
        raise Refusal("conflict", f"there is already an account named {new.name}")
    _check_teams(conn, new.teams)
    staff_id = secrets.token_hex(8)
    made = {"id": staff_id, "password_hash": password_hash, "disabled": False, "away": False, "created_at": time.time()}
    staff.add(
        conn, new.model_dump(mode="json", exclude={"password"}) | made | {"display_name": new.display_name or new.name}
    )
    return get_account(conn, staff_id)


def change_account(conn: Connection, staff_id: str, change: StaffChange, password_hash: str | None) -> Staff:
    before = get_account(conn, staff_id)
    given = change.model_dump(mode="json", exclude_unset=True, exclude={"password"})
    values = {name: value for name, value in given.items() if value is not None or name == "approval_limit"}
    _check_teams(conn, change.teams or [])
    staff.change(conn, staff_id, **values, **({"password_hash": password_hash} if password_hash else {}))
    if password_hash or change.disabled:
        tokens.revoke_all(conn, staff_id)
    if _is_admin(before) and not any(map(_is_admin, staff.where(conn, time.time()))):
        raise Refusal("last_admin", "this is the only admin; make another one first")
    return get_account(conn, staff_id)


def add_team(conn: Connection, name: str) -> None:
    """No two may read alike, in either language."""
    shared_state.lock(conn)
    if not (new := _readings(name)):
        raise Refusal("invalid", "name: it is blank", (FieldFault("name", "missing"),))
    if same := next((team for team in staff.team_names(conn) if _readings(team) & new), None):
        raise Refusal("conflict", f"there is already a team named {same}")
    staff.add_team(conn, name)


def _readings(team: str) -> set[str]:
    """Without case, width, spaces and what cannot be seen."""
    names = {team, *(team_name(language, team) for language in LANGUAGES)}
    folded = (unicodedata.normalize("NFKC", name).casefold().replace(" ", "") for name in names)
    return {"".join(filter(str.isprintable, name)) for name in folded} - {""}


def remove_team(conn: Connection, name: str, routed_to: Collection[str]) -> None:
    """Only an empty one: a member left with no team would see every team's work."""
    if any(name in one.teams for one in staff.where(conn, time.time())):
        raise Refusal("in_use", f"the team {name} still has members")
    if name in routed_to:
        raise Refusal("team_in_flow", f"the flow sends work to the team {name}; change the flow first")
    if name in queues.teams(conn) or tickets.any_open_in(conn, name):
        raise Refusal("in_use", f"work is still waiting for the team {name}")
    if not staff.remove_team(conn, name):
        raise Refusal("not_found", "there is no such team")


def _is_admin(account: Staff) -> bool:
    return account.role is StaffRole.ADMIN and not account.disabled


def _check_teams(conn: Connection, names: list[str]) -> None:
    known = staff.team_names(conn)
    if unknown := [name for name in names if name not in known]:
        message = f"there is no team named {unknown[0]}; the teams are {', '.join(known)}"
        raise Refusal("invalid", message, (FieldFault("teams", "enum"),))
