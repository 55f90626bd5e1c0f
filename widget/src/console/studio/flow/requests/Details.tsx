import { useState } from "preact/hooks";
import type { DetailFields } from "../../../../core/wire";
import { t } from "../../../text/catalogue";
import { Button } from "../../../ui/Button";
import { icons } from "../../../ui/icons";
import { DetailEditor } from "./DetailEditor";
import { capitalised, NEW, shownQuestion } from "./forms";
import type { PartProps } from "./RequestEditor";
import { r } from "./text";

export function Details({ request, forms, source, change }: PartProps) {
  const { details = [] } = request;
  const [opened, setOpened] = useState<string[]>([]);
  const set = (details: DetailFields[]) => change({ details });
  const others = forms.details.filter(({ name }) => !details.some((each) => each.name === name));
  const sharers = (detail: DetailFields) =>
    forms.requests
      .filter((each) => each.name !== request.name && each.details?.some(({ name }) => name === detail.name))
      .map(({ title }) => title);

  function addNew() {
    const name = NEW + String(Math.max(0, ...details.map((each) => Number(each.name) || 0)) + 1);
    set([...details, { name, label: "", kind: "words", required: true }]);
  }

  function addKnown(select: HTMLSelectElement) {
    set([...details, ...others.filter(({ name }) => name === select.value)]);
    select.value = "";
  }

  function drop({ name }: DetailFields) {
    const sent = Object.entries(request.arguments ?? {}).filter(([, value]) => value !== `{details.${name}}`);
    change({ details: details.filter((each) => each.name !== name), arguments: Object.fromEntries(sent) });
  }

  return (
    <>
      <p class="muted">{r.askingHint}</p>
      {details.map((detail, index) => {
        const open = detail.name.startsWith(NEW) || opened.includes(detail.name);
        const label = capitalised(detail.label) || r.label;
        return (
          <div key={detail.name} class="request-detail stack" role="group" aria-label={label}>
            <div class="detail-head">
              <b>{label}</b>
              <span class="muted grow">
                {!open && (detail.required ? shownQuestion(detail.ask, request.title || undefined) : r.optional)}
              </span>
              {!open && (
                <Button
                  small
                  look="quiet"
                  icon={icons.edit}
                  label={t.editThing(label)}
                  onClick={() => setOpened([...opened, detail.name])}
                />
              )}
              {index > 0 && (
                <Button
                  small
                  look="quiet"
                  class="upwards"
                  icon={icons.down}
                  label={r.moveUp(label)}
                  onClick={() => set(details.toSpliced(index - 1, 2, detail, details[index - 1]!))}
                />
              )}
              <Button small look="quiet" icon={icons.trash} label={r.drop(label)} onClick={() => drop(detail)} />
            </div>
            {open && (
              <DetailEditor
                detail={detail}
                source={source}
                saved={forms.details.find(({ name }) => name === detail.name)}
                sharers={sharers(detail)}
                change={(fields) => set(details.with(index, { ...detail, ...fields }))}
              />
            )}
          </div>
        );
      })}
      <div class="detail-adding">
        <Button icon={icons.plus} onClick={addNew}>
          {r.addNew}
        </Button>
        <select aria-label={r.addKnown} onChange={(event) => addKnown(event.currentTarget)}>
          <option value="">{r.addKnown}</option>
          {others.map(({ name, label }) => (
            <option key={name} value={name}>
              {capitalised(label)}
            </option>
          ))}
        </select>
      </div>
    </>
  );
}
