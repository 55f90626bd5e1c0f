import type { FlowGraph, TraceStep } from "../../../core/wire";
import { Badge } from "../../ui/Badge";
import { Facts } from "../../ui/Facts";
import { Values } from "../../ui/Values";
import { Fold } from "../Difference";
import { stepFacts, stepName, stepOutcome, typeName } from "../nodeNames";
import { s } from "../text";

/** Each node that ran, with what it read and what it changed. */
export function Steps({ steps, graph }: { steps: TraceStep[]; graph: FlowGraph | undefined }) {
  return (
    <div class="folds">
      {steps.map((step, index) => {
        const { node, type, read = {}, changed = {}, ms = 0, tokens } = step;
        const decided = stepOutcome(step);
        return (
          <Fold
            key={`${index} ${node}`}
            open={steps.length === 1}
            head={
              <>
                <span class="grow">
                  <b>{typeName(type)}</b> <small>{stepName(step, graph)}</small>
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
            <Values title={s.stepRead} of={stepFacts(read)} />
            <Values title={s.stepChanged} of={stepFacts(changed)} />
          </Fold>
        );
      })}
    </div>
  );
}
