/** Whose work an account supervises, as the server has it. An account with no team belongs to every team. */
import type { Staff } from "../../core/wire";

export const serves = (account: Staff, team: string) => !account.teams.length || account.teams.includes(team);

export function supervises(account: Staff, team: string): boolean {
  return account.role === "admin" || (account.role === "supervisor" && serves(account, team));
}

export function supervisesMember(account: Staff, member: Staff | undefined): boolean {
  return member?.teams.length ? member.teams.some((team) => supervises(account, team)) : account.role !== "agent";
}

/** Work with no team goes by its holder's teams. */
export function maySteer(account: Staff, team: string | undefined, holder: Staff | undefined): boolean {
  return team ? supervises(account, team) : supervisesMember(account, holder);
}
