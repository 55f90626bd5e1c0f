"""`kefu staff`."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.options import DEFAULT_DATA, DataOption
from bot.refusal import Refusal

if TYPE_CHECKING:
    from bot.store.database import Database

app = typer.Typer(name="staff", help="Staff accounts.", no_args_is_help=True)

FromStdin = Annotated[bool, typer.Option("--password-stdin", help="Read the password from stdin, and do not ask.")]


@app.command()
def add(
    name: str,
    role: Literal["agent", "supervisor", "admin"] = "agent",
    team: Annotated[list[str] | None, typer.Option(help="Repeat for several. With none, every team's work.")] = None,
    password_stdin: FromStdin = False,
    data: DataOption = DEFAULT_DATA,
) -> None:
    """Make an account."""
    from bot.faults import parsed
    from bot.staff.accounts import add_account
    from bot.staff.passwords import hash_password
    from bot.wire.staff import NewStaff

    new = parsed(NewStaff, {"name": name, "role": role, "teams": team or [], "password": _password(password_stdin)})
    with _store(data) as db:
        db.write_now(add_account, new, hash_password(new.password))
    print(f"Added {new.name} as {role}.")


@app.command()
def password(name: str, password_stdin: FromStdin = False, data: DataOption = DEFAULT_DATA) -> None:
    """Set an account's password, and sign it out everywhere."""
    from bot.faults import parsed
    from bot.staff.accounts import change_account
    from bot.staff.passwords import hash_password
    from bot.store import staff
    from bot.wire.staff import StaffChange

    with _store(data) as db:
        credentials = db.read_now(staff.credentials, name)
        if credentials is None:
            raise Refusal("not_found", f"there is no account named {name}")
        typed = _password(password_stdin)
        db.write_now(change_account, credentials[0], parsed(StaffChange, {"password": typed}), hash_password(typed))
    print(f"Changed the password of {name}.")


@app.command("list")
def list_accounts(data: DataOption = DEFAULT_DATA) -> None:
    """Print each account's name, role and teams."""
    from bot.store import staff

    with _store(data) as db:
        for one in db.read_now(staff.where, time.time()):
            print(one.name, "disabled" if one.disabled else one.role, ",".join(one.teams), sep="\t")


def _store(data: Path) -> "Database":
    from bot.settings import load_settings
    from bot.store.connect import open_database

    return open_database(load_settings(data))


def _password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
