/** The REST API. Paths are relative to `api/v1/`, and every failure is thrown as a `Failure`. */
import type * as wire from "../core/wire";
import { Failure } from "./failure";
import { token, tokenRefused } from "./session";

const TIMEOUT_MS = 120_000;

/** Where Kefu is mounted, with its trailing slash. */
export const BASE = new URL(".", location.href);

async function refusal(response: Response): Promise<Failure> {
  const body = (await response.json().catch(() => null)) as { error?: wire.Error } | null;
  if (body?.error) return new Failure(body.error.code, body.error.message, body.error.fields, body.error.words);
  // Not Kefu's answer but a proxy's.
  return new Failure(response.status === 413 ? "too_large" : "offline");
}

/** A `Blob` is sent as it is, and any other body as JSON. */
export async function request(method: string, path: string, body?: object): Promise<Response> {
  const bearer = token.peek();
  const headers = new Headers(bearer ? { Authorization: `Bearer ${bearer}` } : {});
  if (body && !(body instanceof Blob)) headers.set("Content-Type", "application/json");
  const response = await fetch(new URL(`api/v1/${path}`, BASE), {
    method,
    headers,
    body: body instanceof Blob ? body : body ? JSON.stringify(body) : null,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Failure("offline");
  });
  if (response.status === 401) tokenRefused(bearer);
  if (!response.ok) throw await refusal(response);
  return response;
}

async function json<T>(method: string, path: string, body?: object): Promise<T> {
  const text = await (await request(method, path, body)).text();
  return (text ? JSON.parse(text) : undefined) as T;
}

export const api = {
  get: <T>(path: string) => json<T>("GET", path),
  post: <T>(path: string, body?: object) => json<T>("POST", path, body),
  put: <T>(path: string, body: object) => json<T>("PUT", path, body),
  patch: <T>(path: string, body: object) => json<T>("PATCH", path, body),
  delete: <T>(path: string) => json<T>("DELETE", path),
};
