/** The badges that say how a conversation or a ticket stands. */
import type { Conversation, TicketStatus, Tier } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { named, t } from "../text/catalogue";
import { Badge, type Tone } from "../ui/Badge";

const URGENT = 90;
const HIGH = 70;

export function PriorityBadge({ priority }: { priority: number }) {
  if (priority >= URGENT) return <Badge tone="bad">{t.urgent}</Badge>;
  return priority >= HIGH ? <Badge tone="warn">{t.highPriority}</Badge> : null;
}

export function TierBadge({ tier }: { tier: Tier }) {
  return tier === "standard" ? null : <Badge tone="accent">{named(t.tiers, tier)}</Badge>;
}

/** The website is the usual channel, and goes unsaid. */
export function ChannelBadge({ channel }: { channel: string }) {
  return channel === "web" || channel === "demo" ? null : <Badge>{named(t.channels, channel)}</Badge>;
}

export function HolderBadge({ row }: { row: Conversation }) {
  const { queues } = useDesk();
  if (row.status !== "agent")
    return <Badge tone={row.status === "queued" ? "warn" : "neutral"}>{named(t.holders, row.status)}</Badge>;
  const name = queues.staff(row.agent_id)?.display_name ?? t.agent;
  return <Badge tone="good">{queues.isMine(row) ? t.withYou : t.withAgent(name)}</Badge>;
}

const TICKET_TONES: Partial<Record<TicketStatus, Tone>> = {
  asking: "accent",
  review: "warn",
  working: "accent",
  with_person: "accent",
  approved: "good",
  done: "good",
  rejected: "bad",
};

export function TicketBadge({ status }: { status: TicketStatus }) {
  return <Badge tone={TICKET_TONES[status]}>{named(t.ticketStatuses, status)}</Badge>;
}
