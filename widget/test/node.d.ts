// The little of Node that the tests use. Its full types would also change what `setTimeout` means in src/.
declare module "node:test" {
  export function test(name: string, body: () => void | Promise<void>): void;
  export function beforeEach(body: () => void): void;
  export function afterEach(body: () => void): void;
  export const mock: {
    method<Target>(target: Target, name: keyof Target, body: () => unknown): void;
    reset(): void;
  };
}

declare module "node:assert/strict" {
  export function deepEqual(actual: unknown, expected: unknown): void;
}

declare module "node:timers/promises" {
  export function setImmediate(): Promise<void>;
}
