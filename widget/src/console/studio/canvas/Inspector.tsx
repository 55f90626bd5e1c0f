/** The selected node's name, parameters and edges. All that dragging does can be done here by keyboard. */
import type { ComponentChildren } from "preact";
import { language } from "../../preferences";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { nodeName, outcomeName } from "../nodeNames";
import { s } from "../text";
import type { Card } from "./cards";
import { ConditionField } from "./ConditionField";
import { freeName, isRow, type Row, rowOf, textOf, unlessEmpty, withKey } from "./data";
import { exitName } from "./describe";
import {
  connected,
  DEFAULT,
  END,
  type Exit,
  exitsOf,
  FAILURE,
  isOptional,
  labelled,
  NEW_TEST,
  nodeOf,
  type Sketch,
  START,
  targetOf,
  targetsIn,
  typeOf,
  withCaseNamed,
  withNode,
} from "./edits";
import { Choice, Typed } from "./inputs";
import { canvasIcons } from "./looks";
import { Parameters, type Schema } from "./Parameters";
import { c } from "./text";
import type { Choices, Vocabulary } from "./vocabulary";

interface Props {
  card: Card;
  cards: Card[];
  sketch: Sketch;
  vocabulary: Vocabulary;
  onData: (data: Row) => void;
  onInsert: (exit: Exit) => void;
  onSelect: (name: string) => void;
  onRemove: () => void;
}

const PARALLEL = "^parallel";

function ExitField({
  outcome,
  label,
  card,
  sketch,
  vocabulary,
  onData,
  onInsert,
  onSelect,
}: Props & { outcome: string; label?: string }) {
  const exit = { node: card.name, outcome };
  const [target, name] = [targetOf(sketch, exit), exitName(card.name, outcome, card.type)];
  const falls = card.type === "condition" && outcome !== DEFAULT && targetOf(sketch, { ...exit, outcome: DEFAULT });
  const [first] = targetsIn(target);
  const choices: Choices = [
    [
      "",
      outcome === FAILURE ? c.toPerson : isOptional(sketch, exit) ? c.notSet : falls ? c.asOtherwise : c.notConnected,
    ],
  ];
  if (card.name !== START) choices.push([END, s.flowEnds]);
  if (card.name !== START && outcome !== FAILURE) choices.push([PARALLEL, c.severalAtOnce]);
  const choose = (to: string) =>
    onData(connected(sketch, exit, to === PARALLEL ? { parallel: targetsIn(target), join: "" } : to || undefined));
  return (
    <div class="exit" data-exit={outcome}>
      <div class="inline">
        <Field label={label ?? name}>
          <Choice
            choices={[...choices, ...vocabulary.choices("nodes")]}
            value={isRow(target) ? PARALLEL : textOf(target)}
            onChoice={choose}
          />
        </Field>
        <Button icon={icons.plus} label={c.addAfter(name)} onClick={() => onInsert(exit)} />
        <Button
          icon={canvasIcons.onward}
          label={c.goTo(first ? vocabulary.nodeTitle(first) : name)}
          disabled={!first}
          onClick={() => onSelect(first!)}
        />
      </div>
      {isRow(target) && (
        <div class="parameter-item">
          <Parameters
            schema={vocabulary.palette.fork}
            context={{ definitions: {}, vocabulary, builtIn: true }}
            row={target}
            onRow={(fork) => onData(connected(sketch, exit, fork))}
          />
        </div>
      )}
    </div>
  );
}

