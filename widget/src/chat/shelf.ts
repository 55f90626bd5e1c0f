/** Part of `localStorage`, under a prefix. Where the browser refuses storage, it lasts as long as the page. */
export class Shelf {
  constructor(
    readonly prefix: string,
    private readonly memory = new Map<string, string>(),
  ) {}

  within(name: string): Shelf {
    return new Shelf(`${this.prefix}${name}/`, this.memory);
  }

  /** Each user has a shelf apart, and guests another. */
  of(user: string): Shelf {
    return this.within(`user:${encodeURIComponent(user)}`);
  }

  get<Value>(key: string): Value | undefined {
    try {
      const text = this.memory.get(this.prefix + key) ?? localStorage.getItem(this.prefix + key);
      return text === null ? undefined : (JSON.parse(text) as Value);
    } catch {
      return undefined;
    }
  }

  /** `undefined` removes the key. */
  set(key: string, value: unknown): void {
    const name = this.prefix + key;
    this.memory.delete(name);
    try {
      if (value === undefined) localStorage.removeItem(name);
      else localStorage.setItem(name, JSON.stringify(value));
    } catch {
      if (value !== undefined) this.memory.set(name, JSON.stringify(value));
    }
  }

  keys(): string[] {
    const names = [...this.memory.keys()];
    try {
      names.push(...Object.keys(localStorage));
    } catch {
      // Then memory holds all there is.
    }
    return [...new Set(names)]
      .filter((name) => name.startsWith(this.prefix))
      .map((name) => name.slice(this.prefix.length));
  }
}

/** Kept under `session` on a visitor's shelf. */
export interface SavedSession {
  id: string;
  token: string;
}
