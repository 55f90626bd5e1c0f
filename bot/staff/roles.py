"""Whose work an account serves, and whose it supervises. An account with no team belongs to every team."""

from bot.wire.staff import Staff, StaffRole


def serves(account: Staff, team: str) -> bool:
    return not account.teams or team in account.teams


def supervises(account: Staff, team: str) -> bool:
    return account.role is StaffRole.ADMIN or (account.role is StaffRole.SUPERVISOR and serves(account, team))


def supervises_member(account: Staff, member: Staff) -> bool:
    if not member.teams:
        return account.role is not StaffRole.AGENT
    return any(supervises(account, team) for team in member.teams)


def supervises_everything(account: Staff) -> bool:
    return account.role is StaffRole.ADMIN or (account.role is StaffRole.SUPERVISOR and not account.teams)
