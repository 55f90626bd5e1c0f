/** How a deadline is shown: in a row, in the details pane and in a list. */
import { useState } from "preact/hooks";
import type { Conversation, Deadline, NamedDeadline } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { href } from "../route";
import { t } from "../text/catalogue";
import { dateAndTime, duration } from "../text/format";
import { customerName, teamName } from "../text/names";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Table } from "../ui/Table";
import { w } from "./text";

/** Nothing until it is near. */
export function DeadlineBadge({ deadline }: { deadline: Deadline | undefined }) {
  const now = useDesk().queues.now.value;
  if (!deadline || now < deadline.warn_at) return null;
  const left = deadline.due_at - now;
  const words = (left > 0 ? w.dueIn : w.lateBy)(
    w.targets[deadline.target],
    Math.abs(left) < 60 ? w.underAMinute : duration(Math.abs(left)),
  );
  return <Badge tone={left > 0 ? "warn" : "bad"}>{words}</Badge>;
}

export function DeadlineFacts({ conversation }: { conversation: Conversation }) {
  const { queues } = useDesk();
  const running = queues.deadlinesOf(conversation.session_id);
  const due = ({ due_at, warn_at, policy }: Deadline) => (
    <>
      {dateAndTime(due_at)} <small>{policy}</small>{" "}
      {queues.now.value >= warn_at &&
        (queues.now.value < due_at ? (
          <Badge tone="warn">{w.stages.near}</Badge>
        ) : (
          <Badge tone="bad">{w.stages.missed}</Badge>
        ))}
    </>
  );
  return running.length ? (
    <div>
      <h4>{w.deadlines}</h4>
      <Facts of={running.map((deadline) => [w.targets[deadline.target], due(deadline)])} />
    </div>
  ) : null;
}

const SHOWN_AT_MOST = 50;

/** With `live`, how long is left or has passed, and otherwise when it was due. */
interface ListProps {
  title: string;
  items: NamedDeadline[];
  live?: boolean;
  /** How many are shown until the reader asks for all. */
  folded?: number;
}

export function DeadlineList({ title, items, live, folded = Infinity }: ListProps) {
  const { queues } = useDesk();
  const [all, setAll] = useState(false);
  if (!items.length) return null;
  const link = ({ ticket_id, session_id = "", name, agent_id }: NamedDeadline) => (
    <a href={ticket_id ? href("tickets", ticket_id) : href("inbox", agent_id ? "others" : "waiting", session_id)}>
      {name ?? customerName({ session_id })}
    </a>
  );
  const due = (one: NamedDeadline) =>
    live ? <DeadlineBadge deadline={one} /> : `${w.targets[one.target]} · ${dateAndTime(one.due_at)}`;
  return (
    <section class="stack">
      <h2>{title}</h2>
      <Table
        stacked
        label={title}
        rows={all ? items : items.slice(0, folded)}
        rowKey={(one) => one.id}
        columns={[
          { title: w.work, cell: link },
          { title: w.deadline, cell: due },
          { title: t.team, cell: (one) => (one.team ? teamName(one.team) : "–") },
          { title: w.with, cell: (one) => queues.staff(one.agent_id)?.display_name ?? w.nobody },
          { title: w.policies, kind: "minor", cell: (one) => one.policy ?? w.byHand },
        ]}
      />
      {items.length > folded && (
        <Button small look="quiet" expanded={all} onClick={() => setAll(!all)}>
          {all ? w.showFewer : w.showAll(items.length)}
        </Button>
      )}
      {items.length >= SHOWN_AT_MOST && (all || folded === Infinity) && <small>{w.firstShown(items.length)}</small>}
    </section>
  );
}
