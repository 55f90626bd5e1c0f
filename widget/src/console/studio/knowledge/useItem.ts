import { useState } from "preact/hooks";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { toast } from "../../ui/Toasts";
import { changing, refusedAs } from "../draft";
import { s } from "../text";

interface Saving<T> {
  save: (fields: object) => Promise<T>;
  /** The words on the saving button. */
  action: string;
  /** What a colleague has saved meanwhile. The next save replaces it. */
  theirs: T | undefined;
}

/** Saves an entry or a word into the draft. Without `opened`, it is a new one. */
export function useItem<T extends { id: string; revision: string }>(
  list: string,
  opened: T | undefined,
  onSaved: () => void,
): Saving<T> {
  // The server's copy, read again after a refusal. It is missing once somebody has deleted it.
  const [latest, setLatest] = useState(opened);
  const theirs = latest?.revision === opened?.revision ? undefined : latest;

  async function save(fields: object) {
    const path = `${list}/${latest?.id}`;
    try {
      const saved = await changing<T>(
        latest ? api.put(path, { ...fields, revision: latest.revision }) : api.post(list, fields),
      );
      toast(s.savedToDraft);
      return saved;
    } catch (error) {
      if (refusedAs(error, "not_found")) setLatest(undefined);
      if (refusedAs(error, "conflict")) setLatest(await api.get<T>(path));
      throw error;
    } finally {
      onSaved();
    }
  }

  return { save, theirs, action: theirs ? t.saveOverTheirs : opened && !latest ? s.saveAsNew : s.saveToDraft };
}
