"""Logging in, accounts and teams."""

import asyncio

from bot.conversation.holding import DEFAULT_TEAM
from bot.desk import lookups
from bot.desk.rules import teams_named
from bot.events import DISCONNECT, Event, member_room, token_room
from bot.http.peer import client_address
from bot.http.routing import Access, Call, Routes, bearer
from bot.refusal import Refusal
from bot.staff import accounts, signin
from bot.staff.passwords import hash_password
from bot.store import staff, tokens
from bot.wire.staff import LoggedIn, Login, NewStaff, PasswordChange, Staff, StaffChange, StaffList, Team, TeamList

routes = Routes()

# A whole office may log in from one address at the start of a shift.
NAMES_PER_ADDRESS = 10


@routes.add("POST", "/login", Access.ANYONE)
async def log_in(call: Call, body: Login) -> LoggedIn:
    context = call.context
    address, tries = client_address(call.request, context.settings), context.settings.limits.login_tries_per_minute
    await context.rates.count("login tries", f"{address} {body.name.casefold()}", tries)
    await context.rates.count("login tries", address, tries * NAMES_PER_ADDRESS)
    return await signin.log_in(context.db, context.settings, body)


@routes.add("POST", "/logout", Access.STAFF)
async def log_out(call: Call) -> None:
    digest = tokens.digest_of(bearer(call.request))
    await call.context.db.write(tokens.revoke, digest)
    call.context.committer.publish([Event(DISCONNECT, (token_room(digest),))])


@routes.add("POST", "/password", Access.STAFF)
async def change_own_password(call: Call, body: PasswordChange) -> None:
    context = call.context
    await context.rates.count("login tries", call.staff.id, context.settings.limits.login_tries_per_minute)
    revoked = await signin.change_password(context.db, call.staff, body, bearer(call.request))
    context.committer.publish([Event(DISCONNECT, (token_room(digest),)) for digest in revoked])


@routes.add("GET", "/staff", Access.STAFF)
async def list_staff(call: Call) -> StaffList:
    return StaffList(items=(await call.context.db.read(lookups.roster)).staff)


@routes.add("POST", "/staff", Access.ADMIN)
async def add_staff(call: Call, body: NewStaff) -> Staff:
    made = await call.context.db.write(
        accounts.add_account, body, await asyncio.to_thread(hash_password, body.password)
    )
    await call.context.presence.announce_roster()
    return made


@routes.add("PATCH", "/staff/{id}", Access.ADMIN)
async def change_staff(call: Call, id: str, body: StaffChange) -> Staff:
    """Disabling an account, or changing its password, revokes its tokens and closes its sockets."""
    context = call.context
    password_hash = await asyncio.to_thread(hash_password, body.password) if body.password else None
    before = await context.db.read(accounts.get_account, id)
    changed = await context.db.write(accounts.change_account, id, body, password_hash)
    # With other teams the console connects again, and so joins their rooms.
    if password_hash or changed.disabled or changed.teams != before.teams:
        context.committer.publish([Event(DISCONNECT, (member_room(id),))])
    await context.presence.announce_roster()
    return changed


@routes.add("GET", "/teams", Access.STAFF)
async def list_teams(call: Call) -> TeamList:
    return TeamList(items=[Team(name=name) for name in await call.context.db.read(staff.team_names)])


@routes.add("POST", "/teams", Access.ADMIN)
async def add_team(call: Call, body: Team) -> Team:
    await call.context.db.write(accounts.add_team, body.name)
    await call.context.presence.announce_roster()
    return body


@routes.add("DELETE", "/teams/{name}", Access.ADMIN)
async def remove_team(call: Call, name: str) -> None:
    if name in teams_named((await call.context.rules.setup()).rules):
        raise Refusal("in_use", f"an SLA policy names the team {name}")
    await call.context.db.write(accounts.remove_team, name, {DEFAULT_TEAM, *call.context.dialogues.teams})
    await call.context.presence.announce_roster()
