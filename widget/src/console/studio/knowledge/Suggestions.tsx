/** Phrasings that wait to be read: customers' own, and the language model's. */
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EntrySuggestions, EntryView, SuggestedPhrasing, SuggestionList } from "../../../core/wire";
import { api } from "../../http";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { More, usePaged } from "../../ui/usePaged";
import { changing } from "../draft";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { suggestionsOf, WriteDialog } from "./WriteDialog";

type Verdict = "accept" | "dismiss";

function Origin({ picked, picked_others }: SuggestedPhrasing) {
  if (!picked) return <small>{s.byModel}</small>;
  return (
    <small>{[s.pickedBy(picked), picked_others && s.pickedOthers(picked_others)].filter(Boolean).join(" · ")}</small>
  );
}

/** A row that has been decided stays where it is, so that the next click lands on what was read. */
function Card({ item }: { item: EntrySuggestions }) {
  const heading = useId();
  const [verdicts, setVerdicts] = useState(new Map<string, Verdict>());
  const open = item.phrasings.map(({ text }) => text).filter((text) => !verdicts.has(text));

  const card = useRef<HTMLElement>(null);
  // The button that was pressed is gone, and the keyboard goes on from here.
  useLayoutEffect(() => {
    if (!verdicts.size || (document.activeElement !== document.body && !document.activeElement?.matches(":disabled")))
      return;
    (card.current?.querySelector<HTMLElement>("li button") ?? card.current)?.focus({ preventScroll: true });
  }, [verdicts]);

  async function decide(verdict: Verdict, texts: string[]) {
    await changing(api.patch(suggestionsOf(item.entry_id), { [verdict]: texts }));
    setVerdicts((last) => new Map([...last, ...texts.map((text) => [text, verdict] as const)]));
  }

  return (
    <article class="card lesson" aria-labelledby={heading} tabIndex={-1} ref={card}>
      <header>
        <h2 id={heading}>{item.question}</h2>
        <p class="muted clamped">{item.answer}</p>
      </header>
      <ul class="rows">
        {item.phrasings.map((phrasing) => {
          const { text } = phrasing;
          const verdict = verdicts.get(text);
          return (
            <li key={text}>
              <div>
                {text} <Origin {...phrasing} />
              </div>
              {verdict ? (
                <Badge tone={verdict === "accept" ? "good" : "neutral"}>{s.reviewed[verdict]}</Badge>
              ) : (
                (["dismiss", "accept"] as const).map((one) => (
                  <Button
                    key={one}
                    small
                    look={one === "accept" ? "plain" : "quiet"}
                    label={`${s.review[one]} ${text}`}
                    onClick={() => decide(one, [text])}
                  >
                    {s.review[one]}
                  </Button>
                ))
              )}
            </li>
          );
        })}
      </ul>
      {item.phrasings.length > 1 && (
        <footer class="buttons">
          {(["dismiss", "accept"] as const).map((one) => (
            <Button key={one} small disabled={!open.length} onClick={() => decide(one, open)}>
              {s.reviewRest[one]}
            </Button>
          ))}
        </footer>
      )}
    </article>
  );
}

export function Suggestions() {
  const suggestions = usePaged<SuggestionList>("suggestions", { limit: "200" });
  const [writing, setWriting] = useState(false);
  return (
    <>
      <Toolbar hint={s.suggestionsHint}>
        <Button look="primary" icon={icons.bolt} onClick={() => setWriting(true)}>
          {s.writeSimilar}
        </Button>
      </Toolbar>
      <Loaded from={suggestions}>
        {({ items }) =>
          items.length ? (
            <div class="stack">
              {items.map((item) => (
                <Card key={item.entry_id} item={item} />
              ))}
              <More of={suggestions} />
            </div>
          ) : (
            <Empty icon={icons.check} title={s.noSuggestions} hint={s.noSuggestionsHint} />
          )
        }
      </Loaded>
      {writing && <WriteDialog onWritten={suggestions.reload} onClose={() => setWriting(false)} />}
    </>
  );
}

export function ReviewDialog({ entry, onClose }: { entry: EntryView; onClose: () => void }) {
  const suggestions = usePaged<SuggestionList>("suggestions", { entry_id: entry.id });
  return (
    <Dialog title={s.knowledgeTabs.suggestions} onClose={onClose}>
      <div class="stack reviewing">
        <Loaded from={suggestions}>
          {({ items: [item] }) => (item ? <Card item={item} /> : <p class="muted">{s.wroteNothingNew}</p>)}
        </Loaded>
      </div>
    </Dialog>
  );
}
