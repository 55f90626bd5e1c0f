import { Wire, pass } from "./browser";
import { deepEqual } from "node:assert/strict";
import { afterEach, test } from "node:test";
import type { Host, Visitor } from "../src/chat/host";
import { Shelf } from "../src/chat/shelf";
import { Link } from "../src/chat/state/link";
import type * as wire from "../src/core/wire";

const SAVED = { id: "s1", token: "t1" };
let link: Link;
afterEach(() => link.close());

function start(visitor: Visitor = { user: "" }, saved?: typeof SAVED) {
  const shelf = new Shelf("visitor/");
  shelf.set("session", saved);
  const told: string[] = [];
  const host = {
    base: new URL("http://127.0.0.1/"),
    look: { language: "zh" },
    emit: (_: string, error: wire.Error) => told.push(error.code),
    become: () => told.push("guest"),
  };
  const ignore = () => {};
  const on = { message: ignore, status: ignore, typing: ignore, head: ignore, session: ignore };
  link = new Link(host as unknown as Host, visitor, shelf, {
    on: { ...on, other_message: ignore, read: ignore },
    resume: (id) => (id ? { after: 7 } : {}),
    changed: ignore,
  });
  return { shelf, told };
}

const latest = () => Wire.all.at(-1)!;

/** Lets the newest WebSocket open, and returns what the widget then offers. */
async function offer(): Promise<wire.ChatAuth> {
  await pass();
  latest().onopen?.();
  await latest().give(`0${JSON.stringify({ sid: "e", upgrades: [], pingInterval: 25_000, pingTimeout: 20_000 })}`);
  return JSON.parse(latest().sent[0]!.replace("40/chat,", "")) as wire.ChatAuth;
}

async function admit({ id, token } = SAVED): Promise<wire.ChatAuth> {
  const auth = await offer();
  await latest().give('40/chat,{"sid":"n"}');
  await latest().give(`42/chat,${JSON.stringify(["session", { session_id: id, token, status: "bot" }])}`);
  return auth;
}

async function refuse(code: string): Promise<wire.ChatAuth> {
  const auth = await offer();
  await latest().give(`44/chat,${JSON.stringify({ message: code, data: { code } })}`);
  return auth;
}

test("a dropped link comes back with its token, and asks for what it missed", async () => {
  start();
  deepEqual([await admit(), link.state], [{ locale: "zh" }, "online"]);
  await latest().drop();
  deepEqual(link.state, "offline");
  await pass(1000);
  deepEqual([await admit(), link.state], [{ token: "t1", after: 7, locale: "zh" }, "online"]);
});

test("a link whose pings have stopped is made again", async () => {
  start();
  await admit();
  await pass(45_000);
  deepEqual(link.state, "offline");
  await pass(1000);
  deepEqual(Wire.all.length, 2);
});

test("a busy server is tried ever more slowly, up to a limit, until it has let the visitor in", async () => {
  start();
  const waitsFor = async (ms: number) => {
    const before = Wire.all.length;
    await pass(ms - 1);
    deepEqual(Wire.all.length, before);
    await pass(1);
    deepEqual(Wire.all.length, before + 1);
  };
  for (const seconds of [1, 2, 4, 8, 16, 30, 30]) {
    await refuse("overloaded");
    deepEqual(link.state, "busy");
    await waitsFor(seconds * 1000);
  }
  await admit();
  // The server's own disconnect, which Socket.IO does not retry.
  await latest().give("41/chat,");
  await waitsFor(1000);
});

for (const code of ["bad_token", "wrong_identity"]) {
  test(`after ${code}, a new session replaces the saved one`, async () => {
    const { shelf } = start({ user: "" }, SAVED);
    deepEqual((await refuse(code)).token, "t1");
    deepEqual(await admit({ id: "s2", token: "t2" }), { locale: "zh" });
    deepEqual(shelf.get("session"), { id: "s2", token: "t2" });
  });
}

test("an expired identity is reported, and its token carries on until the page gives another", async () => {
  const visitor = { user: "u", jwt: "old" };
  const { told } = start(visitor, SAVED);
  await refuse("bad_identity");
  deepEqual([await admit(), told], [{ token: "t1", after: 7, locale: "zh" }, ["bad_identity"]]);
  deepEqual(link.canIdentify, false);
  visitor.jwt = "new";
  deepEqual(link.canIdentify, true);
});

test("a refused identity with no session makes the visitor a guest", async () => {
  const { told } = start({ user: "u", jwt: "old" });
  await refuse("bad_identity");
  deepEqual([told, Wire.all.length], [["bad_identity", "guest"], 1]);
});

test("of two tabs that start together, the later takes the earlier one's session", async () => {
  const { shelf } = start();
  await offer();
  shelf.set("session", SAVED);
  await admit({ id: "s2", token: "t2" });
  deepEqual([(await admit()).token, link.session?.session_id], ["t1", "s1"]);
});

test("the browser's word that the network is back ends the wait", async () => {
  start();
  await admit();
  await latest().drop();
  dispatchEvent(new Event("online"));
  await admit();
  deepEqual([link.state, Wire.all.length], ["online", 2]);
});

test("a call is not buffered while offline, and times out when nobody answers", async () => {
  start();
  const send = async () => {
    const ack = await link.call("send", { client_id: "c", text: "你好" });
    return ack.ok || ack.error.code;
  };
  deepEqual(await send(), "offline");
  await admit();
  deepEqual(latest().sent.length, 1);
  const unanswered = send();
  await pass(10_000);
  deepEqual(await unanswered, "timeout");
});

test("a closed link stays closed", async () => {
  start();
  await refuse("overloaded");
  link.close();
  dispatchEvent(new Event("online"));
  await pass(60_000);
  deepEqual([Wire.all.length, latest().closed], [1, true]);
});
