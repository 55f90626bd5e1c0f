import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Holiday, Opening, Workday } from "../../../core/wire";
import { Failure } from "../../failure";
import { t } from "../../text/catalogue";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Field, Form, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { w } from "../text";
import { type Editing, saveButton, Select, Ticks } from "./editing";

const USUAL_SHIFT: Opening = { days: ["mon", "tue", "wed", "thu", "fri"], start: "09:00", end: "18:00" };
const DATES = { type: "date", min: "2000-01-01", max: "2999-12-31" } as const;

interface RowsProps<T> {
  name: string;
  title: string;
  hint: string;
  add: string;
  given: T[];
  fresh: T;
  /** A row's fields. Their names start with `prefix`. */
  children: (row: T, prefix: string) => ComponentChildren;
}

/** Under `name`, the form lists the prefix of each row. */
function Rows<T>({ name, title, hint, add, given, fresh, children }: RowsProps<T>) {
  const [rows, setRows] = useState(given.map((row, key) => ({ row, key })));
  const nextKey = (rows.at(-1)?.key ?? -1) + 1;
  return (
    <section class="card stack" aria-label={title}>
      <div class="page-head">
        <div>
          <h2>{title}</h2>
          <p>{hint}</p>
        </div>
        <Button icon={icons.plus} onClick={() => setRows([...rows, { row: fresh, key: nextKey }])}>
          {add}
        </Button>
      </div>
      {rows.map(({ row, key }, index) => (
        <div key={key} class="calendar-row">
          <input type="hidden" name={name} value={`${name}${key}.`} />
          {children(row, `${name}${key}.`)}
          <Button
            look="quiet"
            icon={icons.trash}
            label={t.deleteThing(`${title} ${index + 1}`)}
            onClick={() => setRows(rows.filter((other) => other.key !== key))}
          />
        </div>
      ))}
    </section>
  );
}

function entered(form: FormData) {
  const rows = (name: string, ...fields: string[]) =>
    (form.getAll(name) as string[]).map((prefix) => {
      const given = fields.map((field) => [field, typed(form, prefix + field).trim() || undefined]);
      return Object.fromEntries(
        name === "hours" ? [...given, ["days", form.getAll(`${prefix}days`)]] : given,
      ) as unknown;
    });
  const hours = rows("hours", "start", "end") as Opening[];
  if (hours.some((shift) => !shift.days.length)) throw new Failure("no_day", w.tickADay);
  return {
    hours,
    holidays: rows("holidays", "first", "last", "name") as Holiday[],
    workdays: rows("workdays", "day", "like") as Workday[],
  };
}

export function Hours({ setup: { rules, time_zone, open_now }, save }: Editing) {
  return (
    <Form onSubmit={(form) => save(entered(form))} buttons={saveButton}>
      <p>
        <Badge tone={open_now ? "good" : "warn"}>{open_now ? w.openNow : w.closedNow}</Badge>
      </p>
      <Rows
        name="hours"
        title={w.shifts}
        hint={w.shiftsHint(time_zone)}
        add={w.addShift}
        given={rules.hours}
        fresh={USUAL_SHIFT}
      >
        {({ days, start, end }, prefix) => (
          <>
            <Ticks legend={w.days} name={`${prefix}days`} options={Object.entries(w.weekdays)} ticked={days} />
            <Field label={w.opens}>
              <input name={`${prefix}start`} type="time" required defaultValue={start.slice(0, 5)} />
            </Field>
            <Field label={w.closes}>
              <input name={`${prefix}end`} type="time" required defaultValue={end.slice(0, 5)} />
            </Field>
          </>
        )}
      </Rows>
      <Rows<Holiday>
        name="holidays"
        title={w.holidays}
        hint={w.holidaysHint}
        add={w.addHoliday}
        given={rules.holidays}
        fresh={{ first: "" }}
      >
        {({ first, last, name }, prefix) => (
          <>
            <Field label={w.firstDay}>
              <input name={`${prefix}first`} {...DATES} required defaultValue={first} />
            </Field>
            <Field label={w.lastDay}>
              <input name={`${prefix}last`} {...DATES} defaultValue={last} />
            </Field>
            <Field label={w.name}>
              <input name={`${prefix}name`} maxLength={64} autocomplete="off" defaultValue={name} />
            </Field>
          </>
        )}
      </Rows>
      <Rows<Workday>
        name="workdays"
        title={w.workdays}
        hint={w.workdaysHint}
        add={w.addWorkday}
        given={rules.workdays}
        fresh={{ day: "", like: "mon" }}
      >
        {({ day, like }, prefix) => (
          <>
            <Field label={w.date}>
              <input name={`${prefix}day`} {...DATES} required defaultValue={day} />
            </Field>
            <Field label={w.worksLike}>
              <Select name={`${prefix}like`} options={w.weekdays} initial={like} />
            </Field>
          </>
        )}
      </Rows>
    </Form>
  );
}
