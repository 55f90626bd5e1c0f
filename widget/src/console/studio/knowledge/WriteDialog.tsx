import { useEffect, useRef, useState } from "preact/hooks";
import type { EntryList, SuggestionsWritten } from "../../../core/wire";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { More, usePaged } from "../../ui/usePaged";
import { useSettled } from "../../ui/useSettled";
import { draft, reworded } from "../draft";
import { s } from "../text";
import { SearchBox } from "../Toolbar";

// Each entry is one call to the model.
const MOST = 50;
const FEW_PHRASINGS = 5;

export const suggestionsOf = (id: string) => `entries/${encodeURIComponent(id)}/suggestions`;

export const writeFor = (id: string) => api.post<SuggestionsWritten>(suggestionsOf(id)).catch(reworded);

/** Has the model write for the ticked entries, one at a time. After a failure, those that are left stay ticked. */
export function WriteDialog({ onWritten, onClose }: { onWritten: () => void; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const entries = usePaged<EntryList>("entries", { q: useSettled(typed, 200), limit: "200" });
  const [ticked, setTicked] = useState<string[]>([]);
  const [done, setDone] = useState<string[]>([]);
  const closed = useRef(false);
  useEffect(() => () => void (closed.current = true), []);
  const shown = entries.value?.items ?? [];
  const thin = shown.filter(({ id, similar }) => similar.length < FEW_PHRASINGS && !done.includes(id));

  async function write() {
    let count = 0;
    try {
      for (const id of ticked) {
        if (closed.current) break;
        count += (await writeFor(id)).phrasings.length;
        setTicked((last) => last.filter((other) => other !== id));
        setDone((last) => [...last, id]);
      }
    } finally {
      onWritten();
    }
    toast(count ? s.wrote(count) : s.wroteNothingNew);
    onClose();
  }

  if (draft.value?.model === false) {
    return (
      <Dialog title={s.writeSimilar} onClose={onClose}>
        <div class="stack reviewing">
          <p class="notice">{s.refusals.no_model?.()}</p>
        </div>
      </Dialog>
    );
  }

  return (
    <Dialog title={s.writeSimilar} onClose={onClose}>
      <Form
        onSubmit={write}
        buttons={(busy) => (
          <>
            <Button onClick={onClose}>{busy ? s.stop : t.cancel}</Button>
            <Button submit look="primary" busy={busy} disabled={!ticked.length}>
              {(busy ? s.writingFor : s.writeFor)(ticked.length)}
            </Button>
          </>
        )}
      >
        <p class="muted">{s.writeHint(MOST)}</p>
        {/* Enter in the search box would start the calls. */}
        <div
          class="studio-bar"
          onKeyDown={(event) =>
            event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault()
          }
        >
          <SearchBox label={s.searchEntries} onInput={setTyped} />
          <Button small disabled={!thin.length} onClick={() => setTicked(thin.slice(0, MOST).map(({ id }) => id))}>
            {s.tickThin(FEW_PHRASINGS)}
          </Button>
        </div>
        <div class="entry-choices">
          <Loaded from={entries}>
            {({ items }) => (
              <ul>
                {items.map(({ id, question, similar }) => (
                  <li key={id}>
                    <label class="check">
                      <input
                        type="checkbox"
                        checked={ticked.includes(id)}
                        disabled={ticked.length >= MOST && !ticked.includes(id)}
                        onChange={() =>
                          setTicked(ticked.includes(id) ? ticked.filter((one) => one !== id) : [...ticked, id])
                        }
                      />
                      {question}
                    </label>
                    <small class="whole">{done.includes(id) ? s.written : s.similarCount(similar.length)}</small>
                  </li>
                ))}
              </ul>
            )}
          </Loaded>
          <More of={entries} />
        </div>
      </Form>
    </Dialog>
  );
}
