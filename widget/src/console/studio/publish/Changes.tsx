import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type {
  DraftChange,
  DraftChanges,
  DraftPublish,
  DraftPublished,
  DraftSummary,
  FlowDraft,
} from "../../../core/wire";
import { inWords } from "../../failure";
import { api } from "../../http";
import { href } from "../../route";
import { t } from "../../text/catalogue";
import { when } from "../../text/format";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Field, Form, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { More, usePaged } from "../../ui/usePaged";
import { Confirm } from "../Confirm";
import { ChangeTitle, Difference, Fold } from "../Difference";
import { changeCount, changing, refreshDraft } from "../draft";
import { ChangedRequests } from "../flow/RequestsTab";
import { studioIcons } from "../icons";
import { SharedNotice } from "../knowledge/SharedPhrasings";
import { loadSideFlows, MAIN, ofFlow } from "../places/sideFlows";
import { s } from "../text";
import { ReplayResults } from "../trials/ReplayResults";
import { useReplay } from "../trials/useReplay";

const AMOUNTS = [50, 200, 1000];

interface Props {
  /** As it was before its changes were listed, so that none is published unseen. */
  summary: DraftSummary;
  reload: () => void;
}

function Stage(props: { number: number; title: string; action?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class="card stack" aria-label={props.title}>
      <div class="card-head">
        <h2 class="stage">
          <span>{props.number}</span>
          {props.title}
        </h2>
        {props.action}
      </div>
      {props.children}
    </section>
  );
}

/** They stop nothing, so this is the last chance to see them. */
function FlowWarnings({ summary }: Pick<Props, "summary">) {
  async function load(): Promise<string[]> {
    const sides = summary.side_flows ? (await loadSideFlows()).filter(({ draft }) => draft) : [];
    const flows = [...(summary.flow ? [MAIN] : []), ...sides.map(({ name }) => name)];
    const of = async (name: string) => {
      const { warnings = [] } = await api.get<FlowDraft>(ofFlow("flows/draft", name));
      return warnings.map((warning) => (name === MAIN ? inWords(warning) : `${name} · ${inWords(warning)}`));
    };
    return (await Promise.all(flows.map(of))).flat();
  }
  const warnings = useLoad(load, [summary.revision]).value;
  return warnings?.length ? <p class="notice warn text">{warnings.join("\n")}</p> : null;
}

function Change({ change, open, reload }: { change: DraftChange; open: boolean; reload: () => void }) {
  const { subject, id, revision, conflict } = change;
  const path = `draft/changes/${subject}/${encodeURIComponent(id)}`;
  const head = (
    <>
      {conflict && <Badge tone="warn">{s.conflict}</Badge>}
      {!!change.shared?.length && <Badge tone="warn">{s.sharedBadge}</Badge>}
      <ChangeTitle item={change} />
    </>
  );
  return (
    <Fold open={open || conflict} head={head}>
      {conflict && <p class="notice warn">{s.conflictHint}</p>}
      <SharedNotice shared={change.shared} />
      <ChangedRequests change={change} />
      <Difference item={change} />
      <div class="buttons">
        <small class="grow">
          {change.authors.join(t.comma)} · {when(change.updated_at)}
        </small>
        {conflict && (
          <Button small onClick={() => changing(api.post(`${path}/keep`, { revision })).finally(reload)}>
            {s.keepDraft}
          </Button>
        )}
        <Confirm
          small
          danger
          button={conflict ? s.keepLive : s.discard}
          onConfirm={() => changing(api.delete(`${path}?revision=${revision}`)).finally(reload)}
        >
          {s.discardHint(change.title || s.subjects[subject])}
        </Confirm>
      </div>
    </Fold>
  );
}

function Review({ summary, reload }: Props) {
  const changes = usePaged<DraftChanges>("draft/changes", { limit: "10" }, [summary]);
  const count = changeCount(summary);
  const discardAll = (
    <Confirm
      small
      danger
      button={s.discardAll}
      onConfirm={() => changing(api.delete(`draft?revision=${summary.revision}`)).finally(reload)}
    >
      {s.discardAllHint(count)}
    </Confirm>
  );
  return (
    <Stage number={1} title={s.reviewChanges(count)} action={count > 1 && discardAll}>
      <FlowWarnings summary={summary} />
      <Loaded from={changes}>
        {({ items }) => (
          <div>
            <div class="folds">
              {items.map((change) => (
                <Change key={change.subject + change.id} change={change} open={count <= 3} reload={reload} />
              ))}
            </div>
            <More of={changes} />
          </div>
        )}
      </Loaded>
    </Stage>
  );
}

function Replaying({ summary }: Pick<Props, "summary">) {
  const replay = useReplay();
  const [amount, setAmount] = useState(AMOUNTS[0]!);
  const [withModel, setWithModel] = useState(true);
  return (
    <Stage number={2} title={s.replayTitle}>
      <div class="studio-bar">
        <p class="muted">{s.replayHint}</p>
        {summary.model && (
          <label class="check">
            <input type="checkbox" checked={withModel} onChange={() => setWithModel(!withModel)} />
            {s.withModel}
          </label>
        )}
        <select aria-label={s.howMany} value={amount} onChange={(event) => setAmount(+event.currentTarget.value)}>
          {AMOUNTS.map((count) => (
            <option key={count} value={count}>
              {s.latestConversations(count)}
            </option>
          ))}
        </select>
        <Button icon={studioIcons.play} onClick={() => replay.run(amount, withModel)}>
          {s.replay}
        </Button>
      </div>
      <ReplayResults replay={replay} />
    </Stage>
  );
}

function Publishing({ summary, reload }: Props) {
  const held = summary.flow && summary.experiment;
  const count = changeCount(summary) - (held ? 1 : 0);

  async function publish(form: FormData) {
    const parts: DraftPublish["parts"] = held ? ["knowledge", "side_flows"] : undefined;
    const body = { revision: summary.revision, note: typed(form, "note"), parts };
    const { live } = await changing(api.post<DraftPublished>("draft/publish", body)).finally(reload);
    toast(live ? s.published : s.publishedSoon);
  }

  return (
    <Stage number={3} title={s.publish}>
      {summary.conflicts > 0 && <p class="notice warn">{s.settleFirst(summary.conflicts)}</p>}
      {summary.flow && (
        <p class={held ? "notice warn" : "muted"}>
          {held ? s.flowHeld(held) : s.orSplit} <a href={href("publish", "experiments")}>{s.publishTabs.experiments}</a>
        </p>
      )}
      <Form
        onSubmit={publish}
        buttons={(busy) => (
          <Button submit look="primary" icon={studioIcons.publish} busy={busy} disabled={!count || !!summary.conflicts}>
            {s.publishChanges(count)}
          </Button>
        )}
      >
        <Field label={s.note} hint={s.noteHint}>
          <input name="note" maxLength={500} autocomplete="off" />
        </Field>
      </Form>
    </Stage>
  );
}

export function Changes() {
  const loaded = useLoad(refreshDraft, []);
  return (
    <Loaded from={loaded}>
      {(summary) =>
        changeCount(summary) ? (
          <>
            <Review summary={summary} reload={loaded.reload} />
            <Replaying summary={summary} />
            <Publishing summary={summary} reload={loaded.reload} />
          </>
        ) : (
          <Empty icon={icons.check} title={s.allPublished} hint={s.allPublishedHint}>
            <div class="buttons">
              <a class="button" href={href("knowledge")}>
                {s.knowledge}
              </a>
              <a class="button" href={href("flow")}>
                {s.flow}
              </a>
            </div>
          </Empty>
        )
      }
    </Loaded>
  );
}
