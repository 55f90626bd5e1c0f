import { useState } from "preact/hooks";
import type { FlowForm, FlowGraph, FlowIntent, TrialNodeRun, TrialTurn } from "../../../core/wire";
import { api } from "../../http";
import { Button } from "../../ui/Button";
import { Field, Form, typed } from "../../ui/Form";
import { Loaded } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import { Fold } from "../Difference";
import { Faulty, loadFlow, titleOf } from "../flow/useFlow";
import { FlowDrawing } from "../FlowDrawing";
import { studioIcons } from "../icons";
import { FlowSelect } from "../places/FlowSelect";
import { MAIN } from "../places/sideFlows";
import { p } from "../places/text";
import { nodeName, typeName } from "../nodeNames";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { CustomerFields, customerIn } from "./Customer";
import { Outcome } from "./Exchange";
import { Steps } from "./Steps";

function Given({ label, name, rows }: { label: string; name: string; rows: FlowIntent[] }) {
  return (
    <Field label={label}>
      <select name={name}>
        <option value="">{s.fromTheMessage}</option>
        {rows.map((row) => (
          <option key={row.name} value={row.name}>
            {titleOf(row)}
          </option>
        ))}
      </select>
    </Field>
  );
}

function Runner({ flow, graph, form }: { flow: string; graph: FlowGraph; form: FlowForm }) {
  const [node, setNode] = useState(graph.start);
  const [result, setResult] = useState<{ node: string; turn: TrialTurn }>();

  async function run(fields: FormData) {
    const details = Object.keys(form.details).map((name) => [name, typed(fields, `detail.${name}`).trim()] as const);
    const given: TrialNodeRun = {
      flow,
      node,
      text: typed(fields, "text"),
      intent: typed(fields, "intent") || undefined,
      request: typed(fields, "request") || undefined,
      details: Object.fromEntries(details.filter(([, value]) => value)),
      customer: customerIn(fields),
    };
    setResult({ node, turn: await api.post("playgrounds/node", given) });
  }

  return (
    <div class="halves one-node">
      <div class="stack">
        <div class="card">
          <Form
            onSubmit={run}
            buttons={(busy) => (
              <Button submit look="primary" icon={studioIcons.play} busy={busy}>
                {s.run}
              </Button>
            )}
          >
            <Field label={s.node}>
              <select value={node} onChange={(event) => setNode(event.currentTarget.value)}>
                {graph.nodes.map(({ name, type, label }) => (
                  <option key={name} value={name}>
                    {nodeName(name, type, label)} · {typeName(type)}
                  </option>
                ))}
              </select>
            </Field>
            <Field label={s.customerMessage}>
              <input name="text" maxLength={4000} autocomplete="off" />
            </Field>
            <Fold head={s.moreInput}>
              <div class="fields narrow">
                <Given label={s.intent} name="intent" rows={form.intents} />
                <Given label={s.request} name="request" rows={form.requests} />
              </div>
              <CustomerFields />
              <div class="fields narrow">
                {Object.entries(form.details).map(([name, title]) => (
                  <Field key={name} label={titleOf({ name, title })}>
                    <input name={`detail.${name}`} autocomplete="off" />
                  </Field>
                ))}
              </div>
            </Fold>
          </Form>
        </div>
        <div class="stack" role="status">
          {result?.node === node && (
            <>
              {result.turn.replies.length > 0 && (
                <div class="talk card">
                  <Outcome outcome={result.turn} />
                </div>
              )}
              <Steps steps={result.turn.trace} graph={graph} />
            </>
          )}
        </div>
      </div>
      <FlowDrawing graph={graph} selected={node} onSelect={({ name }) => setNode(name)} />
    </div>
  );
}

export function OneNode() {
  const [name, setName] = useState(MAIN);
  const flow = useLoad(async () => ({ name, ...(await loadFlow(name)) }), [name]);
  return (
    <>
      <Toolbar hint={s.oneNodeHint}>
        <FlowSelect label={p.flow} value={name} onChange={setName} />
      </Toolbar>
      <Loaded from={flow}>
        {({ name: loaded, graph, form }) =>
          graph && form ? <Runner key={loaded} flow={loaded} graph={graph} form={form} /> : <Faulty />
        }
      </Loaded>
    </>
  );
}
