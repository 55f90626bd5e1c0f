import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSendKey } from "../../../core/enter";
import type { FlowGraph, TrialMove, TrialTurn } from "../../../core/wire";
import { api } from "../../http";
import { go, href, type Route } from "../../route";
import { named, t } from "../../text/catalogue";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { icons } from "../../ui/icons";
import { Segments } from "../../ui/Segments";
import { Empty, Loaded } from "../../ui/States";
import { toastFailure } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { FlowDrawing } from "../FlowDrawing";
import { studioIcons } from "../icons";
import { ruleName } from "../places/rules";
import { p } from "../places/text";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { CustomerFields, customerIn } from "./Customer";
import { eventName, Move, Outcome } from "./Exchange";
import { make, playAs, rehearsal, startOver } from "./rehearsal";
import { SaveCase } from "./SaveCase";
import { Steps } from "./Steps";

export const AWAITED: Record<TrialTurn["awaits"][number], TrialMove[]> = {
  decision: [{ decide: "approve" }, { decide: "reject" }, { decide: "escalate" }],
  write: [{ write: "ok" }, { write: "failed" }],
  release: [{ release: "released" }],
};

function Why({ turn }: { turn: TrialTurn }) {
  const graph = useLoad(() => api.get<FlowGraph>(`flows/${turn.flow_version}/graph`), [turn.flow_version]);
  const path = turn.trace.map(({ node }) => node);
  const inFlow = graph.value?.nodes.some(({ name }) => path.includes(name));
  return (
    <>
      {inFlow !== false && <Loaded from={graph}>{(flow) => <FlowDrawing graph={flow} steps={turn.trace} />}</Loaded>}
      {turn.trace.length ? <Steps steps={turn.trace} graph={graph.value} /> : <p class="muted">{s.noSteps}</p>}
    </>
  );
}

export function Composer({ closed, play = make }: { closed: boolean; play?: typeof make }) {
  const [text, setText] = useState("");
  function send(event: Event) {
    event.preventDefault();
    if (!text.trim() || closed || rehearsal.peek().pending) return;
    setText("");
    play({ say: [text.trim()] }).catch((error: unknown) => {
      setText((since) => since || text);
      toastFailure(error);
    });
  }
  return (
    <form class="playground-composer" onSubmit={send}>
      <textarea
        rows={1}
        maxLength={4000}
        aria-label={s.sayAsCustomer}
        placeholder={closed ? s.personHasIt : s.sayAsCustomer}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => isSendKey(event) && send(event)}
      />
      <Button submit look="primary" disabled={closed}>
        {t.send}
      </Button>
    </form>
  );
}

export function Playground({ route }: { route: Route }) {
  const { id, target, customer, played, pending } = rehearsal.value;
  const [examined, setExamined] = useState<TrialTurn>();
  const [choosing, setChoosing] = useState(false);
  const log = useRef<HTMLDivElement>(null);
  const last = played.at(-1)?.turn;
  const shown = examined ?? last;
  const awaits = last?.awaits ?? [];
  const withPerson = awaits.includes("release");
  const events: TrialMove[] = [
    ...awaits.flatMap((awaited) => AWAITED[awaited]),
    ...(withPerson ? [] : [{ button: true }]),
    ...(last ? [{ wait_hours: 25 }] : []),
  ];

  useLayoutEffect(() => {
    setExamined(undefined);
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [played, pending]);

  const given = route.query.get("say");
  useEffect(() => {
    if (!given) return;
    go(href("publish", "playground"), { replace: true });
    startOver({ target: "draft" });
    make({ say: [given] }).catch(toastFailure);
  }, [given]);

  return (
    <>
      <Toolbar>
        <Segments label={s.talkTo} options={s.targets} value={target} onChange={(to) => startOver({ target: to })} />
        <Button icon={icons.person} title={s.playAs} onClick={() => setChoosing(true)}>
          {[
            customer.id ?? s.guest,
            customer.tier && customer.tier !== "standard" && named(t.tiers, customer.tier),
            customer.channel && customer.channel !== "web" ? ruleName(customer.channel) : customer.page?.slice(0, 40),
          ]
            .filter(Boolean)
            .join(" · ")}
        </Button>
        <div class="buttons">
          {id && <SaveCase from={{ playground_id: id }} name={played.find(({ move }) => move.say)?.move.say?.[0]} />}
          <Button icon={icons.refresh} disabled={!id} onClick={() => startOver()}>
            {s.startOver}
          </Button>
        </div>
      </Toolbar>
      <div class="halves">
        <div class="playground">
          <div class="talk" role="log" aria-label={s.publishTabs.playground} tabIndex={0} ref={log}>
            {!last && !pending && <Empty icon={icons.chat} title={s.playgroundEmpty} hint={s.playgroundHint} />}
            {played.map(({ move, turn }, index) => (
              <div key={index} class="talk">
                <Move move={move} />
                <Outcome outcome={turn} onPick={turn === last ? (text) => make({ say: [text] }) : undefined} />
                {played.length > 1 && (
                  <button class="talk-why" aria-pressed={turn === shown} onClick={() => setExamined(turn)}>
                    {s.showSteps}
                  </button>
                )}
              </div>
            ))}
            {pending && (
              <div class="talk">
                <Move move={pending} />
                <span class="spinner muted" role="img" aria-label={t.loading} />
              </div>
            )}
          </div>
          <div class="studio-row" role="group" aria-label={s.simulate}>
            <small>{s.simulate}</small>
            {events.map((move) => (
              <Button key={eventName(move)} small onClick={() => make(move)}>
                {eventName(move)}
              </Button>
            ))}
          </div>
          <Composer closed={withPerson} />
        </div>
        <section class="stack trial-steps" aria-label={s.showSteps}>
          {shown?.flow && (
            <p>
              <Badge tone="accent">{p.answeredBy(shown.flow)}</Badge>
            </p>
          )}
          {shown ? <Why turn={shown} /> : <Empty icon={studioIcons.flow} title={s.stepsEmpty} />}
        </section>
      </div>
      {choosing && (
        <FormDialog
          title={s.playAs}
          action={s.startOver}
          onSubmit={(form) => playAs(customerIn(form))}
          onClose={() => setChoosing(false)}
        >
          <CustomerFields customer={customer} />
        </FormDialog>
      )}
    </>
  );
}
