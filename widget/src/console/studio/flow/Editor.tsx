import { useEffect, useRef, useState } from "preact/hooks";
import type { FlowNode } from "../../../core/wire";
import { saveFile } from "../../download";
import { explain, inWords } from "../../failure";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { FlowDrawing } from "../FlowDrawing";
import { studioIcons } from "../icons";
import { textOf } from "../lines";
import { s } from "../text";
import { FileButton, Toolbar } from "../Toolbar";
import { SourceText, showLine } from "./SourceText";
import { SaveButtons, typeFlow, useWorkingFlow, type WorkingFlow } from "./useFlow";

/** The node whose lines hold this one. */
function nodeAt(nodes: FlowNode[], line: number): string | undefined {
  return nodes.findLast((node) => node.line !== undefined && node.line <= line)?.name;
}

function Editing({ flow, error }: { flow: WorkingFlow; error: unknown }) {
  const { source, view } = flow;
  const { problems, warnings = [] } = view;
  const [selected, setSelected] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  // While the text has a fault, the last good drawing stays.
  const [graph, setGraph] = useState(view.graph);
  useEffect(() => setGraph((last) => view.graph ?? last), [view]);

  function select(node: FlowNode) {
    setSelected(node.name);
    if (node.line) showLine(box.current, node.line, false);
  }

  return (
    <>
      <Toolbar>
        <FileButton accept=".yaml,.yml,.txt" onFile={async (file) => typeFlow(await textOf(file))}>
          {s.upload}
        </FileButton>
        <Button icon={studioIcons.download} onClick={() => saveFile(new Blob([source]), "flow.yaml")}>
          {s.download}
        </Button>
        <SaveButtons flow={flow} />
      </Toolbar>
      <div class="halves flow-editor">
        <div class="source-pane">
          <SourceText
            box={box}
            source={source}
            faulty={problems.map(({ line }) => line)}
            onInput={typeFlow}
            onLine={(line) => graph && setSelected(nodeAt(graph.nodes, line))}
          />
          <div class="faults" role="status">
            {error !== undefined && <p class="bad">{explain(error)}</p>}
            {[...problems, ...warnings].map((each, index) => (
              <button
                key={index}
                class={problems.length ? "bad" : "warn"}
                onClick={() => showLine(box.current, each.line, true)}
              >
                <b>{s.line(each.line)}</b> {inWords(each)}
              </button>
            ))}
            {!problems.length && !warnings.length && error === undefined && <p class="good">{s.noFaults}</p>}
          </div>
        </div>
        {graph ? (
          <FlowDrawing graph={graph} selected={selected} onSelect={select} />
        ) : (
          <Empty icon={icons.alert} title={s.flowHasFaults} />
        )}
      </div>
    </>
  );
}

export function Editor() {
  const flow = useWorkingFlow();
  // A check that fails must not take the text away.
  return flow.value ? <Editing flow={flow.value} error={flow.error} /> : <Loaded from={flow}>{() => null}</Loaded>;
}
