import type { TraceStep } from "../../../core/wire";
import { Badge } from "../../ui/Badge";
import { Facts } from "../../ui/Facts";
import { Values } from "../../ui/Values";
import { Fold } from "../Difference";
import { typeName } from "../FlowDrawing";
import { s } from "../text";

/** Each node that ran, with what it read and what it changed. */
export function Steps({ steps }: { steps: TraceStep[] }) {
  return (
    <div class="folds">
      {steps.map(({ node, type, decided, read = {}, changed = {}, ms = 0, tokens }, index) => (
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
              [s.stepTokens, tokens || undefined],
            ]}
          />
          <Values title={s.stepRead} of={read} />
          <Values title={s.stepChanged} of={changed} />
        </Fold>
      ))}
    </div>
  );
}
