/** Each node type's group in the palette, which gives its colour, and its icon. */
import { icons } from "../../ui/icons";
import { studioIcons } from "../icons";
import type { canvasEn } from "./text/canvas.en";

export type Group = keyof typeof canvasEn.groups;

export const canvasIcons = {
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  onward: "M5 12h14M13 6l6 6-6 6",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  stop: "M6 6h12v12H6z",
  up: "M12 19V5M6 11l6-6 6 6",
};

const LOOKS = new Map<string, [Group, string]>(
  Object.entries({
    "": ["basic", icons.play],
    condition: ["basic", studioIcons.split],
    reply: ["basic", icons.chat],
    ask: ["basic", icons.edit],
    confirm: ["basic", icons.check],
    tool: ["basic", icons.bolt],
    handoff: ["basic", icons.person],
    knowledge: ["answers", icons.book],
    model: ["answers", icons.sparkle],
    reason: ["answers", icons.sparkle],
    app: ["answers", icons.bot],
    suggest: ["answers", icons.grid],
    miss: ["answers", icons.alert],
    bill: ["answers", icons.copy],
    products: ["orders", icons.search],
    coupon: ["orders", icons.ticket],
    order: ["orders", icons.inbox],
    order_state: ["orders", icons.check],
    tracking: ["orders", icons.transfer],
    tell: ["orders", icons.chat],
    remedies: ["orders", icons.refresh],
    chase: ["tickets", icons.clock],
    dispatch: ["tickets", icons.ticket],
    approval: ["tickets", icons.lock],
    review: ["tickets", icons.people],
    follow_up: ["tickets", icons.smile],
  }),
);

export function lookOf(type: string): { group: Group; icon: string } {
  const [group, icon] = LOOKS.get(type) ?? ["other", icons.code];
  return { group, icon };
}
