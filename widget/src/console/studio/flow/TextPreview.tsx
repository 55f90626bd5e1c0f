import type { FlowText, FlowTextPreview } from "../../../core/wire";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { useLoad } from "../../ui/useLoad";
import { useSettled } from "../../ui/useSettled";
import { s } from "../text";

const TYPING_MS = 300;

/** How a text reads for a customer whose name is not known, and for the greeting, where else it is shown. */
export function TextPreview({ text }: { text: FlowText }) {
  const settled = useSettled(text, TYPING_MS);
  const { value } = useLoad(() => api.post<FlowTextPreview>("flows/texts/preview", settled), [settled]);
  if (!value) return null;
  const guest = Object.entries(value.guest);
  const set = Object.entries(value.opens_with ?? {}) as [keyof typeof t.languages, string][];
  return (
    <>
      {guest.length > 0 && (
        <div class="talk" role="group" aria-label={s.guestSees}>
          <small>{s.guestSees}</small>
          {guest.map(([code, words]) => (
            <p key={code} class="talk-bot text" lang={code}>
              {words}
            </p>
          ))}
        </div>
      )}
      {value.opens_with && <p class="notice">{s.greetingHint}</p>}
      {set.map(([code, words]) => (
        <p key={code} class="notice warn">
          {s.greetingIsSet(t.languages[code], words)}
        </p>
      ))}
    </>
  );
}
