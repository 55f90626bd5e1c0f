import { useState } from "preact/hooks";
import type { TrialCustomer } from "../../../core/wire";
import { language } from "../../preferences";
import { t } from "../../text/catalogue";
import { Field, typed } from "../../ui/Form";
import { useLoad } from "../../ui/useLoad";
import { CHANNELS, ruleName } from "../places/rules";
import { loadSideFlows } from "../places/sideFlows";
import { p } from "../places/text";
import { s } from "../text";

export function customerIn(form: FormData): TrialCustomer {
  const tier = (typed(form, "tier") || undefined) as TrialCustomer["tier"];
  const channel = typed(form, "channel") || "web";
  const page = channel === "web" ? typed(form, "page").trim() : "";
  return { id: typed(form, "customer").trim() || undefined, tier, locale: language.value, channel, page };
}

/** Who the bot believes that it is talking to. */
export function CustomerFields({ customer }: { customer?: TrialCustomer }) {
  const [channel, setChannel] = useState(customer?.channel ?? "web");
  const sides = useLoad(loadSideFlows, []).value ?? [];
  const own = sides.flatMap(({ where }) => where.flatMap((rule) => /^channel:(.+)/.exec(rule)?.[1] ?? []));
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
      <Field label={p.channel}>
        <select name="channel" value={channel} onChange={(event) => setChannel(event.currentTarget.value)}>
          {[...new Set([...CHANNELS, ...own])].map((name) => (
            <option key={name} value={name}>
              {ruleName(name)}
            </option>
          ))}
        </select>
      </Field>
      <Field label={p.page} hint={p.pageHint}>
        <input
          name="page"
          autocomplete="off"
          maxLength={500}
          disabled={channel !== "web"}
          defaultValue={customer?.page}
        />
      </Field>
    </div>
  );
}
