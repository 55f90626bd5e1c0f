import type { TraceStep } from "../../../core/wire";
import { named } from "../../text/catalogue";
import { Facts } from "../../ui/Facts";
import { w } from "../text";

interface Asked {
  app: string;
  question: string;
  cited?: string[];
  reused?: boolean;
  failure?: string;
  failure_detail?: string;
}

/** What each Coze or Dify app was asked, and what came of it. */
export function AppAsks({ steps }: { steps: TraceStep[] }) {
  const asks = steps.filter(({ type, read }) => type === "app" && read?.app);
  return (
    <>
      {asks.map(({ read, decided = "" }, index) => {
        const { app, question, cited, reused, failure, failure_detail } = read as unknown as Asked;
        return (
          <section key={index}>
            <h3>{w.askedApp(app)}</h3>
            <Facts
              of={[
                [w.appQuestion, question],
                [w.stepResult, failure ? named(w.appFailures, failure) : named(w.appOutcomes, decided)],
                [w.appCause, failure_detail],
                [w.appCited, cited?.join(" · ")],
              ]}
            />
            {reused && <p class="muted">{w.appReused}</p>}
          </section>
        );
      })}
    </>
  );
}
