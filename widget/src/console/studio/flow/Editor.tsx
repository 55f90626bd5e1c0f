import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DiffItem, FlowDraft, FlowNode, FlowView } from "../../../core/wire";
import { saveFile } from "../../download";
import { explain, inWords } from "../../failure";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { useSettled } from "../../ui/useSettled";
import { Difference } from "../Difference";
import { changing, refusedAs } from "../draft";
import { FlowDrawing } from "../FlowDrawing";
import { studioIcons } from "../icons";
import { textOf } from "../lines";
import { s } from "../text";
import { FileButton, Toolbar } from "../Toolbar";
import { SourceText, showLine } from "./SourceText";
import { loadFlow } from "./useFlow";

/** Outside the component, so that a look at another page loses nothing. */
const unsaved = signal<{ source: string; basedOn: FlowDraft } | undefined>(undefined);
addEventListener("beforeunload", (event) => unsaved.peek() && event.preventDefault());

/** The node whose lines hold this one. */
function nodeAt(nodes: FlowNode[], line: number): string | undefined {
  return nodes.findLast((node) => node.line !== undefined && node.line <= line)?.name;
}

function Editing({ loaded }: { loaded: FlowDraft }) {
  const [saved, setSaved] = useState(loaded);
  const { source, basedOn } = unsaved.value ?? { source: saved.source, basedOn: saved };
  const [selected, setSelected] = useState<string>();
  const [clash, setClash] = useState<{ latest: FlowDraft; difference: DiffItem }>();
  const box = useRef<HTMLTextAreaElement>(null);

  const settled = useSettled(source, 400);
  const checked = useLoad<FlowView>(
    async () => (settled === saved.source ? saved : api.post("flows/check", { source: settled })),
    [settled],
  );
  const problems = checked.value?.problems ?? [];
  const warnings = checked.value?.warnings ?? [];
  // While the text has a fault, the last good drawing stays.
  const [graph, setGraph] = useState(saved.graph);
  useEffect(() => setGraph((last) => checked.value?.graph ?? last), [checked.value]);

  const type = (text: string) => (unsaved.value = text === basedOn.source ? undefined : { source: text, basedOn });

  async function saveOver({ revision }: FlowDraft) {
    const latest = await changing(api.put<FlowDraft>("flows/draft", { source, revision }));
    // What was typed during the save is still unsaved.
    const typed = unsaved.peek()?.source ?? source;
    unsaved.value = typed === source ? undefined : { source: typed, basedOn: latest };
    setSaved(latest);
    toast(s.savedToDraft);
  }

  async function showClash(error: unknown) {
    if (!refusedAs(error, "conflict")) throw error;
    const latest = await loadFlow();
    const texts = { before: basedOn.source, after: latest.source };
    setClash({ latest, difference: await api.post("flows/compare", texts) });
  }

  async function revert() {
    setSaved(await loadFlow());
    unsaved.value = undefined;
  }

  function select(node: FlowNode) {
    setSelected(node.name);
    if (node.line) showLine(box.current, node.line, false);
  }

  return (
    <>
      <Toolbar>
        <FileButton accept=".yaml,.yml,.txt" onFile={async (file) => type(await textOf(file))}>
          {s.upload}
        </FileButton>
        <Button icon={studioIcons.download} onClick={() => saveFile(new Blob([source]), "flow.yaml")}>
          {s.download}
        </Button>
        <div class="buttons">
          {unsaved.value && <Badge tone="warn">{s.notSaved}</Badge>}
          <Button disabled={!unsaved.value} onClick={revert}>
            {s.revert}
          </Button>
          <Button
            look="primary"
            disabled={!unsaved.value || (problems.length > 0 && checked.value?.source === source)}
            onClick={() => saveOver(basedOn).catch(showClash)}
          >
            {s.saveToDraft}
          </Button>
        </div>
      </Toolbar>
      <div class="halves flow-editor">
        <div class="source-pane">
          <SourceText
            box={box}
            source={source}
            faulty={problems.map(({ line }) => line)}
            onInput={type}
            onLine={(line) => graph && setSelected(nodeAt(graph.nodes, line))}
          />
          <div class="faults" role="status">
            {checked.error !== undefined && <p class="bad">{explain(checked.error)}</p>}
            {[...problems, ...warnings].map((each, index) => (
              <button
                key={index}
                class={problems.length ? "bad" : "warn"}
                onClick={() => showLine(box.current, each.line, true)}
              >
                <b>{s.line(each.line)}</b> {inWords(each)}
              </button>
            ))}
            {!problems.length && !warnings.length && checked.error === undefined && <p class="good">{s.noFaults}</p>}
          </div>
        </div>
        {graph ? (
          <FlowDrawing graph={graph} selected={selected} onSelect={select} />
        ) : (
          <Empty icon={icons.alert} title={s.flowHasFaults} />
        )}
      </div>
      {clash && (
        <FormDialog
          wide
          danger
          title={s.flowChangedMeanwhile}
          action={t.saveOverTheirs}
          onSubmit={() => saveOver(clash.latest)}
          onClose={() => setClash(undefined)}
        >
          <p>{s.flowClashHint}</p>
          <Difference item={clash.difference} />
        </FormDialog>
      )}
    </>
  );
}

export function Editor() {
  const flow = useLoad(loadFlow, []);
  return <Loaded from={flow}>{(loaded) => <Editing loaded={loaded} />}</Loaded>;
}
