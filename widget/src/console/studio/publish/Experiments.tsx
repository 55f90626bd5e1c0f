import { useState } from "preact/hooks";
import type { ExperimentList, ExperimentView, HistoryList } from "../../../core/wire";
import { api } from "../../http";
import { href } from "../../route";
import { dateAndTime, when } from "../../text/format";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { More, usePaged } from "../../ui/usePaged";
import { Confirm } from "../Confirm";
import { Fold } from "../Difference";
import { changing } from "../draft";
import { loadFlow } from "../flow/useFlow";
import { studioIcons } from "../icons";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { Results } from "./Results";

/** The flow versions that differ from the live one, each with its name: the draft's, and earlier releases. */
async function variants(): Promise<[string, string][]> {
  const [flow, releases] = await Promise.all([loadFlow(), api.get<HistoryList>("history?subject=flow&limit=20")]);
  const names = new Map(flow.graph ? [[flow.graph.version, s.draftFlow]] : []);
  for (const { flow_version = "", number, at } of releases.items) {
    if (!names.has(flow_version)) names.set(flow_version, s.earlierFlow(number, dateAndTime(at)));
  }
  return [...names].filter(([version]) => version !== flow.live_version);
}

function StartDialog({
  choices,
  reload,
  onClose,
}: {
  choices: [string, string][];
  reload: () => void;
  onClose: () => void;
}) {
  async function start(form: FormData) {
    await changing(api.post("experiments", Object.fromEntries(form))).finally(reload);
  }
  return (
    <FormDialog title={s.newExperiment} action={s.start} onSubmit={start} onClose={onClose}>
      <Field label={s.name}>
        <input name="name" required maxLength={64} autocomplete="off" />
      </Field>
      <Field label={s.variant} hint={s.variantHint}>
        <select name="variant">
          {choices.map(([version, name]) => (
            <option key={version} value={version}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      <Field label={s.share}>
        <input name="share" type="number" required min={1} max={99} defaultValue={50} />
      </Field>
      <Field label={s.sample} hint={s.sampleHint}>
        <input name="sample" type="number" required min={30} max={1_000_000} defaultValue={400} />
      </Field>
    </FormDialog>
  );
}

function Running({ experiment, reload }: { experiment: ExperimentView; reload: () => void }) {
  const end = (how: "stop" | "promote") => async () => {
    await changing(api.post(`experiments/${experiment.id}/${how}`)).finally(reload);
    toast(how === "stop" ? s.experimentStatuses.stopped : s.published);
  };
  return (
    <section class="card stack" aria-label={experiment.name}>
      <div class="studio-bar">
        <h2>{experiment.name}</h2>
        <Badge tone="accent">{s.experimentStatuses.running}</Badge>
        <div class="buttons">
          <Confirm button={s.stopExperiment} onConfirm={end("stop")}>
            {s.stopHint}
          </Confirm>
          <Confirm primary button={s.promote} onConfirm={end("promote")}>
            {s.promoteHint}
          </Confirm>
        </div>
      </div>
      <Results experiment={experiment} />
    </section>
  );
}

function Ended({ experiment }: { experiment: ExperimentView }) {
  const { name, status, started_at, ended_at = started_at, ended_by } = experiment;
  const head = (
    <>
      <Badge tone={status === "promoted" ? "good" : "neutral"}>{s.experimentStatuses[status]}</Badge>
      <b class="grow">{name}</b>
      <small>{[ended_by, when(ended_at)].filter(Boolean).join(" · ")}</small>
    </>
  );
  return (
    <Fold head={head}>
      <Results experiment={experiment} />
    </Fold>
  );
}

export function Experiments() {
  const experiments = usePaged<ExperimentList>("experiments", { limit: "20" });
  const running = experiments.value?.items.find(({ status }) => status === "running");
  const choices = useLoad(variants, [running?.id]).value;
  const [starting, setStarting] = useState(false);
  const begin = choices?.length ? (
    <Button look="primary" icon={icons.plus} onClick={() => setStarting(true)}>
      {s.newExperiment}
    </Button>
  ) : (
    choices && (
      <a class="button" href={href("flow")}>
        {s.changeFlowFirst}
      </a>
    )
  );
  return (
    <Loaded from={experiments}>
      {({ items }) => (
        <>
          {running ? (
            <Running experiment={running} reload={experiments.reload} />
          ) : items.length ? (
            <Toolbar hint={s.experimentsHint}>{begin}</Toolbar>
          ) : (
            <Empty icon={studioIcons.split} title={s.noExperiments} hint={s.experimentsHint}>
              {begin}
            </Empty>
          )}
          {items.some((one) => one !== running) && (
            <div>
              <div class="folds">{items.map((one) => one !== running && <Ended key={one.id} experiment={one} />)}</div>
              <More of={experiments} />
            </div>
          )}
          {starting && choices && (
            <StartDialog choices={choices} reload={experiments.reload} onClose={() => setStarting(false)} />
          )}
        </>
      )}
    </Loaded>
  );
}
