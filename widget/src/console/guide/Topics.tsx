import { useState } from "preact/hooks";
import type { CommonTopics } from "../../core/wire";
import { api } from "../http";
import { EntryDialog } from "../studio/knowledge/EntryDialog";
import { LinkDialog } from "../studio/knowledge/LinkDialog";
import { s } from "../studio/text";
import { examplesOf, titleOf, topicOf, useTopics } from "../studio/topics";
import { named, t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/States";
import { toastFailure } from "../ui/Toasts";
import { useKeptFocus } from "../ui/useKeptFocus";
import { useLoad } from "../ui/useLoad";
import type { StepProps } from "./step";
import { g } from "./text";

function askedAs(id: string): string[] {
  const topic = topicOf(id);
  return topic ? examplesOf(topic).slice(0, 2) : [];
}

/** What shops like this one are asked, and the draft has no entry for. */
export function Topics({ guide, reload, change }: StepProps) {
  const { trades = [], not_needed = [] } = guide;
  const library = useTopics();
  const common = useLoad(() => api.get<CommonTopics>("guide/topics"), []);
  const [writing, setWriting] = useState<string>();
  const [linking, setLinking] = useState<string>();
  const focus = useKeptFocus(`${not_needed.length} ${common.value?.items.filter((item) => item.covered).length}`);

  function saved() {
    common.reload();
    reload();
  }

  const toggled = (trade: string) =>
    trades.includes(trade) ? trades.filter((other) => other !== trade) : [...trades, trade];

  function list({ items, trades: every }: CommonTopics) {
    const ours = items.filter((item) => !item.trades.length || item.trades.some((trade) => trades.includes(trade)));
    const covered = ours.filter((item) => item.covered).map(({ id }) => id);
    const uncovered = ours.filter((item) => !item.covered).map(({ id }) => id);
    const lacking = uncovered.filter((id) => !not_needed.includes(id));
    return (
      <>
        <fieldset>
          <legend>{g.whatYouSell}</legend>
          {every.map((trade) => (
            <label key={trade} class="check">
              <input
                type="checkbox"
                defaultChecked={trades.includes(trade)}
                onChange={() => void change({ trades: toggled(trade) }).catch(toastFailure)}
              />
              {named(g.trades, trade)}
            </label>
          ))}
        </fieldset>
        <p class={lacking.length ? "notice" : "notice good"} role="status">
          {g.coverage(covered.length, lacking.length)}
        </p>
        <div class="guide-topics" {...focus}>
          {lacking.map((id) => (
            <article key={id} tabIndex={-1} aria-label={titleOf(id)}>
              <div>
                <b>{titleOf(id)}</b> <small>{askedAs(id).join(" / ")}</small>
              </div>
              <Button small look="quiet" onClick={() => change({ not_needed: [...not_needed, id] })}>
                {g.notNeeded}
              </Button>
              <Button small look="quiet" onClick={() => setLinking(id)}>
                {s.linkAnEntry}
              </Button>
              <Button small onClick={() => setWriting(id)}>
                {s.writeTheEntry}
              </Button>
            </article>
          ))}
        </div>
        {covered.length > 0 && <small>{g.covered(covered.map(titleOf).join(t.comma))}</small>}
        {uncovered.length > lacking.length && (
          <div class="studio-row">
            <Button small look="quiet" onClick={() => change({ not_needed: [] })}>
              {g.showHidden(uncovered.length - lacking.length)}
            </Button>
          </div>
        )}
      </>
    );
  }

  return (
    <>
      <Loaded from={library.value ? common : { ...library, value: undefined }}>{list}</Loaded>
      {writing && (
        <EntryDialog
          start={{ question: titleOf(writing), topics: [writing] }}
          categories={[]}
          onSaved={saved}
          onClose={() => setWriting(undefined)}
        />
      )}
      {linking && (
        <LinkDialog
          topic={linking}
          phrasings={askedAs(linking)}
          onSaved={saved}
          onClose={() => setLinking(undefined)}
        />
      )}
    </>
  );
}
