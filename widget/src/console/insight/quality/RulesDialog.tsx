import type { FindingKind, QualitySetup } from "../../../core/wire";
import { Failure, hasCode } from "../../failure";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { w } from "../text";

const LIMITS = { slow_bot_s: "slowBot", slow_agent_s: "slowAgent", slow_queue_s: "slowQueue" } as const;
const WEEK_S = 7 * 24 * 3600;

function Rules({ rules, onClose }: { rules: QualitySetup; onClose: () => void }) {
  async function save(form: FormData) {
    const numbers = [...Object.keys(LIMITS), "low_rating"].map((name) => [name, Number(typed(form, name))] as const);
    // A list is as often pasted with commas as typed a line at a time.
    const words = typed(form, "words").split(/[\n\t,，、;；]/);
    const changes = {
      ...Object.fromEntries(numbers),
      checks: form.getAll("checks"),
      forbidden_words: words.map((word) => word.trim()).filter(Boolean),
      ...(rules.has_model && { judge_guidance: typed(form, "guidance") }),
    };
    await api.put("quality/rules", { ...rules, ...changes }).catch((error: unknown) => {
      throw hasCode(error, "conflict") ? new Failure("rules_changed", w.rulesChanged) : error;
    });
    toast(w.rulesSaved);
  }

  return (
    <FormDialog title={w.rulesTitle} action={t.save} onSubmit={save} onClose={onClose}>
      <div class="checks">
        {(Object.keys(w.findingKinds) as FindingKind[]).map((kind) => {
          const possible = kind !== "judgement" || rules.has_model;
          return (
            <label key={kind} class="check">
              <input
                type="checkbox"
                name="checks"
                value={kind}
                disabled={!possible}
                defaultChecked={rules.checks.includes(kind)}
              />
              <span>
                {w.findingKinds[kind]} <small>{possible ? w.findingHints[kind] : w.needsModel}</small>
              </span>
            </label>
          );
        })}
      </div>
      <div class="fields narrow">
        {(Object.keys(LIMITS) as (keyof typeof LIMITS)[]).map((name) => (
          <Field key={name} label={w[LIMITS[name]]}>
            <input type="number" name={name} required min={1} max={WEEK_S} defaultValue={rules[name]} />
          </Field>
        ))}
      </div>
      <Field label={w.lowRating}>
        <select name="low_rating">
          {[1, 2, 3, 4].map((score) => (
            <option key={score} value={score} selected={score === rules.low_rating}>
              {w.starsOrFewer(score)}
            </option>
          ))}
        </select>
      </Field>
      <Field label={w.forbiddenWords} hint={t.onePerLine}>
        <textarea name="words" rows={4} defaultValue={rules.forbidden_words.join("\n")} />
      </Field>
      {rules.has_model && (
        <Field label={w.judgeGuidance}>
          <textarea name="guidance" rows={2} maxLength={2000} defaultValue={rules.judge_guidance} />
        </Field>
      )}
    </FormDialog>
  );
}

export function RulesDialog({ onClose }: { onClose: () => void }) {
  const rules = useLoad(() => api.get<QualitySetup>("quality/rules"), []);
  if (rules.value) return <Rules rules={rules.value} onClose={onClose} />;
  return rules.error === undefined ? null : (
    <Dialog title={w.rulesTitle} onClose={onClose}>
      <Loaded from={rules}>{() => null}</Loaded>
    </Dialog>
  );
}
