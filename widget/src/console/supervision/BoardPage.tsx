import { useState } from "preact/hooks";
import type { Board, BoardAgent, BoardLoad, BoardTeam, Staff } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import type { Route } from "../route";
import { t } from "../text/catalogue";
import { duration } from "../text/format";
import { teamName } from "../text/names";
import { filterHref } from "../tickets/Filters";
import { Avatar, presenceOf } from "../ui/Avatar";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { icons } from "../ui/icons";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { type Column, Table } from "../ui/Table";
import { tabIn, Tabs } from "../ui/Tabs";
import { useLoad } from "../ui/useLoad";
import { useSettled } from "../ui/useSettled";
import { DeadlineList } from "./deadlines";
import { TeamReport } from "./StaffReport";
import { w } from "./text";

const SETTLE_MS = 400;
// More would push the agents off the screen.
const PRESSING_AT_FIRST = 5;
const PRESENCES = ["online", "away", "offline"];

function Steer({ member, onClose }: { member: Staff; onClose: () => void }) {
  const steer = (form: FormData) =>
    api.patch(`board/agents/${member.id}`, { away: form.has("away"), capacity: Number(typed(form, "capacity")) });
  return (
    <FormDialog title={member.display_name} action={t.save} onSubmit={steer} onClose={onClose}>
      <Field label={t.capacity} hint={t.capacityHint}>
        <input name="capacity" type="number" min={0} max={1000} defaultValue={member.capacity || ""} />
      </Field>
      <label class="check">
        <input type="checkbox" name="away" defaultChecked={member.away} />
        {w.markAway}
      </label>
    </FormDialog>
  );
}

const count = (value: number, tone: "warn" | "bad") => (value ? <Badge tone={tone}>{value}</Badge> : 0);

function openTickets<T extends BoardLoad>(whose: (row: T) => object): Column<T> {
  const cell = (row: T) =>
    row.tickets ? <a href={filterHref({ open: true, sort: "due", ...whose(row) })}>{row.tickets}</a> : 0;
  return { title: w.openTickets, kind: "number", cell };
}

function waits<T extends BoardLoad>(now: number, waiting: string): Column<T>[] {
  const longest = (row: T) => (row.waiting_since === undefined ? "–" : duration(now - row.waiting_since));
  return [
    { title: waiting, kind: "number", cell: (row) => row.waiting },
    { title: w.longestWait, kind: "number", cell: longest },
    { title: w.stages.near, kind: "number", cell: (row) => count(row.near, "warn") },
    { title: w.stages.missed, kind: "number", cell: (row) => count(row.missed, "bad") },
  ];
}

function Agents({ board }: { board: Board }) {
  const { me } = useDesk();
  const [steering, setSteering] = useState<Staff>();
  const place = ({ staff }: BoardAgent) => PRESENCES.indexOf(presenceOf(staff));
  const who = ({ staff }: BoardAgent) => (
    <div class="person">
      <Avatar seed={staff.id} name={staff.display_name} presence={presenceOf(staff)} />
      <div>
        <b>{staff.display_name}</b>
        <small>{[t.presence[presenceOf(staff)], ...staff.teams.map(teamName)].join(" · ")}</small>
      </div>
    </div>
  );
  const steer = ({ staff }: BoardAgent) =>
    (staff.role !== "admin" || me.role === "admin") && (
      <Button
        small
        look="quiet"
        icon={icons.edit}
        label={w.steer(staff.display_name)}
        onClick={() => setSteering(staff)}
      />
    );
  return (
    <section class="stack">
      <h2>{w.agents}</h2>
      <Table
        stacked
        label={w.agents}
        rows={board.agents.toSorted((a, b) => place(a) - place(b))}
        rowKey={({ staff }) => staff.id}
        columns={[
          { title: t.displayName, cell: who },
          { title: t.conversations, kind: "number", cell: (row) => t.load(row.conversations, row.staff.capacity) },
          ...waits<BoardAgent>(board.now, w.owed),
          openTickets<BoardAgent>((row) => ({ assignee: row.staff.id })),
          { title: t.actions, kind: "actions", cell: steer },
        ]}
      />
      {steering && <Steer member={steering} onClose={() => setSteering(undefined)} />}
    </section>
  );
}

function Live() {
  const { queues } = useDesk();
  // On a desk that never settles, the clock's tick still brings it up to date.
  const rows = useSettled(queues.rows.value, SETTLE_MS);
  const board = useLoad(() => api.get<Board>("board"), [rows, queues.roster.value, queues.now.value]);
  const online = (row: BoardTeam) => (row.online || !row.waiting ? row.online : <Badge tone="bad">0</Badge>);
  return (
    <Loaded from={board}>
      {(board) => (
        <>
          <Table
            stacked
            label={t.teams}
            rows={board.teams}
            rowKey={(row) => row.team}
            columns={[
              { title: t.team, cell: (row) => <b>{teamName(row.team)}</b> },
              { title: w.online, kind: "number", cell: online },
              ...waits<BoardTeam>(board.now, w.waiting),
              { title: w.withAgents, kind: "number", cell: (row) => row.conversations },
              { title: w.reviews, kind: "number", cell: (row) => row.reviews },
              openTickets<BoardTeam>((row) => ({ team: row.team })),
            ]}
          />
          <DeadlineList live title={w.pressing} items={board.pressing} folded={PRESSING_AT_FIRST} />
          <Agents board={board} />
        </>
      )}
    </Loaded>
  );
}

export function BoardPage({ route }: { route: Route }) {
  const live = tabIn(route, w.boardTabs) === "live";
  return (
    <Page title={w.board} hint={live ? w.boardHint : w.figuresHint}>
      <Tabs label={w.board} route={route} tabs={w.boardTabs} />
      {live ? <Live /> : <TeamReport />}
    </Page>
  );
}
