import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import { t } from "../text/catalogue";
import { Badge } from "../ui/Badge";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { useLoad } from "../ui/useLoad";
import { focusComposer } from "./places";

/** The FAQ's answers to the customer's last message. They are a convenience, so a failure just shows none. */
export function Suggestions({ opened }: { opened: Opened }) {
  const { link, drafts } = useDesk();
  const asked = opened.transcript.lastAsked.value;
  const due = asked > 0 && link.state.value === "online";
  const { value, error } = useLoad(() => link.call("suggest", { session_id: opened.id }), [asked], due);
  if (error || !value?.suggestions.length) return null;
  return (
    <div class="suggestions" role="group" aria-label={t.suggestions}>
      {value.suggestions.map(({ question, answer, stale }) => (
        <button
          key={question}
          title={`${question}\n\n${answer}`}
          onClick={() => {
            drafts.append(opened.id, "reply", answer);
            focusComposer();
          }}
        >
          <Icon path={icons.book} />
          <span>{question}</span>
          {stale && <Badge tone="warn">{t.stale}</Badge>}
        </button>
      ))}
    </div>
  );
}
