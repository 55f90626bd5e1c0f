/** The channels, sites and pages that an entry or a flow is limited to. The server reads what is typed. */
import type { SideFlowView, TrialCustomer } from "../../../core/wire";
import { language } from "../../preferences";
import { named, t } from "../../text/catalogue";
import { Field, typed } from "../../ui/Form";
import { p } from "./text";

export const CHANNELS = ["web", "wechat", "miniprogram", "wechat_kf", "email"];

export const ruleName = (rule: string) => (CHANNELS.includes(rule) ? named(t.channels, rule) : rule);

export const placesOf = (rules: readonly string[]) => rules.map(ruleName).join(t.comma);

/** Short enough for a badge. */
export const onlyOn = (rules: readonly string[]) => p.onlyOn(ruleName(rules[0]!).slice(0, 40), rules.length - 1);

/** Somewhere that a side flow runs, for trying it. */
export function locationOn({ where, taken }: SideFlowView): Pick<TrialCustomer, "channel" | "page"> {
  const rule = where.find((one) => !taken.includes(one)) ?? "";
  if (CHANNELS.includes(rule) || rule.startsWith("channel:")) return { channel: rule.replace("channel:", "") };
  return { page: rule.replace(/^\*\./, "").replace(/\/\*$/, "/").replaceAll("*", "x") };
}

export const rulesIn = (form: FormData) => [typed(form, "where")];

interface Props {
  label: string;
  rules: readonly string[] | undefined;
  required?: boolean;
}

export function RulesField({ label, rules = [], required }: Props) {
  return (
    <Field label={label} hint={p.rulesHint}>
      <input
        name="where"
        required={required}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        placeholder={required ? undefined : p.anywhere}
        // The channels' Chinese names can be typed too; their English ones have spaces, and cannot.
        defaultValue={language.value === "zh" ? placesOf(rules) : rules.join(", ")}
      />
    </Field>
  );
}
