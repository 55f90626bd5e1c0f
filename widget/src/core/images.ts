import { useEffect, useState } from "preact/hooks";
import { type Ack, refusal } from "./calls";
import type * as wire from "./wire";

const UPLOAD_TIMEOUT_MS = 120_000;

const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

/** Never throws. `query` is for staff, who name the conversation. */
export async function uploadImage(base: URL, token: string, file: Blob, query = ""): Promise<Ack<wire.Image>> {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), UPLOAD_TIMEOUT_MS);
  try {
    const request = { method: "POST", headers: bearer(token), body: file, signal: abort.signal };
    const response = await fetch(new URL(`api/v1/uploads${query}`, base), request);
    // A proxy refuses with a page of its own, not with our JSON.
    if (response.status === 413) return refusal("too_large");
    const body: unknown = await response.json();
    return response.ok
      ? { ...(body as wire.Image), ok: true }
      : { ok: false, error: (body as { error: wire.Error }).error };
  } catch {
    return refusal("offline");
  } finally {
    clearTimeout(timer);
  }
}

/** The images among picked, pasted or dropped files. */
export function imagesIn(files: FileList | null | undefined): File[] {
  return Array.from(files ?? []).filter((file) => file.type.startsWith("image/"));
}

/** An `<img>` cannot send a token, so the bytes are fetched and given a `blob:` address while the component lives. */
export function useImage(base: URL, token: string, id: string): { url?: string; failed?: boolean; retry: () => void } {
  const [state, setState] = useState<{ url?: string; failed?: boolean }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const abort = new AbortController();
    let url = "";
    setState({});
    fetch(new URL(`api/v1/uploads/${encodeURIComponent(id)}`, base), { headers: bearer(token), signal: abort.signal })
      .then(async (response) => {
        if (!response.ok) throw new Error(response.statusText);
        url = URL.createObjectURL(await response.blob());
        setState({ url });
      })
      .catch(() => abort.signal.aborted || setState({ failed: true }));
    return () => {
      abort.abort();
      URL.revokeObjectURL(url);
    };
  }, [base.href, token, id, attempt]);
  return { ...state, retry: () => setAttempt(attempt + 1) };
}
