/** Where a part of the console adds its pages and actions. Call these as the module loads, and import it in main.tsx. */
import type { ComponentType } from "preact";
import type { Conversation, StaffMessage } from "../core/wire";
import type { Desk } from "./desk/desk";
import type { Route } from "./route";

export interface PageEntry {
  /** The first part of the route. */
  name: string;
  title: () => string;
  /** An SVG path on a 24 by 24 grid. */
  icon: string;
  /** The place in the rail, lowest first. */
  order: number;
  /** Hides the page from agents and supervisors. The server still guards its routes. */
  adminOnly?: boolean;
  /** Hides the page from agents. */
  forSupervisors?: boolean;
  /** Not in the rail: something else links to it. */
  unlisted?: boolean;
  /** Runs after signing in, for a page that must ask the server whether it is listed. */
  prepare?: () => Promise<void>;
  /** An agent finds it under More, until they have opened it once or it has a count. */
  onceUsed?: boolean;
  /** Shown on its icon, when above 0. */
  count?: (desk: Desk) => number;
  view: ComponentType<{ route: Route }>;
}

export const pages: PageEntry[] = [];

export function addPage(page: PageEntry): void {
  pages.push(page);
  pages.sort((a, b) => a.order - b.order);
}

export const slots = {
  /** Under each of the bot's messages. */
  botMessage: [] as ComponentType<{ message: StaffMessage }>[],
  /** Under the customer's facts in the details pane. */
  conversation: [] as ComponentType<{ conversation: Conversation }>[],
};
