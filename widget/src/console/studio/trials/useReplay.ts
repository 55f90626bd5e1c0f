import { useEffect, useRef, useState } from "preact/hooks";
import type { ReplayPage, ReplayRequest, ReplayResult } from "../../../core/wire";
import { api } from "../../http";
import { refreshDraft } from "../draft";

const PAGE = 20;

export type Replayed = ReplayResult & Pick<ReplayRequest, "of">;

interface Progress {
  state: "running" | "stopped" | "finished";
  results: Replayed[];
  /** The drafts that the results speak of. */
  revisions: string[];
}

export interface Replay {
  progress: Progress | undefined;
  /** Every case, and then so many of the latest conversations. */
  run: (conversations: number, withModel: boolean) => Promise<void>;
  stop: () => void;
  accept: (result: Replayed) => Promise<void>;
}

export function useReplay(): Replay {
  const [progress, setProgress] = useState<Progress>();
  const wanted = useRef(false);
  const stop = () => void (wanted.current = false);
  useEffect(() => stop, []);
  const update = (change: (last: Progress) => Partial<Progress>) =>
    setProgress((last) => last && { ...last, ...change(last) });

  async function play(of: ReplayRequest["of"], most: number, with_model: boolean) {
    let cursor: string | undefined;
    for (let done = 0; done < most && wanted.current;) {
      const request: ReplayRequest = { of, cursor, with_model, limit: Math.min(PAGE, most - done) };
      const page = await api.post<ReplayPage>("replays", request);
      update(({ results, revisions }) => ({
        results: [...results, ...page.items.map((item) => ({ ...item, of }))],
        revisions: [...new Set([...revisions, page.draft_revision])],
      }));
      done += page.items.length;
      if (!(cursor = page.next)) return;
    }
  }

  async function run(conversations: number, withModel: boolean) {
    wanted.current = true;
    setProgress({ state: "running", results: [], revisions: [] });
    let state: Progress["state"] = "stopped";
    try {
      await play("cases", Infinity, withModel);
      await play("conversations", conversations, withModel);
      await refreshDraft();
      if (wanted.current) state = "finished";
    } finally {
      update(() => ({ state }));
    }
  }

  async function accept(result: Replayed) {
    await api.post(`cases/${result.id}/accept`);
    const accepted = {
      ...result,
      failed: false,
      steps: result.steps.map((step) => ({ ...step, expected: undefined })),
    };
    update(({ results }) => ({ results: results.map((other) => (other === result ? accepted : other)) }));
  }

  return { progress, run, stop, accept };
}
