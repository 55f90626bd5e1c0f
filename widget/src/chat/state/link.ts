import type { Socket } from "socket.io-client";
import { type Caller, caller, connectErrorCode, listen, openSocket } from "../../core/calls";
import type * as wire from "../../core/wire";
import type { Host, Visitor } from "../host";
import type { SavedSession, Shelf } from "../shelf";

export type LinkState = "connecting" | "online" | "offline" | "busy";

const LONGEST_WAIT_MS = 30_000;

interface Follower {
  on: { [Event in keyof wire.ChatEvents]: (payload: wire.ChatEvents[Event]) => void };
  /** Which messages to replay, and which have been read. */
  resume(sessionId: string | undefined): Pick<wire.ChatAuth, "after" | "tail" | "read">;
  changed(): void;
}

/** One visitor's socket. It keeps the token, and gets back online whatever refused or dropped it. */
export class Link {
  state: LinkState = "connecting";
  session?: wire.Session;
  readonly call: Caller<wire.ChatCalls>;
  private readonly socket: Socket;
  private offered: Pick<wire.ChatAuth, "token" | "identity"> = {};
  private refused: Pick<wire.ChatAuth, "token" | "identity"> = {};
  private refusals = 0;
  private timer?: number;

  constructor(
    private readonly host: Host,
    private readonly visitor: Visitor,
    private readonly shelf: Shelf,
    private readonly follower: Follower,
  ) {
    this.socket = openSocket(host.base, "/chat", () => this.auth());
    this.call = caller<wire.ChatCalls>(this.socket);
    listen<wire.ChatEvents>(this.socket, { ...follower.on, session: (session) => this.begin(session) });
    this.socket.on("connect_error", (error) => this.recover(connectErrorCode(error)));
    this.socket.on("disconnect", (reason) => reason === "io client disconnect" || this.recover());
    addEventListener("online", this.reconnect);
    addEventListener("offline", this.doubt);
  }

  /** Another tab has ended this session, or begun another in its place. */
  get superseded(): boolean {
    return !!this.session && this.shelf.get<SavedSession>("session")?.id !== this.session.session_id;
  }

  /** The page has given a fresh identity since the last was refused. */
  get canIdentify(): boolean {
    return this.state === "online" && !this.offered.identity && !!this.identity;
  }

  readonly reconnect = () => {
    clearTimeout(this.timer);
    if (this.state === "online") this.enter("connecting");
    this.socket.disconnect().connect();
  };

  close(): void {
    clearTimeout(this.timer);
    removeEventListener("online", this.reconnect);
    removeEventListener("offline", this.doubt);
    this.socket.off().disconnect();
  }

  /** A socket takes most of a minute to notice that the network has gone. */
  private readonly doubt = () => {
    this.enter("offline");
    this.reconnect();
  };

  private get saved(): SavedSession | undefined {
    const saved = this.shelf.get<SavedSession>("session");
    return saved?.token === this.refused.token ? undefined : saved;
  }

  private get identity(): string | undefined {
    return this.visitor.jwt === this.refused.identity ? undefined : this.visitor.jwt;
  }

  private auth(): wire.ChatAuth {
    this.offered = { token: this.saved?.token, identity: this.identity };
    return { ...this.offered, ...this.follower.resume(this.saved?.id), locale: this.host.look.language };
  }

  private begin(session: wire.Session): void {
    const saved = this.saved;
    // Tabs that start together are each given a session. All take the one that was saved first.
    if (saved && saved.token !== this.offered.token && saved.id !== session.session_id) return this.reconnect();
    if (saved?.id !== session.session_id) this.shelf.set("seen", undefined);
    this.shelf.set("session", { id: session.session_id, token: session.token } satisfies SavedSession);
    this.session = session;
    this.refusals = 0;
    this.state = "online";
    this.follower.on.session(session);
  }

  private recover(code?: string): void {
    const { token, identity } = this.offered;
    if (code === "bad_identity" && identity) {
      // An identity expires in a tab left open. The token that it earned carries on.
      this.refused.identity = identity;
      this.host.emit("error", { code, message: "The identity has expired or is wrongly signed." });
    } else if ((code === "bad_token" || code === "wrong_identity") && token) {
      this.refused.token = token;
    } else {
      this.enter(code ? "busy" : "offline");
      // Socket.IO retries only when the network failed, not when the server said no.
      if (!this.socket.active)
        this.retryIn(Math.min(1000 * 2 ** this.refusals++, LONGEST_WAIT_MS) * (0.5 + Math.random()));
      return;
    }
    if (this.visitor.user && !this.identity && !this.saved) this.host.become({ user: "" });
    else this.retryIn(0);
  }

  private retryIn(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.reconnect, delay);
  }

  private enter(state: LinkState): void {
    this.state = state;
    this.follower.changed();
  }
}
