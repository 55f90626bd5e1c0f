import { signal } from "@preact/signals";
import { caller, connectErrorCode, listen, openSocket } from "../../core/calls";
import type { AgentCalls, AgentEvents } from "../../core/wire";
import { accepted } from "../failure";
import { BASE } from "../http";
import { tokenRefused } from "../session";

const AFTER_DROP_MS = 250;
const AFTER_REFUSAL_MS = 3000;

/** The socket to `/agent`, which comes back by itself for as long as the token is good. */
export class Link {
  readonly state = signal<"connecting" | "online" | "offline">("connecting");
  private readonly socket;
  private readonly ask;
  private retry?: number;

  constructor(token: string) {
    this.socket = openSocket(BASE, "/agent", () => ({ token }));
    this.ask = caller<AgentCalls>(this.socket);
    this.socket.on("connect", () => (this.state.value = "online"));
    this.socket.on("disconnect", () => this.lost(AFTER_DROP_MS));
    this.socket.on("connect_error", (error) => {
      if (connectErrorCode(error) === "bad_token") tokenRefused(token);
      else this.lost(AFTER_REFUSAL_MS);
    });
  }

  listen(handlers: Parameters<typeof listen<AgentEvents>>[1]): void {
    listen<AgentEvents>(this.socket, handlers);
  }

  async call<Event extends keyof AgentCalls>(event: Event, payload: AgentCalls[Event][0]) {
    return accepted<AgentCalls[Event][1]>(await this.ask(event, payload));
  }

  /** Skips the back-off, or replaces a socket that has gone silent. */
  reconnect(): void {
    this.socket.disconnect().connect();
  }

  close(): void {
    this.socket.off().disconnect();
    clearTimeout(this.retry);
  }

  private lost(delayMs: number): void {
    this.state.value = "offline";
    clearTimeout(this.retry);
    // Socket.IO retries a broken network, but not a socket that the server dropped or refused.
    this.retry = setTimeout(() => this.socket.active || this.socket.connect(), delayMs);
  }
}
