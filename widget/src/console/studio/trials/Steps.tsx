import type { TrialTraceStep } from "../../../shared/wire";
import { Badge } from "../../ui/Badge";
import { Facts } from "../../ui/Facts";
import { Fold } from "../Difference";
import { typeName } from "../FlowDrawing";
import { s } from "../text";

function Values({ title, of }: { title: string; of: Record<string, unknown> }) {
  const values = Object.entries(of);
  if (!values.length) return null;
  return (
    <div>
      <small>{title}</small>
      <Facts of={values.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)])} />
    </div>
  );
}

/** Each node that ran, with what it read and what it changed. */
export function Steps({ steps }: { steps: TrialTraceStep[] }) {
  return (
    <div class="folds">
      {steps.map(({ node, type, decided, read, changed, ms }, index) => (
        <Fold
          key={`${index} ${node}`}
          open={steps.length === 1}
          head={
            <>
              <span class="grow">
                <b>{typeName(type)}</b> <small>{node}</small>
              </span>
              {decided && <Badge>{decided}</Badge>}
            </>
          }
        >
          <Facts
            of={[
              [s.stepOutcome, decided],
              [s.stepTime, `${ms.toFixed(1)} ms`],
            ]}
          />
          <Values title={s.stepRead} of={read} />
          <Values title={s.stepChanged} of={changed} />
        </Fold>
      ))}
    </div>
  );
}
