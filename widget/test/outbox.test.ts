import { pass } from "./browser";
import { deepEqual } from "node:assert/strict";
import { mock, test } from "node:test";
import { Shelf } from "../src/chat/shelf";
import { Outbox, type Outgoing } from "../src/chat/state/outbox";
import { type Ack, refusal } from "../src/core/calls";

type Answer = Ack<{ seq?: number }>;

/** A tab with its own outbox, on the storage that all tabs share. */
function openTab() {
  const sent: Outgoing[] = [];
  const waiting: ((ack: Answer) => void)[] = [];
  const deliver = (item: Outgoing) => {
    sent.push({ ...item });
    return new Promise<Answer>((resolve) => waiting.push(resolve));
  };
  const outbox = new Outbox(new Shelf("outbox/"), deliver, () => {});
  return {
    outbox,
    sent,
    say: (...said: string[]) => said.forEach((text) => outbox.add({ event: "send", text })),
    async answer(ack: Answer) {
      waiting.shift()!(ack);
      await pass();
    },
  };
}

const texts = (items: Outgoing[]) => items.map((item) => item.text);

test("messages go one at a time, in order", async () => {
  const tab = openTab();
  tab.say("一", "二");
  deepEqual(texts(tab.sent), ["一"]);
  await tab.answer({ ok: true, seq: 1 });
  deepEqual(texts(tab.sent), ["一", "二"]);
});

for (const code of ["offline", "timeout"]) {
  test(`after ${code}, a message holds back the next and goes again with the same id`, async () => {
    const tab = openTab();
    tab.say("一", "二");
    await tab.answer(refusal(code));
    deepEqual(texts(tab.sent), ["一"]);
    void tab.outbox.flush();
    deepEqual(tab.sent[1], tab.sent[0]);
  });
}

test("a message that may yet go holds back the next ones, but not a button's press", async () => {
  const tab = openTab();
  tab.say("一", "二");
  tab.outbox.add({ event: "handoff", text: "button" });
  await tab.answer(refusal("upload_failed"));
  await tab.answer({ ok: true });
  const refused = tab.outbox.items[0]!;
  deepEqual([texts(tab.sent), refused.failure], [["一", "button"], "upload_failed"]);
  tab.outbox.retry(refused);
  deepEqual([tab.sent[2]?.client_id, texts(openTab().outbox.items)], [refused.client_id, ["一", "二"]]);
  await tab.answer({ ok: true, seq: 1 });
  deepEqual(tab.sent[3]?.text, "二");
});

test("writing again gives a stuck message another try first", async () => {
  const tab = openTab();
  tab.say("一");
  await tab.answer(refusal("rate_limited"));
  tab.say("二");
  deepEqual(texts(tab.sent), ["一", "一"]);
});

test("a message that can never go holds nothing back, and can go without its refused file", async () => {
  const tab = openTab();
  const good = { key: "a", name: "a.pdf", type: "", size: 1 };
  tab.outbox.add({ event: "send", text: "一", files: [good, { ...good, key: "b", refused: "lost" }] });
  tab.say("二");
  await tab.answer(refusal("file_refused"));
  await tab.answer({ ok: true, seq: 1 });
  tab.outbox.retry(tab.outbox.items[0]!);
  deepEqual([texts(tab.sent), tab.sent[2]?.files], [["一", "二", "一"], [good]]);
});

test("a reload keeps what the server has not stored, in order and under the same ids", async () => {
  const tab = openTab();
  tab.say("一", "二", "三");
  await tab.answer({ ok: true, seq: 1 });
  // Storage promises no order.
  const shelf = new Shelf("outbox/");
  const second = tab.outbox.items[1]!;
  shelf.set(second.client_id, undefined);
  shelf.set(second.client_id, second);

  const reloaded = openTab();
  reloaded.outbox.restore();
  deepEqual(reloaded.outbox.items, tab.outbox.items.slice(1));
});

test("a day later a message waits for the customer, and a button press is forgotten", async () => {
  const tab = openTab();
  tab.say("一");
  tab.outbox.add({ event: "handoff", text: "" });
  await pass(25 * 3600_000);
  const { outbox, sent } = openTab();
  await outbox.flush();
  deepEqual([texts(outbox.items), outbox.items[0]?.failure, sent], [["一"], "stale", []]);
});

test("a message that the transcript showed before its acknowledgement does not come back", async () => {
  const tab = openTab();
  tab.say("一", "二");
  tab.outbox.remove(tab.sent[0]!.client_id);
  await tab.answer(refusal("timeout"));
  deepEqual([texts(tab.sent), texts(openTab().outbox.items)], [["一", "二"], ["二"]]);
});

test("a button press leaves once it is acknowledged", async () => {
  const tab = openTab();
  tab.outbox.add({ event: "handoff", text: "" });
  await tab.answer({ ok: true });
  deepEqual([tab.outbox.items, openTab().outbox.items], [[], []]);
});

test("messages still go where the browser refuses storage", () => {
  mock.method(localStorage, "setItem", () => {
    throw new Error("full");
  });
  const tab = openTab();
  tab.say("一");
  deepEqual(texts(tab.sent), ["一"]);
});
