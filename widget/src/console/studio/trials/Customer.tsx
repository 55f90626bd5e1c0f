import type { TrialCustomer } from "../../../core/wire";
import { language } from "../../preferences";
import { t } from "../../text/catalogue";
import { Field, typed } from "../../ui/Form";
import { s } from "../text";

export function customerIn(form: FormData): TrialCustomer {
  const tier = (typed(form, "tier") || undefined) as TrialCustomer["tier"];
  return { id: typed(form, "customer").trim() || undefined, tier, locale: language.value };
}

/** Who the bot believes that it is talking to. */
export function CustomerFields({ customer }: { customer?: TrialCustomer }) {
  return (
    <div class="fields narrow">
      <Field label={s.customerId} hint={s.customerIdHint}>
        <input name="customer" autocomplete="off" maxLength={128} defaultValue={customer?.id} />
      </Field>
      <Field label={t.tier}>
        <select name="tier">
          {Object.entries(t.tiers).map(([tier, name]) => (
            <option key={tier} value={tier} selected={tier === customer?.tier}>
              {name}
            </option>
          ))}
        </select>
      </Field>
    </div>
  );
}
