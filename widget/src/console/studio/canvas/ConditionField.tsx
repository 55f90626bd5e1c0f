import type { JsonValue } from "../../../core/wire";
import { named } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { conditionOf, factFor, OPERATORS, type Test, testsIn } from "./conditions";
import { listOf, textOf, type Value } from "./data";
import { Choice, numberIn, Several, Typed } from "./inputs";
import { c } from "./text";
import type { Choices, Fact } from "./vocabulary";

const takesYesOrNo = (fact: Fact, operator: string) => fact.kind === "flag" || operator === "present";
const takesNumber = (operator: string) => operator === "at_least" || operator === "below";
const oneOrAll = (values: string[]) => (values.length === 1 ? values[0]! : values);

/** A flow can test a fact only once with each operator. */
const freeOperators = (fact: Fact, others: Test[], name = fact.name) =>
  OPERATORS[fact.kind].filter((operator) => !others.some((test) => test.fact === name && test.operator === operator));

function fresh(fact: Fact, operator: string, name = fact.name): Test {
  return { fact: name, operator, value: takesYesOrNo(fact, operator) ? true : takesNumber(operator) ? 0 : [] };
}

function TestValue({ fact, test, onValue }: { fact: Fact; test: Test; onValue: (value: JsonValue) => void }) {
  const values = listOf(test.value).map(textOf);
  if (takesYesOrNo(fact, test.operator)) {
    const choices: Choices = [
      ["true", c.yes],
      ["false", c.no],
    ];
    return (
      <Choice
        aria-label={c.value}
        choices={choices}
        value={values.join()}
        onChoice={(one) => onValue(one === "true")}
      />
    );
  }
  if (takesNumber(test.operator))
    return <Typed aria-label={c.value} text={values.join()} onText={(text) => onValue(numberIn(text))} />;
  if (fact.kind === "choice")
    return <Several label={c.value} choices={fact.values} values={values} onValues={(all) => onValue(oneOrAll(all))} />;
  const wordsIn = (text: string) =>
    text
      .split(/[,，、;；\n]/)
      .map((word) => word.trim())
      .filter(Boolean);
  return (
    <Typed
      aria-label={c.value}
      placeholder={c.anyOfThese}
      text={values.join(", ")}
      onText={(text) => onValue(oneOrAll(wordsIn(text)))}
    />
  );
}

interface RowProps {
  test: Test;
  others: Test[];
  facts: Fact[];
  onTest: (test: Test) => void;
  onRemove: (() => void) | undefined;
}

function TestRow({ test, others, facts, onTest, onRemove }: RowProps) {
  const fact = factFor(test.fact, facts);
  const offered = facts.filter((one) => one === fact || freeOperators(one, others).length);
  const operators = new Set([...freeOperators(fact, others, test.fact), test.operator]);

  function chooseFact(name: string) {
    const chosen = factFor(name, facts);
    onTest(fresh(chosen, freeOperators(chosen, others)[0]!));
  }

  function chooseOperator(operator: string) {
    const blank = fresh(fact, operator, test.fact);
    const alike = typeof blank.value === typeof fresh(fact, test.operator).value;
    onTest(alike ? { ...test, operator } : blank);
  }

  return (
    <div class="test">
      <div class="inline">
        <Choice
          aria-label={c.fact}
          choices={offered.map(({ name, title }) => [name, title])}
          value={fact.name}
          onChoice={chooseFact}
        />
        {fact.kind !== "flag" && (
          <Choice
            aria-label={c.operator}
            choices={[...operators].map((one) => [one, named(c.operators, one)])}
            value={test.operator}
            onChoice={chooseOperator}
          />
        )}
        {onRemove && <Button small look="quiet" icon={icons.close} label={c.remove(fact.title)} onClick={onRemove} />}
      </div>
      {fact.kind === "family" && (
        <Typed
          aria-label={c.factPath}
          placeholder={c.factPath}
          text={test.fact.slice(fact.name.length + 1)}
          onDone={(path) => onTest({ ...test, fact: [fact.name, path.trim()].filter(Boolean).join(".") })}
        />
      )}
      <TestValue fact={fact} test={test} onValue={(value) => onTest({ ...test, value })} />
    </div>
  );
}

export function ConditionField({
  value,
  facts,
  onValue,
}: {
  value: Value;
  facts: Fact[];
  onValue: (value: JsonValue) => void;
}) {
  const alternatives = testsIn(value);
  const count = alternatives.flat().length;
  const put = (index: number, tests: Test[]) =>
    onValue(conditionOf(alternatives.toSpliced(index, 1, ...(tests.length ? [tests] : []))));
  const another = (others: Test[]) => {
    const fact = facts.find(({ name }) => !others.some((test) => test.fact === name))!;
    return fresh(fact, OPERATORS[fact.kind][0]!);
  };
  const addOr = (
    <Button small icon={icons.plus} onClick={() => put(alternatives.length, [another([])])}>
      {alternatives.length ? c.or : c.addOne}
    </Button>
  );
  return (
    <>
      {alternatives.map((tests, index) => (
        <div key={index} class="alternative">
          {index > 0 && <small>{c.or}</small>}
          {tests.map((test, row) => (
            <TestRow
              key={row}
              test={test}
              others={tests.toSpliced(row, 1)}
              facts={facts}
              onTest={(changed) => put(index, tests.with(row, changed))}
              onRemove={count > 1 ? () => put(index, tests.toSpliced(row, 1)) : undefined}
            />
          ))}
          <div class="studio-row">
            <Button small icon={icons.plus} onClick={() => put(index, [...tests, another(tests)])}>
              {c.and}
            </Button>
            {index === alternatives.length - 1 && addOr}
          </div>
        </div>
      ))}
      {!alternatives.length && <div>{addOr}</div>}
    </>
  );
}
