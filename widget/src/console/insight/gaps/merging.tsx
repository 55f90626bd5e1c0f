/** Merging a gap into another, and taking it out again. */
import { useState } from "preact/hooks";
import type { Gap, Gaps } from "../../../core/wire";
import { api } from "../../http";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { More, usePaged } from "../../ui/usePaged";
import { useSettled } from "../../ui/useSettled";
import { number } from "../numbers";
import { w } from "../text";
import { TYPING_MS } from "./dialogs";

const title = (gap: Gap) => gap.phrasings[0]?.text ?? "";

interface DialogProps {
  gap: Gap;
  days: string;
  onMerged: () => void;
  onClose: () => void;
}

export function MergeDialog({ gap, days, onMerged, onClose }: DialogProps) {
  const [words, setWords] = useState("");
  const found = usePaged<Gaps>("gaps", { q: useSettled(words, TYPING_MS), days, limit: "20" });
  const others = found.value?.items.filter(({ id }) => id !== gap.id) ?? [];

  async function mergeInto(other: Gap) {
    await api.post(`gaps/${gap.id}/merge`, { into: other.id });
    toast(w.mergedInto(title(other)));
    onClose();
    onMerged();
  }

  return (
    <Dialog title={w.mergeTitle} onClose={onClose}>
      <div class="stack">
        <p class="muted">{w.mergeHint(title(gap))}</p>
        <Field label={w.findGap}>
          <input type="search" maxLength={200} onInput={(event) => setWords(event.currentTarget.value)} />
        </Field>
        <div class="entry-choices">
          <Loaded from={found}>
            {() =>
              others.length ? (
                <ul>
                  {others.map((other) => (
                    <li key={other.id}>
                      <div>
                        <b class="clamped">{title(other)}</b>
                        <p class="muted">{`${number(other.count)} ${w.timesAsked(other.count)}`}</p>
                      </div>
                      <Button small label={w.mergeIntoNamed(title(other))} onClick={() => mergeInto(other)}>
                        {w.mergeHere}
                      </Button>
                    </li>
                  ))}
                </ul>
              ) : (
                <Empty icon={icons.search} title={w.noOtherGap} />
              )
            }
          </Loaded>
          <More of={found} />
        </div>
      </div>
    </Dialog>
  );
}

export function Merged({ gap: { merged }, onChange }: { gap: Gap; onChange: () => void }) {
  return merged.length ? (
    <div class="merged-gaps">
      <h3>{w.mergedWith}</h3>
      <ul class="phrasings">
        {merged.map(({ id, text }) => (
          <li key={id}>
            <span class="clamped">{text}</span>
            <Button
              small
              look="quiet"
              label={w.separateNamed(text)}
              onClick={() => api.delete(`gaps/${id}/merge`).then(onChange)}
            >
              {w.separate}
            </Button>
          </li>
        ))}
      </ul>
    </div>
  ) : null;
}
