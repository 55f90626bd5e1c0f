/** A turn's steps, and the flow's drawing. Choosing a step in one shows it in the other. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FlowGraph, TraceStep, TurnTrace } from "../../../core/wire";
import { api } from "../../http";
import { FlowDrawing } from "../../studio/FlowDrawing";
import { stepFacts, stepName, stepOutcome, typeName } from "../../studio/nodeNames";
import { Loaded } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import { Values } from "../../ui/Values";
import { number } from "../numbers";
import { w } from "../text";

function Step({ step, name, open, onToggle }: { step: TraceStep; name: string; open: boolean; onToggle: () => void }) {
  const { type, ms = 0, tokens } = step;
  const decided = stepOutcome(step);
  // The candidates have a table of their own.
  const read = { ...step.read, candidates: null };
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (open) item.current?.scrollIntoView({ block: "nearest" });
  }, [open]);
  return (
    <li ref={item}>
      <button aria-expanded={open} onClick={onToggle}>
        <span>
          <b>{typeName(type)}</b> <small>{[name, decided].filter(Boolean).join(" → ")}</small>
        </span>
        <small>
          {[tokens && w.tokenCount(number(tokens)), w.milliseconds(number(ms, 1))].filter(Boolean).join(" · ")}
        </small>
      </button>
      {open && (
        <div class="step-values">
          <Values title={w.stepInput} of={stepFacts(read)} />
          <Values title={w.stepOutput} of={{ [w.stepResult]: decided, ...stepFacts(step.changed ?? {}) }} />
        </div>
      )}
    </li>
  );
}

/** A paused ticket finishes on the version that it began with, so one turn may walk several. */
export const versionsOf = ({ runs, flow_version }: TurnTrace) =>
  runs.length ? [...new Set(runs.map((run) => run.flow_version))] : [flow_version];

/** `children` stand above the steps. */
export function Path({ trace, children }: { trace: TurnTrace; children: ComponentChildren }) {
  const { steps, runs } = trace;
  const versions = versionsOf(trace);
  const graphs = useLoad(
    () => Promise.all(versions.map((version) => api.get<FlowGraph>(`flows/${encodeURIComponent(version)}/graph`))),
    [versions.join()],
  );
  const versionOf = (step: TraceStep) =>
    runs.find((run) => run.ticket_id === step.ticket_id)?.flow_version ?? trace.flow_version;
  const placeOf = (step: TraceStep) => versions.indexOf(versionOf(step));
  const [opened, setOpened] = useState(-1);
  const ranFlow = steps.some(({ ticket_id }) => ticket_id);
  return (
    <div class="why-path">
      <div class="stack">
        {children}
        {steps.length > 0 && (
          <section>
            <h3>{w.steps}</h3>
            <ol class="why-steps">
              {steps.map((step, index) => (
                <Step
                  key={index}
                  step={step}
                  name={stepName(step, graphs.value?.[placeOf(step)])}
                  open={index === opened}
                  onToggle={() => setOpened(index === opened ? -1 : index)}
                />
              ))}
            </ol>
          </section>
        )}
      </div>
      {ranFlow && (
        <div class="stack">
          <Loaded from={graphs}>
            {(drawn) =>
              drawn.map((graph, at) => {
                const path = steps.map((step) => (placeOf(step) === at ? step.node : undefined));
                return (
                  <section key={at}>
                    <h3>
                      {w.path} <small>{versions[at]}</small>
                    </h3>
                    <FlowDrawing
                      graph={graph}
                      steps={steps.filter((step) => placeOf(step) === at)}
                      selected={path[opened]}
                      onSelect={({ name }) => setOpened(path.indexOf(name))}
                    />
                  </section>
                );
              })
            }
          </Loaded>
        </div>
      )}
    </div>
  );
}
