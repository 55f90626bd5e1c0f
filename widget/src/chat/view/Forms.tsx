import { useState } from "preact/hooks";
import type * as wire from "../../core/wire";
import { Icon } from "./Icon";
import type { ChatProps } from "./props";
import { useDraft } from "./useDraft";

interface Props extends ChatProps {
  message: wire.Message;
  refocus: () => void;
}

export function Feedback({ chat, words, message }: Props) {
  const [failed, setFailed] = useState(false);
  const { helpful } = message;
  return (
    <div class="meta feedback">
      {[true, false].map((value) => (
        <button
          class={value ? "tool" : "tool against"}
          aria-label={value ? words.helpful : words.unhelpful}
          title={value ? words.helpful : words.unhelpful}
          aria-pressed={helpful === value}
          onClick={async () => helpful !== value && setFailed(!(await chat.giveFeedback(message.seq, value)))}
        >
          <Icon name="thumb" />
        </button>
      ))}
      {failed ? (
        <span class="problem">{words.tryAgain}</span>
      ) : (
        helpful !== undefined && (helpful ? words.thanks : words.sorry)
      )}
    </div>
  );
}

export function Rating({ chat, words, message, refocus }: Props) {
  const [draft, setDraft] = useDraft<{ picked?: number; comment?: string }>(chat, `rating/${message.at}`);
  const { picked = 0, comment = "" } = draft ?? {};
  const [state, setState] = useState<"sending" | "failed">();
  const done = message.score !== undefined;
  const score = message.score ?? picked;

  async function submit(event: Event) {
    event.preventDefault();
    setState("sending");
    const taken = await chat.rate(message.seq, score, comment.trim());
    setState(taken ? undefined : "failed");
    if (!taken) return;
    setDraft(undefined);
    refocus();
  }

  return (
    <form class="card form rating" onSubmit={submit}>
      <div class="stars" role="radiogroup" aria-label={words.rating}>
        {words.scores.map((label, index) => (
          <label class={index < score ? "lit" : ""} title={label}>
            <input
              type="radio"
              name="score"
              aria-label={label}
              checked={score === index + 1}
              disabled={done}
              onChange={() => setDraft({ comment, picked: index + 1 })}
            />
            <Icon name="star" />
          </label>
        ))}
      </div>
      {score > 0 && <div class="note">{done ? words.rated : words.scores[score - 1]}</div>}
      {score > 0 && !done && (
        <>
          <textarea
            rows={2}
            maxLength={1000}
            aria-label={words.comment}
            placeholder={words.comment}
            value={comment}
            onInput={(event) => setDraft({ picked, comment: event.currentTarget.value })}
          />
          {state === "failed" && <div class="problem">{words.tryAgain}</div>}
          <button class="primary" disabled={state === "sending"}>
            {words.submitRating}
          </button>
        </>
      )}
    </form>
  );
}
