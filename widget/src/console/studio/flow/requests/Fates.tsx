import type { ExampleFate, ExampleFates } from "../../../../core/wire";
import { explain } from "../../../failure";
import { language } from "../../../preferences";
import { useLoad } from "../../../ui/useLoad";
import { useSettled } from "../../../ui/useSettled";
import { ask } from "./forms";
import type { PartProps } from "./RequestEditor";
import { r } from "./text";

const ENOUGH = 5;

const toneOf = ({ now, taken }: ExampleFate) =>
  !taken ? "bad" : ["request", "entry", "person", "goods"].includes(now) ? "warn" : "good";

/** What each example would take messages from. */
export function Fates({ request: { name, examples = "" }, forms, source }: PartProps) {
  const settled = useSettled(examples, 400);
  // Asked even with no examples, so that the draft is ready by the time that there are some.
  const { value, error } = useLoad(
    async () => ({ ...(await ask<ExampleFates>("/examples", source, { request: name, examples: settled })), settled }),
    [settled, language.value],
  );
  const { items = [], count = 0 } = value ?? {};
  const waiting = !!examples && error === undefined && value?.settled !== examples;
  return (
    <section class="inset fates" aria-label={r.fates} aria-busy={waiting}>
      <b>
        {r.fates} {waiting && <span class="spinner" />}
      </b>
      <p class="muted" role="status">
        {error !== undefined ? explain(error) : count ? r.counted(count) : r.fatesIdle}{" "}
        {count > 0 && count < ENOUGH && !forms.taught.includes(name ?? "") && r.addMore}
        {count > items.length && r.untried(count - items.length)}
      </p>
      <ul>
        {items.map((fate, index) => (
          <li key={index}>
            <span>{fate.text}</span>
            <small class={`fate ${toneOf(fate)}`}>{(fate.taken ? r.taken : r.kept)[fate.now](fate.rival ?? "")}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