function Cases(props: Props) {
  const { card, sketch, vocabulary, onData } = props;
  const node = nodeOf(sketch.data, card.name);
  const cases = rowOf(node.cases);
  const entries = Object.entries(cases);
  const put = (changed: Row) => onData(withNode(sketch.data, card.name, { ...node, cases: changed }));
  const move = (from: number, to: number) =>
    put(Object.fromEntries(entries.toSpliced(from, 1).toSpliced(to, 0, entries[from]!)));

  function rename(from: string, typed: string) {
    const to = typed.trim();
    // An object puts keys of digits first, whatever their order.
    if (!/\D/.test(to) || [DEFAULT, FAILURE, "parallel", "type", ...Object.keys(cases)].includes(to))
      return to === from ? undefined : c.badCaseName;
    return onData(withCaseNamed(sketch.data, card.name, from, to));
  }

  return (
    <Section title={c.parameters.cases!} hint={c.parameterHints.cases}>
      {entries.map(([key, condition], index) => {
        const name = outcomeName(key, card.type);
        return (
          <div key={index} class="case" role="group" aria-label={name}>
            <div class="inline">
              <Typed aria-label={c.caseName} text={name} onDone={(to) => rename(key, to)} />
              <Button
                small
                look="quiet"
                icon={canvasIcons.up}
                label={c.moveUp(name)}
                disabled={!index}
                onClick={() => move(index, index - 1)}
              />
              <Button
                small
                look="quiet"
                icon={icons.down}
                label={c.moveDown(name)}
                disabled={index === entries.length - 1}
                onClick={() => move(index, index + 1)}
              />
              <Button
                small
                look="quiet"
                icon={icons.trash}
                label={c.remove(name)}
                onClick={() => onData(withCaseNamed(sketch.data, card.name, key, undefined))}
              />
            </div>
            <ConditionField
              value={condition}
              facts={vocabulary.facts}
              onValue={(value) => put(withKey(cases, key, value))}
            />
            <ExitField {...props} outcome={key} label={s.goesOn} />
          </div>
        );
      })}
      <div>
        <Button icon={icons.plus} onClick={() => put(withKey(cases, freeName("case", cases), NEW_TEST))}>
          {c.addCase}
        </Button>
      </div>
    </Section>
  );
}

function Section({ title, hint, children }: { title: string; hint?: string | undefined; children: ComponentChildren }) {
  return (
    <section>
      <h3>{title}</h3>
      {hint && <small>{hint}</small>}
      {children}
    </section>
  );
}

function Name({ card: { name, type }, sketch: { data }, vocabulary, onData }: Props) {
  const label = rowOf(data.labels)[name];
  // A label in two languages keeps the other one.
  const changed = (words: string | undefined) =>
    isRow(label) ? unlessEmpty(withKey(label, language.value, words)) : words;
  return (
    <Field label={c.name} hint={c.idInFile(name)}>
      <Typed
        text={vocabulary.words(label)}
        placeholder={nodeName(name, type)}
        onText={(text) => onData(labelled(data, name, changed(text.trim() || undefined)))}
      />
    </Field>
  );
}

export function Inspector(props: Props) {
  const { card, cards, sketch, vocabulary, onData, onSelect, onRemove } = props;
  const [node, type] = [nodeOf(sketch.data, card.name), typeOf(sketch, card.name)];
  const schema: Schema = type?.parameters ?? {};
  const cases = card.type === "condition" ? rowOf(node.cases) : undefined;
  const sources = cards.filter(({ ports }) => ports.some(({ targets }) => targets.includes(card.name)));
  const isNode = card.name !== START;
  const parameters = (except: string[]) => (
    <Parameters
      schema={schema}
      context={{ definitions: schema.$defs ?? {}, vocabulary, builtIn: !!type?.built_in }}
      row={node}
      except={["type", "next", FAILURE, ...except]}
      onRow={(row) => onData(withNode(sketch.data, card.name, row))}
    />
  );
  return (
    <>
      {type && <p class="muted">{type.built_in ? c.typeHints[type.name] : schema.description}</p>}
      {isNode && <Name {...props} />}
      {cases ? <Cases {...props} /> : isNode && parameters([])}
      <Section title={c.outcomes}>
        {exitsOf(sketch, card.name)
          .filter(([outcome]) => !Object.hasOwn(cases ?? {}, outcome))
          .map(([outcome]) => (
            <ExitField key={outcome} {...props} outcome={outcome} />
          ))}
      </Section>
      {cases && parameters(["cases"])}
      {sources.length > 0 && (
        <Section title={c.comesFrom}>
          <div class="studio-row">
            {sources.map(({ name, title }) => (
              <Button key={name} small onClick={() => onSelect(name)}>
                {title}
              </Button>
            ))}
          </div>
        </Section>
      )}
      {isNode && (
        <div>
          <Button look="danger" icon={icons.trash} onClick={onRemove}>
            {c.deleteNode}
          </Button>
        </div>
      )}
    </>
  );
}
