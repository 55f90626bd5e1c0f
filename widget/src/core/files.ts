import { useEffect, useState } from "preact/hooks";
import { type Ack, refusal } from "./calls";
import type * as wire from "./wire";

/** For a file picker. The server judges by the content. */
export const ACCEPT = "image/*,video/*,audio/*,.pdf,.ofd,.doc,.docx,.xls,.xlsx,.ppt,.pptx,.odt,.ods,.odp";

// A large video takes long on a phone, so only a pause in its progress counts.
const STALLED_MS = 60_000;

interface Upload {
  name: string;
  /** Of a refusal's message. */
  language: string;
  /** Staff name the conversation. */
  sessionId?: string;
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

/** Never throws. Not `fetch`, which tells nothing of an upload's progress. */
export function uploadFile(base: URL, token: string, file: Blob, upload: Upload): Promise<Ack<wire.Attachment>> {
  const { name, language, sessionId, signal, onProgress } = upload;
  const query = new URLSearchParams({ name, language, ...(sessionId && { session_id: sessionId }) });
  const request = new XMLHttpRequest();
  const abort = () => request.abort();
  let stall = setTimeout(abort, STALLED_MS);
  request.open("POST", new URL(`api/v1/uploads?${query.toString()}`, base));
  request.setRequestHeader("Authorization", `Bearer ${token}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => {
    clearTimeout(stall);
    stall = setTimeout(abort, STALLED_MS);
    onProgress?.(total ? loaded / total : 0);
  };
  signal?.addEventListener("abort", abort);
  return new Promise((resolve) => {
    request.onloadend = () => {
      clearTimeout(stall);
      resolve(answer(request.status, request.response));
    };
    request.send(file);
  });
}

function answer<Result>(status: number, body: unknown): Ack<Result> {
  if (status === 200 && body) return { ...(body as Result), ok: true };
  const error = (body as { error?: wire.Error } | null)?.error;
  // A proxy refuses with a page of its own, not with our JSON.
  return error ? { ok: false, error } : refusal(status === 413 ? "too_large" : "offline");
}

/** For refusing a file before it is uploaded. */
export function sizeLimit(file: Blob, limits: Omit<wire.FileLimits, "max_attachments">): number {
  return /^image\/(jpeg|png|webp|gif)$/.test(file.type) ? limits.max_upload_bytes : limits.max_file_bytes;
}

export function formatSize(bytes: number): string {
  return bytes < 999_500 ? `${Math.max(1, Math.round(bytes / 1e3))} KB` : `${+(bytes / 1e6).toFixed(1)} MB`;
}

function get(base: URL, token: string, path: string, signal: AbortSignal | null = null): Promise<Response> {
  return fetch(new URL(`api/v1/uploads/${path}`, base), { headers: { Authorization: `Bearer ${token}` }, signal });
}

interface Address {
  url?: string;
  failed?: boolean;
  /** Erased, or past its retention: trying again will not help. */
  gone?: boolean;
}

function useAddress(base: URL, token: string, path: string, read: (response: Response) => Promise<string>) {
  const [state, setState] = useState<Address>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const abort = new AbortController();
    let url = "";
    setState({});
    get(base, token, path, abort.signal)
      .then(async (response) =>
        setState(response.ok ? { url: (url = await read(response)) } : { failed: true, gone: response.status === 404 }),
      )
      .catch(() => abort.signal.aborted || setState({ failed: true }));
    return () => {
      abort.abort();
      URL.revokeObjectURL(url);
    };
  }, [base.href, token, path, attempt]);
  return { ...state, retry: () => setAttempt(attempt + 1) };
}

/** An `<img>` cannot send a token, so the bytes are fetched and given a `blob:` address while the component lives. */
export function useImage(base: URL, token: string, id: string): Address & { retry: () => void } {
  return useAddress(base, token, encodeURIComponent(id), async (response) =>
    URL.createObjectURL(await response.blob()),
  );
}

/** A signed address for a player, which fetches only the parts that it plays. It expires: `retry` gets a new one. */
export function useLink(base: URL, token: string, id: string): Address & { retry: () => void } {
  const read = async (response: Response) => new URL(((await response.json()) as wire.FileLink).url, base).href;
  return useAddress(base, token, `${encodeURIComponent(id)}/link`, read);
}

/** Never throws. The server marks the file as a download, so the page stays. */
export async function download(base: URL, token: string, id: string): Promise<Ack<object>> {
  try {
    const response = await get(base, token, `${encodeURIComponent(id)}/link`);
    const link = answer<wire.FileLink>(response.status, await response.json());
    if (!link.ok) return link;
    const href = new URL(`${link.url}?download=true`, base).href;
    Object.assign(document.createElement("a"), { href, download: "" }).click();
    return link;
  } catch {
    return refusal("offline");
  }
}
