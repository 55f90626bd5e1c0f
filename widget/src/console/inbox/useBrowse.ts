import { useState } from "preact/hooks";
import type { Browse, ConversationPage } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { useLoad } from "../ui/useLoad";

/** Conversations that no event keeps fresh. Each sync reads the first page again, until more have been asked for. */
export function useBrowse(filter: Pick<Browse, "status" | "query">) {
  const desk = useDesk();
  const first = useLoad(() => desk.link.call("browse", filter), [desk.epoch.value]);
  const [longer, setLonger] = useState<ConversationPage>();
  const page = longer ?? first.value;

  async function loadMore() {
    const held = page?.conversations ?? [];
    const next = await desk.link.call("browse", { ...filter, before: held.at(-1)?.updated_at });
    const rows = new Map([...held, ...next.conversations].map((row) => [row.session_id, row]));
    setLonger({ conversations: [...rows.values()], more: next.more, matches: { ...page?.matches, ...next.matches } });
  }

  return { value: page, error: page ? undefined : first.error, reload: first.reload, loadMore };
}
