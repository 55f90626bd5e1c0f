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

/** `children` stand above the steps. */
export function Path({ trace: { steps, flow_version }, children }: { trace: TurnTrace; children: ComponentChildren }) {
  const graph = useLoad(() => api.get<FlowGraph>(`flows/${encodeURIComponent(flow_version)}/graph`), [flow_version]);
  const [opened, setOpened] = useState(-1);
  const path = steps.map(({ node }) => node);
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
                  name={stepName(step, graph.value)}
                  open={index === opened}
                  onToggle={() => setOpened(index === opened ? -1 : index)}
                />
              ))}
            </ol>
          </section>
        )}
      </div>
      {ranFlow && (
        <section>
          <h3>{w.path}</h3>
          <Loaded from={graph}>
            {(value) => (
              <FlowDrawing
                graph={value}
                steps={steps}
                selected={path[opened]}
                onSelect={({ name }) => setOpened(path.indexOf(name))}
              />
            )}
          </Loaded>
        </section>
      )}
    </div>
  );
}
