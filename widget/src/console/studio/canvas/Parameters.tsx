/** A form made from a JSON Schema. */
import type { ComponentChildren } from "preact";
import type { JsonValue } from "../../../core/wire";
import { named, t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { valueName } from "../nodeNames";
import { ConditionField } from "./ConditionField";
import { freeName, listOf, renamed, type Row, rowOf, same, textOf, unlessEmpty, type Value, withKey } from "./data";
import { Choice, numberIn, Several, Typed } from "./inputs";
import { c } from "./text";
import { type Choices, LANGUAGES, type Vocabulary } from "./vocabulary";

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  type?: string;
  title?: string;
  description?: string;
  default?: JsonValue;
  enum?: JsonValue[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  "x-choices"?: string;
}

export interface FormContext {
  definitions: Record<string, Schema>;
  vocabulary: Vocabulary;
  /** A plugin's fields have the titles that it gave them. */
  builtIn: boolean;
}

interface Props {
  field: string;
  label: string;
  hint?: string | undefined;
  schema: Schema;
  context: FormContext;
  value: Value;
  /** Undefined leaves the parameter to its default. */
  onValue: (value: Value) => void;
}

const isText = (forms: Schema[]) => forms.some(({ propertyNames }) => same(propertyNames?.enum, LANGUAGES));

/** With its reference followed, and without the null of an optional value. */
function resolved(schema: Schema, definitions: FormContext["definitions"]): Schema {
  const { $ref, anyOf, ...own } = schema;
  if ($ref) return { ...resolved(definitions[$ref.split("/").at(-1)!] ?? {}, definitions), ...own, $ref };
  const forms = anyOf?.filter(({ type }) => type !== "null") ?? [];
  if (forms.length === 1) return { ...resolved(forms[0]!, definitions), ...own };
  // A decimal is a number or its digits.
  return same(
    forms.map(({ type }) => type),
    ["number", "string"],
  )
    ? { ...own, type: "number" }
    : schema;
}

function choicesOf(
  field: string,
  schema: Schema,
  list: string | undefined,
  { vocabulary, builtIn }: FormContext,
): Choices | undefined {
  if (list) return vocabulary.choices(list);
  const name = (value: string) =>
    schema.$ref?.endsWith("/Tier") ? named(t.tiers, value) : builtIn ? valueName(field, value) : value;
  return schema.enum?.map((value) => [textOf(value), name(textOf(value))]);
}

function Group({ label, hint, children }: Pick<Props, "label" | "hint"> & { children: ComponentChildren }) {
  return (
    <fieldset class="parameter-group">
      <legend>{label}</legend>
      {children}
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}

function TextField({ label, hint, schema, context: { vocabulary }, value, onValue }: Props) {
  const [words, usual] = [vocabulary.byLanguage(value), vocabulary.byLanguage(schema.default)];
  return (
    <Group label={label} hint={hint ?? (vocabulary.shared(value) ? c.sharedWording : c.textHint)}>
      {LANGUAGES.map((one) => (
        <Field key={one} label={c.languages[one]}>
          <Typed
            rows={3}
            text={words[one] ?? ""}
            placeholder={usual[one]}
            onText={(text) => onValue(unlessEmpty(withKey(words, one, text.trim() || undefined)))}
          />
        </Field>
      ))}
    </Group>
  );
}

function Items(props: Props & { item: Schema }) {
  const { label, hint, item, value, onValue } = props;
  const items = listOf(value ?? props.schema.default);
  return (
    <Group label={label} hint={hint}>
      {items.map((one, index) => (
        <div key={index} class="parameter-item">
          <Parameter
            {...props}
            label={`${label} ${index + 1}`}
            hint={undefined}
            schema={item}
            value={one}
            onValue={(changed) => onValue(items.with(index, changed ?? (item.properties ? {} : "")))}
          />
          <Button
            small
            look="quiet"
            icon={icons.trash}
            label={c.remove(`${label} ${index + 1}`)}
            onClick={() => onValue(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button
          small
          icon={icons.plus}
          label={c.add(label)}
          onClick={() => onValue([...items, item.properties ? {} : ""])}
        >
          {c.addOne}
        </Button>
      </div>
    </Group>
  );
}

function Pairs(props: Props & { item: Schema }) {
  const { label, hint, item, onValue } = props;
  const row = rowOf(props.value ?? props.schema.default);
  return (
    <Group label={label} hint={hint}>
      {Object.entries(row).map(([key, one], index) => (
        <div key={index} class="parameter-item">
          <Field label={c.key}>
            <Typed
              text={key}
              onDone={(to) =>
                void (to.trim() && !Object.hasOwn(row, to.trim()) && onValue(renamed(row, key, to.trim())))
              }
            />
          </Field>
          <Parameter
            {...props}
            label={c.value}
            hint={undefined}
            schema={item}
            value={one}
            onValue={(changed) => onValue(withKey(row, key, changed ?? ""))}
          />
          <Button
            small
            look="quiet"
            icon={icons.trash}
            label={c.remove(key)}
            onClick={() => onValue(unlessEmpty(withKey(row, key, undefined)))}
          />
        </div>
      ))}
      <div>
        <Button
          small
          icon={icons.plus}
          label={c.add(label)}
          onClick={() => onValue(withKey(row, freeName("name", row), ""))}
        >
          {c.addOne}
        </Button>
      </div>
    </Group>
  );
}

/** Any value: JSON where it reads as JSON, and else the text itself, such as `{customer.id}`. */
function anyValueIn(text: string): Value {
  try {
    return /^\s*-?\d{10}/.test(text) ? text : (JSON.parse(text) as JsonValue);
  } catch {
    return text || undefined;
  }
}

function Parameter(given: Props) {
  const { field, label, hint, context, value, onValue } = given;
  const schema = resolved(given.schema, context.definitions);
  const props = { ...given, schema };
  const item = resolved(
    schema.items ?? (typeof schema.additionalProperties === "object" ? schema.additionalProperties : {}),
    context.definitions,
  );
  const choices = choicesOf(field, schema.type === "array" ? item : schema, schema["x-choices"], context);
  const current = value ?? schema.default;
  const set = (to: Value) => onValue(same(to, schema.default) ? undefined : to);
  const inField = (control: Parameters<typeof Field>[0]["children"], more = hint) => (
    <Field label={label} hint={more}>
      {control}
    </Field>
  );

  if (isText(schema.anyOf ?? [])) return <TextField {...props} />;
  if (schema.$ref?.endsWith("/Condition")) {
    return (
      <Group label={label} hint={hint}>
        <ConditionField value={value} facts={context.vocabulary.facts} onValue={onValue} />
      </Group>
    );
  }
  if (choices && schema.type === "array") {
    return (
      <Group label={label} hint={hint}>
        <Several label={label} choices={choices} values={listOf(current).map(textOf)} onValues={set} />
      </Group>
    );
  }
  if (choices) {
    const chosen = (one: string) => set(schema.enum?.find((option) => textOf(option) === one) ?? (one || undefined));
    return inField(
      <Choice
        choices={schema.default === null ? [["", c.notSet], ...choices] : choices}
        value={textOf(current)}
        onChoice={chosen}
      />,
    );
  }
  switch (schema.type) {
    case "boolean":
      return (
        <div class="field">
          <label class="check">
            <input type="checkbox" checked={current === true} onChange={() => set(current !== true)} />
            {label}
          </label>
          {hint && <small>{hint}</small>}
        </div>
      );
    case "integer":
    case "number":
      return inField(
        <Typed
          text={textOf(value)}
          placeholder={textOf(schema.default)}
          onText={(text) => onValue(text.trim() ? numberIn(text) : undefined)}
        />,
      );
    case "string":
      return inField(
        <Typed
          rows={1}
          text={textOf(value)}
          placeholder={textOf(schema.default)}
          onText={(text) => onValue(text.trim() || undefined)}
        />,
      );
    case "array": {
      if (item.type !== "string") return <Items {...props} item={item} />;
      const linesIn = (text: string) =>
        text
          .split("\n")
          .map((line) => line.trim())
          .filter(Boolean);
      return inField(
        <Typed
          rows={3}
          text={listOf(current).map(textOf).join("\n")}
          onText={(text) => onValue(unlessEmpty(linesIn(text)))}
        />,
        hint ?? c.oneALine,
      );
    }
    case "object":
      if (!schema.properties) return <Pairs {...props} item={item} />;
      return (
        <Group label={label} hint={hint}>
          <Parameters schema={schema} context={context} row={rowOf(value)} onRow={(row) => onValue(unlessEmpty(row))} />
        </Group>
      );
    default: {
      const shown =
        typeof value === "string" && anyValueIn(value) === (value || undefined) ? value : JSON.stringify(value);
      return inField(<Typed rows={1} text={shown ?? ""} onText={(text) => onValue(anyValueIn(text))} />);
    }
  }
}

interface FormProps {
  schema: Schema;
  context: FormContext;
  row: Row;
  onRow: (row: Row) => void;
  /** Keys that another part of the page shows. */
  except?: string[];
}

export function Parameters({ schema: { properties = {} }, context, row, onRow, except = [] }: FormProps) {
  const unknown = Object.keys(row).filter((key) => !Object.hasOwn(properties, key));
  const fields = [...Object.entries(properties), ...unknown.map((key): [string, Schema] => [key, {}])];
  return (
    <>
      {fields
        .filter(([field]) => !except.includes(field))
        .map(([field, schema]) => {
          const ours = (context.builtIn || field === "max_visits") && Object.hasOwn(c.parameters, field);
          return (
            <Parameter
              key={field}
              field={field}
              label={ours ? c.parameters[field]! : (schema.title ?? field)}
              hint={ours ? c.parameterHints[field] : schema.description}
              schema={schema}
              context={context}
              value={row[field] ?? undefined}
              onValue={(value) => onRow(withKey(row, field, value))}
            />
          );
        })}
    </>
  );
}
