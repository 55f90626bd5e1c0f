// What a page gives the widget: storage, window events, a clock and WebSocket. Import it before the widget's own code.
import { afterEach, beforeEach, mock } from "node:test";
import { setImmediate } from "node:timers/promises";

/** As in a browser, the items are the object's own keys. */
class Storage {
  getItem(key: string): unknown {
    return Reflect.get(this, key) ?? null;
  }
  setItem(key: string, value: string): void {
    Reflect.set(this, key, value);
  }
  removeItem(key: string): void {
    Reflect.deleteProperty(this, key);
  }
}

/** The far end of a WebSocket. A test plays the server, in Socket.IO's own frames. */
export class Wire {
  static all: Wire[] = [];
  readonly sent: string[] = [];
  closed = false;
  onopen?: () => void;
  onclose?: () => void;
  onmessage?: (event: { data: string }) => void;

  constructor() {
    Wire.all.push(this);
  }

  send(frame: string): void {
    this.sent.push(frame);
  }

  close(): void {
    this.closed = true;
  }

  async give(data: string): Promise<void> {
    this.onmessage?.({ data });
    await pass();
  }

  async drop(): Promise<void> {
    this.onclose?.();
    await pass();
  }
}

// A clock of our own: in Node 20's, clearing a timer that has fired loses another.
let now = Date.now();
let lastTimer = 0;
const timers = new Map<number, { at: number; run: () => void }>();

function schedule(run: () => void, ms = 0): number {
  timers.set(++lastTimer, { at: now + ms, run });
  return lastTimer;
}

/** Moves the clock, and lets whatever is then due happen. */
export async function pass(ms = 0): Promise<void> {
  await setImmediate();
  now += ms;
  for (const [id, { at, run }] of timers) if (at <= now && timers.delete(id)) run();
  await setImmediate();
}

const page = new EventTarget();
Object.assign(globalThis, {
  WebSocket: Wire,
  setTimeout: schedule,
  clearTimeout: (id: number) => timers.delete(id),
  addEventListener: page.addEventListener.bind(page),
  removeEventListener: page.removeEventListener.bind(page),
  dispatchEvent: page.dispatchEvent.bind(page),
});

beforeEach(() => {
  Wire.all = [];
  Object.defineProperty(globalThis, "localStorage", { value: new Storage(), configurable: true });
  timers.clear();
  mock.method(Date, "now", () => now);
  // No jitter.
  mock.method(Math, "random", () => 0.5);
});
afterEach(() => mock.reset());
