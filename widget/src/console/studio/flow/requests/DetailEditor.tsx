import { useState } from "preact/hooks";
import type { DetailFields, DetailVerdict } from "../../../../core/wire";
import { explain } from "../../../failure";
import { t } from "../../../text/catalogue";
import { Field } from "../../../ui/Form";
import { useLoad } from "../../../ui/useLoad";
import { useSettled } from "../../../ui/useSettled";
import { ask, numberIn, shownQuestion, writtenQuestion } from "./forms";
import { r } from "./text";

const SHARERS_NAMED = 4;

interface Props {
  detail: DetailFields;
  source: string;
  saved: DetailFields | undefined;
  /** The other requests that ask for it. */
  sharers: string[];
  change: (fields: Partial<DetailFields>) => void;
}

function Trial({ detail, source }: Pick<Props, "detail" | "source">) {
  const [reply, setReply] = useState("");
  const asked = useSettled(JSON.stringify(reply.trim() && { detail, reply }), 400);
  const { value, error } = useLoad(async () => {
    const trial = JSON.parse(asked) as object | "";
    return trial ? ask<DetailVerdict>("/detail", source, trial) : undefined;
  }, [asked]);
  const verdict = value && (value.value ? r.accepted(value.value) : r.notAccepted(value.said?.join(" ") ?? ""));
  return (
    <div class="field detail-trial">
      <Field label={r.tryIt}>
        <input
          autocomplete="off"
          maxLength={500}
          placeholder={r.tryHint}
          value={reply}
          onInput={(event) => setReply(event.currentTarget.value)}
          // Enter would save the whole form.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Field>
      <small role="status" class={`fate ${error === undefined && value?.value ? "good" : "bad"}`}>
        {error === undefined ? verdict : explain(error)}
      </small>
    </div>
  );
}

export function DetailEditor({ detail, source, saved, sharers, change }: Props) {
  const { kind } = detail;
  const text = (key: "label" | "ask" | "choices" | "sample" | "pattern") => ({
    name: key,
    autocomplete: "off",
    required: key !== "ask",
    value: detail[key] ?? "",
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => change({ [key]: currentTarget.value }),
  });
  const number = (key: "max_length" | "at_least" | "at_most") => ({
    name: key,
    placeholder: r.noLimit,
    defaultValue: detail[key],
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) => change({ [key]: numberIn(currentTarget) }),
  });
  const kinds = Object.entries(r.kinds);
  const named = sharers.slice(0, SHARERS_NAMED).join(t.comma) + (sharers.length > SHARERS_NAMED ? "…" : "");
  return (
    <>
      {sharers.length > 0 && <small>{r.shared(named)}</small>}
      <div class="fields">
        <Field label={r.label}>
          <input {...text("label")} maxLength={60} placeholder={r.labelSample} />
        </Field>
        <Field label={r.ask}>
          <input
            {...text("ask")}
            value={shownQuestion(detail.ask)}
            onInput={(event) => change({ ask: writtenQuestion(event.currentTarget.value) })}
            maxLength={500}
            placeholder={saved ? undefined : r.askSample}
          />
        </Field>
      </div>
      <div class="fields">
        {saved?.kind !== "other" && (
          <Field label={r.kind}>
            <select value={kind} onChange={(event) => change({ kind: event.currentTarget.value as typeof kind })}>
              {kinds.map(([name, words]) => (
                <option key={name} value={name}>
                  {words}
                </option>
              ))}
            </select>
          </Field>
        )}
        {(kind === "words" || kind === "text") && (
          <Field label={r.maxLength}>
            <input {...number("max_length")} type="number" min={1} max={300} />
          </Field>
        )}
        {kind === "choices" && (
          <Field label={r.choices} hint={r.choicesHint}>
            <textarea {...text("choices")} rows={3} />
          </Field>
        )}
        {kind === "number" && (
          <div class="fields narrow">
            <Field label={r.atLeast}>
              <input {...number("at_least")} type="number" step="any" />
            </Field>
            <Field label={r.atMost}>
              <input {...number("at_most")} type="number" step="any" />
            </Field>
          </div>
        )}
        {kind === "code" && (
          <Field label={r.sample} hint={r.sampleHint}>
            <input {...text("sample")} maxLength={60} />
          </Field>
        )}
        {kind === "pattern" && (
          <Field label={r.pattern}>
            <input {...text("pattern")} maxLength={500} spellcheck={false} />
          </Field>
        )}
        <Trial detail={detail} source={source} />
      </div>
      <label class="check">
        <input type="checkbox" checked={!detail.required} onChange={() => change({ required: !detail.required })} />
        {r.optional}
      </label>
    </>
  );
}
