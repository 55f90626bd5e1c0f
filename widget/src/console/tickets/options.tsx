/** The options of the selects that name a team, an assignee or a priority. */
import { useDesk } from "../desk/desk";
import { teamName } from "../text/names";
import { w } from "./text";
import { PRIORITIES, type PriorityName } from "./values";

export function Options({ of, chosen }: { of: [value: string, name: string][]; chosen: string | undefined }) {
  return (
    <>
      {of.map(([value, name]) => (
        <option key={value} value={value} selected={value === chosen}>
          {name}
        </option>
      ))}
    </>
  );
}

/** `also` is a team that a ticket has, and that may have been deleted since. */
export function useTeams(also?: string): [string, string][] {
  const { teams } = useDesk().queues.roster.value;
  return [...new Set(also ? [...teams, also] : teams)].map((team) => [team, teamName(team)]);
}

export function useAssignees(): [string, string][] {
  const { staff } = useDesk().queues.roster.value;
  return staff
    .filter((member) => !member.disabled)
    .map((member) => [member.id, [member.display_name, ...member.teams.map(teamName)].join(" · ")]);
}

export const priorities = (): [string, string][] =>
  Object.entries(PRIORITIES).map(([name, value]) => [String(value), w.priorities[name as PriorityName]]);
