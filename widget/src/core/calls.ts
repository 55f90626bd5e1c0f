import { io, type Socket } from "socket.io-client";
import type * as wire from "./wire";

/** The server's codes, and ours: `offline` (not sent) and `timeout` (perhaps received, so resend with the same id). */
export type Ack<Result> = ({ ok: true } & Result) | { ok: false; error: wire.Error };

const ACK_TIMEOUT_MS = 10_000;

export function refusal(code: string, message = code): Ack<never> {
  return { ok: false, error: { code, message } };
}

/** A socket to a namespace of the server at `base`, which may sit under a path. `auth` is asked at every connect. */
export function openSocket(base: URL, namespace: string, auth: () => object): Socket {
  return io(base.origin + namespace, {
    path: new URL("socket.io", base).pathname,
    // Long polling would need sticky sessions.
    transports: ["websocket"],
    forceNew: true,
    reconnectionDelay: 500,
    auth: (give) => give(auth()),
  });
}

export type Caller<Calls extends Record<keyof Calls, [object, object]>> = <Event extends keyof Calls & string>(
  event: Event,
  payload: Calls[Event][0],
) => Promise<Ack<Calls[Event][1]>>;

/** Typed, acknowledged calls, as in `caller<wire.ChatCalls>(socket)`. They never throw and are never buffered. */
export function caller<Calls extends Record<keyof Calls, [object, object]>>(socket: Socket): Caller<Calls> {
  return async (event, payload) => {
    if (!socket.connected) return refusal("offline");
    try {
      return (await socket.timeout(ACK_TIMEOUT_MS).emitWithAck(event as string, payload)) as Ack<object>;
    } catch {
      return refusal("timeout");
    }
  };
}

/** Typed listening, as in `listen<wire.ChatEvents>(socket, { message(m) {} })`. */
export function listen<Events>(
  socket: Socket,
  handlers: { [Event in keyof Events]?: (payload: Events[Event]) => void },
) {
  for (const [event, handler] of Object.entries(handlers)) socket.on(event, handler as (payload: unknown) => void);
}

/** The server's reason for refusing a connection; nothing when the network failed. */
export function connectErrorCode(error: Error): string | undefined {
  return (error as { data?: Partial<wire.Error> }).data?.code;
}

/** `crypto.randomUUID` is missing on plain HTTP pages. */
export function newClientId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
