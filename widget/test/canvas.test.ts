import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import type { PaletteType } from "../src/core/wire";
import type { Card } from "../src/console/studio/canvas/cards";
import { changesBetween, type Row } from "../src/console/studio/canvas/data";
import { added, connected, exitsOf, nodeOf, removed, withCaseNamed } from "../src/console/studio/canvas/edits";
import { completed, heightOf, laidOut, WIDTH } from "../src/console/studio/canvas/layout";

const type = (name: string, outcomes: string[], optional_outcomes: string[] = [], next: Row = {}): PaletteType => {
  return { name, outcomes, optional_outcomes, next, built_in: true, parameters: {} };
};
const [reply, handoff] = [type("reply", ["done"]), type("handoff", ["done", "unattended"], [], { default: "end" })];
const types = [reply, handoff, type("review", ["approved", "rejected"], ["timed_out"]), type("condition", ["done"])];
const flow = (nodes: Row, more: Row = {}) => ({ data: { start: "a", nodes, ...more }, types, outcomes: {} });
const to = (next: Row[string]) => ({ type: "reply", next });

test("connecting or opening one outcome leaves the others as they went", () => {
  const outcomes = ["approved", "rejected", "timed_out", "on_failure"];
  const edges: Row[string][] = [
    "b",
    { approved: "b", default: "c" },
    { rejected: "c", timed_out: "b" },
    { parallel: ["b", "c"], join: "d" },
  ];
  for (const next of edges) {
    for (const outcome of outcomes) {
      for (const target of ["z", "end", undefined]) {
        const before = flow({ a: { type: "review", next } });
        const after = { ...before, data: connected(before, { node: "a", outcome }, target) };
        const wanted = exitsOf(before, "a").map(([one, old]) => [one, one === outcome ? target : old]);
        deepEqual(exitsOf(after, "a"), wanted);
      }
    }
  }
});

test("a node put into a line leads on to where the line led", () => {
  const fork = { parallel: ["b", "c"], join: "d" };
  const [name, data] = added(flow({ a: to(fork), reply_1: to("end") }), reply, { node: "a", outcome: "done" }, "c");
  deepEqual([name, nodeOf(data, "a").next], ["reply_2", { ...fork, parallel: ["b", "reply_2"] }]);
  deepEqual(nodeOf(data, name), to("c"));
  const [, ending] = added(flow({ a: to("b") }), handoff, { node: "a", outcome: "done" });
  deepEqual(nodeOf(ending, "handoff_1"), { type: "handoff", reason: "requested" });
});

test("deleting a node leaves no edge or label that names it", () => {
  const nodes = {
    a: { type: "review", next: { approved: "b", rejected: { parallel: ["b", "c"], join: "d" } }, on_failure: "b" },
    b: to("d"),
    c: to("b"),
    d: to("end"),
  };
  deepEqual(removed(flow(nodes, { start: "b", labels: { b: "乙" } }), "b"), {
    start: "d",
    nodes: { a: { type: "review", next: { approved: "d", rejected: "c" }, on_failure: "d" }, c: to("d"), d: to("end") },
  });
  deepEqual(nodeOf(removed(flow(nodes), "d"), "b"), { type: "reply" });
});

test("a renamed case keeps its place and its edge, and nothing else is written", () => {
  const { data } = flow({
    a: { type: "condition", cases: { x: { sure: true }, y: {} }, next: { x: "b", default: "c" } },
  });
  const changes = changesBetween(data, withCaseNamed(data, "a", "x", "团购"));
  deepEqual(
    JSON.stringify(changes.map(({ path, value }) => [path.join("."), value])),
    JSON.stringify([
      ["nodes.a.cases", { 团购: { sure: true }, y: {} }],
      ["nodes.a.next", { 团购: "b", default: "c" }],
    ]),
  );
});

test("no card covers another, in any graph", () => {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let count = 1; count < 80; count++) {
    const cards = Array.from({ length: count }, (_, index): Card => {
      const ports = Array.from({ length: below(4) }, (_, port) => {
        return { outcome: `${port}`, label: "", targets: [`n${port ? below(count + 1) : index + 1}`] };
      });
      return { name: `n${index}`, type: "", title: "", subtitle: "", ports };
    });
    const some = Object.fromEntries(Object.entries(laidOut(cards)).filter(() => below(5)));
    for (const places of [laidOut(cards), completed(cards, some)]) {
      for (const [index, one] of cards.entries()) {
        for (const other of cards.slice(0, index)) {
          const [[x, y], [left, top]] = [places[one.name]!, places[other.name]!];
          const apart = Math.abs(x - left) >= WIDTH || y >= top + heightOf(other) || top >= y + heightOf(one);
          deepEqual([count, apart], [count, true]);
        }
      }
    }
  }
});
