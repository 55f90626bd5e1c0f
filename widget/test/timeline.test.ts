import "./browser";
import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { Shelf } from "../src/chat/shelf";
import type { Link } from "../src/chat/state/link";
import { PAGE_SIZE, Timeline } from "../src/chat/state/timeline";
import type * as wire from "../src/core/wire";

const reply = (seq: number, at: number): wire.Message => ({ seq, at, role: "agent", kind: "text", text: "" });
const other = (seq: number, at: number, unread = false) => ({
  ...reply(seq, at),
  session_id: "old",
  channel: "web",
  unread,
});
const count = (length: number) => Array.from({ length }, (_, index) => index + 1);

/** A page that has just connected to a server which holds these messages. */
async function connect(own: wire.Message[], others: wire.OtherMessage[], signedIn = true) {
  const reads: unknown[] = [];
  const call = (event: string, payload: { before?: number }) => {
    if (event === "read") reads.push(payload);
    const { before = Infinity } = payload;
    const older = event === "history" ? own.filter(({ seq }) => seq < before) : others.filter(({ at }) => at < before);
    return Promise.resolve({ ok: true, messages: older.slice(-PAGE_SIZE), more: older.length > PAGE_SIZE });
  };
  const session = { session_id: "own", seq: own.length } as wire.Session;
  const timeline = new Timeline(new Shelf("visitor/"), call as Link["call"], signedIn, session);
  for (const message of own.slice(-PAGE_SIZE)) timeline.transcript.add(message);
  await timeline.loadOthers();
  return { timeline, reads };
}

test("paging back through two conversations never shows a stretch with messages missing", async () => {
  const own = count(100).map((seq) => reply(seq, seq * 2));
  const others = count(90).map((seq) => other(seq, seq + 60.5));
  const times = [...own, ...others].map(({ at }) => at).sort((a, b) => a - b);
  const { timeline } = await connect(own, others);
  const shown = () => timeline.messages.map(({ at }) => at);
  for (; timeline.hasOlder; await timeline.loadOlder()) deepEqual(shown(), times.slice(-shown().length));
  deepEqual(shown(), times);
});

test("after a long absence, what came meanwhile is paged in whole", async () => {
  const others = [other(1, 1)];
  const { timeline } = await connect([], others);
  others.push(...count(50).map((seq) => other(seq + 1, seq + 1)));
  await timeline.loadOthers();
  await timeline.loadOlder();
  deepEqual([timeline.messages.map(({ seq }) => seq), timeline.hasOlder], [count(51), false]);
});

test("reading tells the server once for each conversation, and notices are no news", async () => {
  const own = [reply(1, 5), reply(2, 6), { ...reply(3, 7), role: "system" as const }];
  const { timeline, reads } = await connect(own, [other(1, 1), other(2, 2, true)]);
  timeline.noteRead({ session_id: "own", seq: 1 });
  deepEqual(timeline.unread.length, 2);
  timeline.markRead();
  timeline.markRead();
  deepEqual(timeline.unread, []);
  deepEqual(reads, [
    { session_id: "old", seq: 2 },
    { session_id: undefined, seq: 2 },
  ]);
});

test("a guest's reading stays in the browser", async () => {
  const { timeline, reads } = await connect([reply(1, 1)], [], false);
  timeline.markRead();
  deepEqual([timeline.unread, reads], [[], []]);
});
