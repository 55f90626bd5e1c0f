import type { EntryView } from "../../../core/wire";
import { api } from "../../http";
import { EntryChooser } from "../../insight/gaps/dialogs";
import { toast } from "../../ui/Toasts";
import { changing } from "../draft";
import { s } from "../text";
import { titleOf } from "../topics";

interface Props {
  topic: string;
  phrasings: string[];
  onSaved: () => void;
  onClose: () => void;
}

/** Links a topic to the entry that answers it already. */
export function LinkDialog({ topic, phrasings, onSaved, onClose }: Props) {
  async function link(entry: string) {
    const linked = api.post<EntryView>(`entries/${encodeURIComponent(entry)}/topics`, { topic });
    const { question } = await changing(linked).finally(onSaved);
    toast(s.linkedInDraft(question, titleOf(topic)));
  }
  return <EntryChooser title={s.entryAbout(titleOf(topic))} phrasings={phrasings} onChoose={link} onClose={onClose} />;
}
