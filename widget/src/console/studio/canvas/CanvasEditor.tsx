/** The Flow page's canvas: the palette, the board, and a panel for the selected node, the faults or a trial. */
import { ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { useMemo, useRef, useState } from "preact/hooks";
import type { CanvasPlaces, Palette, PaletteType } from "../../../core/wire";
import { explain, Failure } from "../../failure";
import { api } from "../../http";
import { language } from "../../preferences";
import { href } from "../../route";
import { announce } from "../../ui/Announcer";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { icons } from "../../ui/icons";
import { Loaded } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import { unsavedNow } from "../flow/unsaved";
import { Faulty, revertFlow, saveFlow, useWorkingFlow, type WorkingFlow } from "../flow/useFlow";
import { studioIcons } from "../icons";
import { typeName } from "../nodeNames";
import { picked } from "../places/sideFlows";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { rehearsal } from "../trials/rehearsal";
import { Board, type Editing, focusCard } from "./Board";
import { withPath } from "./cards";
import { isRow, type Row, textOf } from "./data";
import { cardsOf } from "./describe";
import { added, connected, END, type Exit, redirected, removed, START, targetOf, targetsIn } from "./edits";
import { faultsIn, unfinishedIn } from "./faults";
import { Inspector } from "./Inspector";
import {
  COLUMN,
  completed,
  freePlace,
  heightOf,
  laidOut,
  type Place,
  type Places,
  WIDTH,
  withRoomAfter,
} from "./layout";
import type { Line } from "./LineView";
import { canvasIcons } from "./looks";
import { NodeSearch } from "./NodeSearch";
import { Panel } from "./Panel";
import { c } from "./text";
import { Trial } from "./Trial";
import { TypeList } from "./TypeList";
import { useHistory } from "./useHistory";
import { Vocabulary } from "./vocabulary";

type Pane = "node" | "faults" | "trial";
type Spot = { at?: Exit | Line | undefined; place?: Place | undefined };

function Canvas({ flow, palette, stored }: { flow: WorkingFlow; palette: Palette; stored: CanvasPlaces }) {
  const history = useHistory(flow, stored.flow, stored.places);
  const [selected, setSelected] = useState<string>();
  const [{ pane, focus }, setPane] = useState<{ pane?: Pane; focus: number }>({ focus: 0 });
  const [choosing, setChoosing] = useState<Spot & { at: Exit }>();
  const [layouts, setLayouts] = useState(0);
  const root = useRef<HTMLDivElement>(null);
  const visits = useRef(0);
  const board = useReactFlow();

  const { data } = history.now;
  const { outcomes = {} } = flow.view;
  const sketch = { data, types: palette.types, outcomes };
  const last = pane === "trial" ? rehearsal.value.played.at(-1)?.turn : undefined;
  const turn = last?.flow_version === flow.view.graph?.version ? last : undefined;
  const vocabulary = useMemo(() => new Vocabulary(palette, data), [data, language.value]);
  const faults = useMemo(() => faultsIn(sketch, vocabulary, flow.view), [vocabulary, flow.view]);
  const plain = useMemo(() => cardsOf(sketch, vocabulary, faults), [faults]);
  const cards = useMemo(
    () => withPath(cardsOf(sketch, vocabulary, faults, selected), turn?.trace ?? []),
    [plain, selected, turn],
  );
  const places = useMemo(() => completed(plain, history.now.places), [plain, history.now.places]);
  const card = cards.find(({ name }) => name === selected);

  // Places go with each edit, so that nothing jumps when the lines change.
  const edit = (to: Row, at: Places = places, field?: string) => history.edit({ data: to, places: at, field });
  const show = (to: Pane | undefined, focused = false) =>
    setPane({ ...(to && { pane: to }), focus: focused ? focus + 1 : 0 });
  const focusBoard = (name: string) => focusCard(root.current, name);

  function select(name: string | undefined, open?: "key" | "pointer") {
    setSelected(name);
    if (open || pane === "node") show(name ? "node" : undefined, open === "key");
  }

  function add(type: PaletteType, { at, place }: Spot) {
    const [name, changed] = added(sketch, type, at, at && "to" in at ? at.to : undefined);
    const height = heightOf(cardsOf({ ...sketch, data: changed }, vocabulary, [], name).at(-1)!) + 22;
    const frame = root.current!.querySelector(".canvas-board")!.getBoundingClientRect();
    const middle = board.screenToFlowPosition({ x: frame.x + frame.width / 3, y: frame.y + frame.height / 3 });
    const [x, y] = at ? places[at.node]! : [Math.round(middle.x - WIDTH / 2) - COLUMN, Math.round(middle.y)];
    const between =
      at && !place && targetsIn(targetOf(sketch, at)).some((to) => (places[to]?.[0] ?? Infinity) < x + 2 * COLUMN);
    const moved = between ? withRoomAfter(places, x) : places;
    edit(changed, { ...moved, [name]: place ?? freePlace(plain, moved, [x + COLUMN, y], height) });
    select(name, "key");
    announce(c.added(typeName(type.name)));
  }

  const editing: Editing = {
    move: (name, to) => edit(data, { ...places, [name]: to }),
    remove(name) {
      if (name === START) return;
      const before = cards.find(({ ports }) => ports.some(({ targets }) => targets.includes(name)))?.name ?? START;
      announce(c.deleted(vocabulary.nodeTitle(name)));
      edit(removed(sketch, name));
      setSelected(before);
      show(undefined);
      focusBoard(before);
    },
    connect: (exit, to, from) =>
      to !== START && edit(connected(sketch, exit, redirected(targetOf(sketch, exit), from, to))),
    disconnect: (line) => edit(connected(sketch, line, redirected(targetOf(sketch, line), line.to, undefined))),
    insert: (at, place) => setChoosing({ at, place }),
    drop(name, place, at) {
      const type = palette.types.find((one) => one.name === name);
      if (type) add(type, at ? { at } : { place });
    },
  };

  async function save() {
    await history.settled();
    if (!unsavedNow().text) return;
    if (unfinishedIn(history.now.data).length) throw new Failure("bad_flow", s.flowHasFaults);
    await saveFlow();
  }

  function close() {
    show(undefined);
    focusBoard(card?.name ?? START);
  }

  // What is typed or chosen during one stay in a field is undone at once.
  const typing = () =>
    document.activeElement?.matches("textarea, select, input:not([type])") ? String(visits.current) : undefined;
  const unsaved = flow.unsaved || (history.waiting > 0 && data !== flow.view.data);
  return (
    <div
      class="canvas"
      ref={root}
      onKeyDown={(event) => event.key === "Escape" && !event.isComposing && pane && !choosing && close()}
      onFocusIn={() => visits.current++}
      aria-busy={history.waiting > 0}
    >
      <Toolbar>
        <NodeSearch cards={cards} onFind={(name) => (select(name, "pointer"), focusBoard(name))} />
        <Button
          icon={studioIcons.undo}
          label={c.undo}
          title={`${c.undo} · Ctrl+Z`}
          disabled={!history.can(-1)}
          onClick={() => history.go(-1)}
        />
        <Button
          icon={canvasIcons.redo}
          label={c.redo}
          title={`${c.redo} · Ctrl+Y`}
          disabled={!history.can(1)}
          onClick={() => history.go(1)}
        />
        <Button icon={studioIcons.flow} onClick={() => (edit(data, laidOut(plain)), setLayouts(layouts + 1))}>
          {c.tidy}
        </Button>
        <Button
          icon={studioIcons.play}
          expanded={pane === "trial"}
          onClick={() => {
            setSelected(undefined);
            show(pane === "trial" ? undefined : "trial", true);
          }}
        >
          {c.tryHere}
        </Button>
        <span role="status">
          {faults.length > 0 && (
            <Button
              class="fault-count"
              icon={icons.alert}
              expanded={pane === "faults"}
              onClick={() => show("faults", true)}
            >
              {c.faultCount(faults.length)}
            </Button>
          )}
        </span>
        <div class="buttons">
          {unsaved && <Badge tone="warn">{s.notSaved}</Badge>}
          <Button disabled={!unsaved} onClick={() => history.settled().then(revertFlow)}>
            {s.revert}
          </Button>
          <Button
            look="primary"
            disabled={!unsaved || (faults.some(({ warning }) => !warning) && !history.waiting)}
            onClick={save}
          >
            {s.saveToDraft}
          </Button>
        </div>
      </Toolbar>
      <div class="canvas-panes">
        <div class="canvas-palette">
          <small>{c.paletteHint}</small>
          <TypeList palette types={palette.types} onPick={(type) => add(type, {})} />
        </div>
        <Board
          label={s.drawingOf(textOf(data.name))}
          cards={cards}
          places={places}
          selected={selected}
          onSelect={select}
          scene={`${layouts} ${turn ? rehearsal.value.played.length : ""}`}
          editing={editing}
        />
        {pane === "node" && card && (
          <Panel
            key={card.name}
            title={card.title}
            label={c.nodePanel(card.title)}
            focus={focus}
            onClose={close}
            foot={
              <div class="faults">
                {card.faults?.map((message) => (
                  <p key={message} class="bad">
                    {message}
                  </p>
                ))}
              </div>
            }
          >
            <Inspector
              card={card}
              cards={cards}
              sketch={sketch}
              vocabulary={vocabulary}
              onData={(to) => edit(to, places, typing())}
              onInsert={editing.insert}
              onSelect={(name) => select(name, "key")}
              onRemove={() => editing.remove(card.name)}
            />
          </Panel>
        )}
        {pane === "faults" && (
          <Panel title={c.faults} focus={focus} onClose={close}>
            {faults.map(({ node, message }) =>
              node ? (
                <button key={`${node} ${message}`} class="fault" onClick={() => select(node, "key")}>
                  <b>{cards.find(({ name }) => name === node)?.title}</b> {message}
                </button>
              ) : (
                <a key={message} class="fault" href={href("flow", "editor")}>
                  {message}
                </a>
              ),
            )}
            {!faults.length && <p>{s.noFaults}</p>}
          </Panel>
        )}
        {pane === "trial" && (
          <Panel title={c.tryHere} focus={focus} onClose={close}>
            <Trial save={save} />
          </Panel>
        )}
      </div>
      {choosing && (
        <Dialog wide title={c.chooseNode} onClose={() => setChoosing(undefined)}>
          {choosing.at.node !== START && !isRow(targetOf(sketch, choosing.at)) && (
            <div class="studio-row">
              <Button
                icon={canvasIcons.stop}
                onClick={() => (setChoosing(undefined), editing.connect(choosing.at, END))}
              >
                {s.flowEnds}
              </Button>
              <small>{c.endHint}</small>
            </div>
          )}
          <TypeList types={palette.types} onPick={(type) => (setChoosing(undefined), add(type, choosing))} />
        </Dialog>
      )}
    </div>
  );
}

function OfFlow({ flow, name }: { flow: WorkingFlow; name: string }) {
  const needs = useLoad(
    () =>
      Promise.all([
        api.get<Palette>("canvas/palette"),
        api.get<CanvasPlaces>(`canvas/places?flow=${encodeURIComponent(name)}`),
      ]),
    [],
  );
  return (
    <Loaded from={needs}>
      {([palette, stored]) => (
        <ReactFlowProvider>
          <Canvas flow={flow} palette={palette} stored={stored} />
        </ReactFlowProvider>
      )}
    </Loaded>
  );
}

export function CanvasEditor() {
  const working = useWorkingFlow();
  const flow = working.value;
  if (!flow) return <Loaded from={working}>{() => null}</Loaded>;
  if (!flow.view.data) return <Faulty />;
  // Side flows that extend the same shipped one have its name.
  const name = `${picked.value}/${textOf(flow.view.data.name)}`;
  return (
    <>
      {!!working.error && <p class="notice bad">{explain(working.error)}</p>}
      <OfFlow key={name} flow={flow} name={name} />
    </>
  );
}
