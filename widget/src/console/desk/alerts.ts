/** A sound and a desktop notice when there is new work. */
import { effect, untracked } from "@preact/signals";
import type { DeadlinePassed, StaffMessage } from "../../core/wire";
import { desktopNotices, sound } from "../preferences";
import { go, href } from "../route";
import { t } from "../text/catalogue";
import { customerName } from "../text/names";
import { w } from "../tickets/text";
import { announce } from "../ui/Announcer";
import type { Desk } from "./desk";

const QUIET_MS = 2000;

interface Work {
  queue: string;
  sessionId: string;
  title: () => string;
  body: string;
  /** Where it is, if not in the inbox. */
  address?: string;
}

let audio: AudioContext | undefined;
let lastChime = -Infinity;

export function chime(): void {
  if (performance.now() - lastChime < QUIET_MS) return;
  lastChime = performance.now();
  audio ??= new AudioContext();
  // Before the first click a browser holds sounds back, and would play them all later.
  if (audio.state !== "running" && !navigator.userActivation.hasBeenActive) return;
  void audio.resume();
  for (const [index, frequency] of [784, 1047].entries()) {
    const start = audio.currentTime + index * 0.12;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}

function alertTo(desk: Desk, work: Work): void {
  if (document.hasFocus() && desk.opened.value?.id === work.sessionId) return;
  announce(work.title());
  if (sound.value) chime();
  if (!desktopNotices.value || document.hasFocus()) return;
  try {
    const notice = new Notification(work.title(), { body: work.body, tag: work.sessionId });
    notice.onclick = () => {
      focus();
      go(work.address ?? href("inbox", work.queue, work.sessionId));
      notice.close();
    };
  } catch {
    // Phones' browsers allow notices only from a service worker.
  }
}

function allWork({ queues, tickets }: Desk): Map<string, Work> {
  const work = new Map<string, Work>();
  for (const queue of ["mine", "waiting"] as const) {
    for (const row of queues[queue].value) {
      const title = () => (queue === "mine" ? t.alertAssigned : t.alertWaiting)(customerName(row));
      work.set(`${queue}:${row.session_id}`, { queue, sessionId: row.session_id, title, body: row.preview });
    }
  }
  for (const { pause_id, session_id, title, summary } of queues.reviews.value) {
    work.set(pause_id, {
      queue: "reviews",
      sessionId: session_id,
      title: () => t.alertReview(title),
      body: summary.request,
    });
  }
  for (const { ticket_id, reference, title } of tickets.reminders.value) {
    const address = href("tickets", ticket_id);
    work.set(address, {
      queue: "mine",
      sessionId: ticket_id,
      title: () => w.reminderOf(title),
      body: reference,
      address,
    });
  }
  return work;
}

/** Watches the queues and not the events, so that work which came during an outage is announced too. */
export function watchForWork(desk: Desk): () => void {
  let known: Map<string, Work> | undefined;
  return effect(() => {
    const work = allWork(desk);
    const away = desk.me.away;
    const isNews = ({ queue, sessionId }: Work) => (queue === "mine" ? sessionId !== desk.claimed : !away);
    const fresh = known && [...work].find(([key, item]) => !known?.has(key) && isNews(item));
    if (work.has(`mine:${desk.claimed}`)) desk.claimed = undefined;
    known = work;
    if (fresh) untracked(() => alertTo(desk, fresh[1]));
  });
}

export function alertToMessage(desk: Desk, { session_id, role, text, attachments }: StaffMessage): void {
  const row = desk.queues.rows.value.get(session_id);
  if (role !== "customer" || !row || !desk.queues.isMine(row)) return;
  const body = text || (attachments?.[0]?.name ?? "");
  alertTo(desk, { queue: "mine", sessionId: session_id, title: () => t.alertMessage(customerName(row)), body });
}

/** For its agent, for the team while nobody has it, and for those who supervise. */
export function alertToDeadline(desk: Desk, { stage, agent_id, session_id, ticket_id }: DeadlinePassed): void {
  const { me, queues } = desk;
  const mine = agent_id === me.id;
  if (!mine && (me.away || (agent_id && me.role === "agent"))) return;
  const row = queues.rows.value.get(session_id ?? "");
  alertTo(desk, {
    queue: mine ? "mine" : agent_id ? "others" : "waiting",
    sessionId: ticket_id ?? session_id ?? "",
    title: () => t.alertDeadline[stage],
    body: row ? customerName(row) : "",
    ...(ticket_id && { address: href("tickets", ticket_id) }),
  });
}
