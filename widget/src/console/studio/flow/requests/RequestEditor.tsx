import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { RequestFields, RequestForms } from "../../../../core/wire";
import { Failure } from "../../../failure";
import { go, href, route } from "../../../route";
import { t } from "../../../text/catalogue";
import { Badge } from "../../../ui/Badge";
import { Button } from "../../../ui/Button";
import { FormDialog } from "../../../ui/Dialog";
import { Field, Form } from "../../../ui/Form";
import { icons } from "../../../ui/icons";
import { Empty } from "../../../ui/States";
import { toast } from "../../../ui/Toasts";
import { s } from "../../text";
import { holdForm, unsavedNow, useUnsaved } from "../unsaved";
import { saveChanges } from "../useFlow";
import { same } from "../useSaving";
import { Details } from "./Details";
import { Fates } from "./Fates";
import { changesTo, formsIn, NEW } from "./forms";
import { Handling } from "./Handling";
import { r } from "./text";

/** The form as it was opened, and as it is now. Only what differs is saved. */
interface Held {
  before?: RequestFields | undefined;
  after: RequestFields;
}

export interface PartProps {
  request: RequestFields;
  forms: RequestForms;
  source: string;
  change: (fields: Partial<RequestFields>) => void;
}

function Part({ number, title, children }: { number: number; title: string; children: ComponentChildren }) {
  return (
    <section class="card stack" aria-label={title}>
      <h2 class="stage">
        <span>{number}</span>
        {title}
      </h2>
      {children}
    </section>
  );
}

/** The labels of the fields that a colleague has changed too. */
function contested({ before, after }: Held, theirs: RequestFields | undefined): string[] {
  const labels: Partial<Record<keyof RequestFields, string>> = {
    title: r.title,
    examples: r.examples,
    details: r.asksFor,
    team: t.team,
    states: r.states,
    window_days: r.window,
    ...{ tool: r.action, arguments: r.action, approval: r.approval, below: r.approval, tiers: r.approval },
  };
  const both = (Object.keys(labels) as (keyof RequestFields)[]).filter(
    (key) => before && theirs && !same(before[key], after[key]) && !same(before[key], theirs[key]),
  );
  return [...new Set(both.map((key) => labels[key]!))];
}

interface Props {
  name: string;
  forms: RequestForms;
  source: string;
  teams: string[];
}

export function RequestEditor({ name, forms, source, teams }: Props) {
  const at = ["requests", name];
  const id = at.join("/");
  const unsaved = useUnsaved().forms[id];
  const [told, setTold] = useState<RequestFields>();
  const [discarding, setDiscarding] = useState(false);
  const saved = forms.requests.find((each) => each.name === name);
  const list = href("flow", "requests");
  if (!saved && !unsaved && name !== NEW)
    return (
      <Empty icon={icons.search} title={r.gone}>
        <a href={list}>{r.back}</a>
      </Empty>
    );

  const blank: RequestFields = {
    title: "",
    examples: "",
    details: forms.details.filter(({ name }) => name === "order"),
  };
  const held = () => (unsavedNow().forms[id]?.values as Held | undefined) ?? { before: saved, after: saved ?? blank };
  const request = held().after;

  function change(fields: Partial<RequestFields>) {
    const { before, after } = held();
    const now = { ...after, ...fields };
    const values: Held = { before, after: now };
    holdForm(id, same(now, before ?? blank) ? undefined : { label: now.title || r.newRequest, at, values });
  }

  function leave() {
    holdForm(id, undefined);
    // The lead may have gone on to another page during the save.
    if (same(route.peek().parts, at)) go(list);
  }

  async function save() {
    const { before, after } = held();
    if (same(before, after)) return toast(s.nothingChanged);
    await saveChanges(async (latest) => {
      const theirs = before && (await formsIn(latest.source)).requests.find((each) => each.name === name);
      const parts = contested({ before, after }, theirs);
      if (parts.length && !same(told, theirs)) {
        setTold(theirs);
        throw new Failure("contested", r.contested(parts.join(t.comma)));
      }
      return changesTo(latest.source, before, after);
    });
    leave();
  }

  const part = { request, forms, source, change };
  return (
    <div class="flow-settings request-form">
      <Form
        onSubmit={save}
        buttons={(busy) => (
          <>
            {unsaved && <Badge tone="warn">{s.notSaved}</Badge>}
            <Button onClick={() => (unsaved ? setDiscarding(true) : leave())}>{unsaved ? r.discard : r.back}</Button>
            <Button submit look="primary" busy={busy}>
              {s.saveToDraft}
            </Button>
          </>
        )}
      >
        <Part number={1} title={r.recognising}>
          <div class="request-halves">
            <div class="stack">
              <Field label={r.title} hint={r.titleHint}>
                <input
                  name="title"
                  required
                  maxLength={60}
                  autocomplete="off"
                  placeholder={r.titleSample}
                  value={request.title}
                  onInput={(event) => change({ title: event.currentTarget.value })}
                />
              </Field>
              <Field label={r.examples} hint={forms.taught.includes(name) ? r.builtInHint : r.examplesHint}>
                <textarea
                  name="examples"
                  rows={8}
                  placeholder={name === NEW ? r.examplesSample : undefined}
                  value={request.examples}
                  onInput={(event) => change({ examples: event.currentTarget.value })}
                />
              </Field>
            </div>
            <Fates {...part} />
          </div>
        </Part>
        <Part number={2} title={r.asking}>
          <Details {...part} />
        </Part>
        <Part number={3} title={r.handling}>
          <Handling {...part} teams={teams} />
        </Part>
      </Form>
      {discarding && (
        <FormDialog
          danger
          title={r.discard}
          action={r.discard}
          onSubmit={() => Promise.resolve(leave())}
          onClose={() => setDiscarding(false)}
        >
          <p class="confirming">{request.title || r.newRequest}</p>
        </FormDialog>
      )}
    </div>
  );
}
