import { useState } from "preact/hooks";
import type { Sentiment, StaffMessage, TurnLookup, TurnTrace } from "../../../core/wire";
import { useDesk } from "../../desk/desk";
import { hasCode } from "../../failure";
import { api } from "../../http";
import { href } from "../../route";
import { named, t } from "../../text/catalogue";
import { SentimentBadge } from "../../text/SentimentBadge";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Facts } from "../../ui/Facts";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { Table } from "../../ui/Table";
import { useLoad } from "../../ui/useLoad";
import { intentName } from "../dashboard/figures";
import { number, percent } from "../numbers";
import { w } from "../text";
import { AppAsks } from "./AppAsks";
import { Meanings, requestTitle } from "./Meanings";
import { Path, versionsOf } from "./Path";

/** Each command with its request. The intent says less, and stands only for a command that has none. */
function gist({ meanings, runs, intent, request_titles }: TurnTrace): string[] {
  const commands = meanings.flatMap((meaning) => meaning.commands);
  const said = commands.map(({ command, request, intent, solved }) => {
    if (solved !== undefined) return `${named(w.commands, command)} · ${solved ? w.solved : w.notSolved}`;
    const about = request
      ? requestTitle(request, request_titles)
      : intent && intent !== "consult" && intentName(intent);
    return [named(w.commands, command), about].filter(Boolean).join(" · ");
  });
  // A detail, a pick or a decision names no request, but its run does.
  const others = runs.flatMap(({ request }) =>
    request && !commands.some((one) => one.request === request) ? [requestTitle(request, request_titles)] : [],
  );
  const all = [...new Set([...said, ...others])];
  return all.length || !intent ? all : [intentName(intent)];
}

function Summary({ trace }: { trace: TurnTrace }) {
  const { intent, layer, confidence, flags } = trace;
  const understood = gist(trace);
  const how = [layer && named(w.layers, layer), confidence !== undefined && w.sure(percent(confidence))];
  const sentiment = trace.steps.filter(({ type }) => type === "understand").pop()?.changed?.sentiment;
  const lines = (texts: string[]) =>
    texts.map((text, index) => (
      <p key={index} class="text clamped">
        {text}
      </p>
    ));
  return (
    <ol class="why-summary">
      <li>
        <h3>{w.heard}</h3>
        {lines([...trace.heard.map((text) => text || w.noText), ...trace.inputs.map((one) => named(w.inputs, one))])}
      </li>
      <li>
        <h3>{w.understood}</h3>
        {understood.map((line) => (
          <p key={line}>
            <b>{line}</b>
          </p>
        ))}
        {!understood.length && <p>{w.notRead}</p>}
        {intent && <small>{how.filter(Boolean).join(" · ")}</small>}
        <p class="badges">
          <SentimentBadge of={sentiment as Sentiment | undefined} />
          {flags.map((flag) => (
            <Badge key={flag} tone={flag === "picked" ? "accent" : "bad"}>
              {named(w.flags, flag)}
            </Badge>
          ))}
        </p>
      </li>
      <li>
        <h3>{w.said}</h3>
        {lines(trace.replies.map(({ text }) => text))}
      </li>
    </ol>
  );
}

function Candidates({ lookup, given }: { lookup: TurnLookup; given: (string | undefined)[] }) {
  const mayEdit = useDesk().me.role === "admin";
  const title = w.lookedUp(lookup.question);
  return (
    <section>
      <h3 class="clamped">{title}</h3>
      <p class="muted">
        {named(w.matchDecisions, lookup.decision)} · {w.sure(percent(lookup.confidence))}
      </p>
      {lookup.candidates.length > 0 && (
        <Table
          label={title}
          rows={lookup.candidates}
          rowKey={({ id }) => id}
          columns={[
            {
              title: w.entry,
              cell: ({ id, question }) => (
                <>
                  {mayEdit ? <a href={href("knowledge", "entries", id)}>{question}</a> : question}{" "}
                  {given.includes(id) && <Badge tone="good">{w.given}</Badge>}
                </>
              ),
            },
            { title: w.score, kind: "number", cell: ({ score }) => score.toFixed(2) },
          ]}
        />
      )}
    </section>
  );
}

function Blocked({ trace: { blocks, blocked_drafts } }: { trace: TurnTrace }) {
  return blocks.length ? (
    <section>
      <h3>{w.blocked}</h3>
      {blocked_drafts.length > 0 && <p class="muted">{w.blockedDraft}</p>}
      {blocked_drafts.map((draft, index) => (
        <p key={index} class="notice bad text">
          {draft}
        </p>
      ))}
      <Facts of={blocks.map(({ guard, found }) => [named(t.guards, guard), found])} />
    </section>
  ) : null;
}

function Explanation({ trace }: { trace: TurnTrace }) {
  return (
    <div class="why">
      <Summary trace={trace} />
      <Meanings trace={trace} />
      <AppAsks steps={trace.steps} />
      <Blocked trace={trace} />
      <Path trace={trace}>
        {trace.lookups.map((lookup, index) => (
          <Candidates key={index} lookup={lookup} given={trace.replies.map(({ entry_id }) => entry_id)} />
        ))}
      </Path>
      <footer>
        <Facts
          of={[
            [w.flow, trace.flow],
            [w.flowVersion, versionsOf(trace).join(", ")],
            [w.knowledgeVersion, trace.knowledge_version],
            [w.timeTaken, w.milliseconds(number(trace.ms, 1))],
            [w.tokens, number(trace.tokens)],
          ]}
        />
      </footer>
    </div>
  );
}

function WhyDialog({ message: { session_id, turn }, onClose }: { message: StaffMessage; onClose: () => void }) {
  const path = `conversations/${encodeURIComponent(session_id)}/traces/${turn ?? 0}`;
  const trace = useLoad(() => api.get<TurnTrace>(path), [path]);
  return (
    <Dialog wide title={w.whyTitle} onClose={onClose}>
      {hasCode(trace.error, "not_found") ? (
        <Empty icon={icons.clock} title={w.traceGone} />
      ) : (
        <Loaded from={trace}>{(value) => <Explanation trace={value} />}</Loaded>
      )}
    </Dialog>
  );
}

export function Why({ message }: { message: StaffMessage }) {
  const [open, setOpen] = useState(false);
  return message.turn ? (
    <>
      <Button small look="quiet" class="asks-why" onClick={() => setOpen(true)}>
        {w.why}
      </Button>
      {open && <WhyDialog message={message} onClose={() => setOpen(false)} />}
    </>
  ) : null;
}
