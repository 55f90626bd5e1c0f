/** What a draft does to a flow's requests, in the form's words, for a lead who does not read the flow's text. */
import type { DraftChange, FlowView, RequestFields, RequestForms } from "../../../../core/wire";
import { api } from "../../../http";
import { language } from "../../../preferences";
import { named, t } from "../../../text/catalogue";
import { teamName } from "../../../text/names";
import { Badge } from "../../../ui/Badge";
import { Facts } from "../../../ui/Facts";
import { useLoad } from "../../../ui/useLoad";
import { MAIN } from "../../places/sideFlows";
import { s } from "../../text";
import { loadFlow } from "../useFlow";
import { actionName, capitalised, formsIn, shownQuestion, writes } from "./forms";
import { r } from "./text";

function inWords(request: RequestFields | undefined, forms: RequestForms): Record<string, string> {
  if (!request) return {};
  const { title, examples = "", details = [], tool, team, approval = "always", states = [] } = request;
  const unless = approval === "unless";
  const asked = details.map(({ label, ask, kind, max_length, choices, at_least, at_most, sample, pattern }) => {
    const range = (at_least ?? at_most) !== undefined && `${at_least ?? ""}–${at_most ?? ""}`;
    const checks = [kind !== "other" && r.kinds[kind], max_length && `≤ ${max_length}`, range, sample, pattern];
    const parts = [capitalised(label), shownQuestion(ask, title), ...checks, choices?.replaceAll("\n", t.comma)];
    return parts.filter(Boolean).join(" · ");
  });
  return {
    [r.title]: title,
    [r.examples]: examples,
    [r.asksFor]: asked.join("\n"),
    [r.action]: actionName(tool, forms),
    [t.team]: team ? teamName(team) : "",
    [r.approval]: writes(tool, forms) ? r.approvals[approval] : "",
    [r.below]: unless ? String(request.below ?? "") : "",
    [r.tiers]: unless ? (request.tiers ?? []).map((tier) => named(t.tiers, tier)).join(t.comma) : "",
    [r.states]: states.map((state) => forms.order_states[state]).join(t.comma),
    [r.window]: String(request.window_days ?? ""),
  };
}

async function changedRequests({ id, action }: DraftChange) {
  const draft = await loadFlow(id === "flow" ? MAIN : id);
  // A new side flow takes its customers from the main one.
  const { live_version } = action === "added" ? await loadFlow(MAIN) : draft;
  const live = await api.get<FlowView>(`flows/${live_version}`);
  const sides = await Promise.all([formsIn(live.source), formsIn(draft.source)]);
  const names = new Set(sides.flatMap(({ requests }) => requests.map(({ name }) => name)));
  return [...names].flatMap((name) => {
    const [was = {}, now = {}] = sides.map((forms) =>
      inWords(
        forms.requests.find((each) => each.name === name),
        forms,
      ),
    );
    const action: DraftChange["action"] = !was[r.title] ? "added" : !now[r.title] ? "removed" : "changed";
    const labels = Object.keys(now).filter((label) => now[label] !== (was[label] ?? ""));
    return action === "changed" && !labels.length ? [] : [{ name, action, labels, was, now }];
  });
}

export function RequestReview({ change }: { change: DraftChange }) {
  // The text's own difference follows, so nothing is hidden if this fails.
  const { value = [] } = useLoad(() => changedRequests(change), [change.revision, language.value]);
  return (
    <>
      {value.map(({ name, action, labels, was, now }) => (
        <section key={name} class="inset stack request-review">
          <p>
            <Badge>{s.actions[action]}</Badge> <b>{now[r.title] ?? was[r.title]}</b>
          </p>
          {labels.length > 0 && (
            <Facts
              of={labels.map((label) => [
                label,
                <p class="text">
                  {was[label] && <s class="muted">{`${was[label]}\n`}</s>}
                  {now[label] || "—"}
                </p>,
              ])}
            />
          )}
        </section>
      ))}
    </>
  );
}
