import { useState } from "preact/hooks";
import type { TagList } from "../../core/wire";
import { api } from "../http";
import { tagsIn } from "../tickets/values";
import { Button } from "../ui/Button";
import { Field } from "../ui/Form";
import { useLoad } from "../ui/useLoad";
import { w } from "./text";

const OFFERED = 12;

export function Tags({ of }: { of: string[] }) {
  return (
    <>
      {of.map((tag) => (
        <span key={tag} class="ticket-tag">
          {tag}
        </span>
      ))}
    </>
  );
}

/** Offers the tags that `from` lists, so that a team keeps to one spelling. */
export function TagsField({ name, initial, from }: { name: string; initial: string[]; from: string }) {
  const [text, setText] = useState(initial.join(", "));
  const used = useLoad(() => api.get<TagList>(from), []).value?.items ?? [];
  const offered = used.filter((tag) => !tagsIn(text).includes(tag)).slice(0, OFFERED);
  return (
    <>
      <Field label={w.tags} hint={w.tagsHint}>
        <input name={name} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </Field>
      {offered.length > 0 && (
        <div class="ticket-marks" role="group" aria-label={w.usedTags}>
          {offered.map((tag) => (
            <Button key={tag} small onClick={() => setText([...tagsIn(text), tag].join(", "))}>
              {tag}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
