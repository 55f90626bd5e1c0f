import { useEffect, useRef, useState } from "preact/hooks";
import type * as wire from "../../core/wire";
import { maxChars } from "./Composer";
import { Icon } from "./Icon";
import type { ChatProps } from "./props";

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
  const [picked, setPicked] = useState(0);
  const [comment, setComment] = useState("");
  const [state, setState] = useState<"sending" | "failed">();
  const done = message.score !== undefined;
  const score = message.score ?? picked;

  async function submit(event: Event) {
    event.preventDefault();
    setState("sending");
    const taken = await chat.rate(message.seq, score, comment.trim());
    setState(taken ? undefined : "failed");
    if (taken) refocus();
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
              onChange={() => setPicked(index + 1)}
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
            onInput={(event) => setComment(event.currentTarget.value)}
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

/** Shown while the wait that it was made in lasts. */
export function Offer({ chat, words, message, refocus }: Props) {
  const [step, setStep] = useState<"choosing" | "writing" | "left">("choosing");
  const [text, setText] = useState("");
  const [contact, setContact] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), [step]);
  const latest = chat.transcript.last(({ role }) => role === "system" || role === "agent");
  const standing = !chat.withBot && latest?.seq === message.seq;

  function submit(event: Event) {
    event.preventDefault();
    if (!text.trim()) return;
    chat.leaveMessage(text.trim(), contact.trim());
    setStep("left");
    refocus();
  }

  // What has been typed stays, even if an agent arrives meanwhile.
  if (step === "left" || !(standing || (step === "writing" && text))) return null;
  if (step === "choosing") {
    return (
      <div class="chips">
        <button class="pill" onClick={() => setStep("writing")}>
          {words.leaveMessage}
        </button>
        <button
          class="pill"
          onClick={() => {
            chat.request("leave_queue");
            refocus();
          }}
        >
          {words.backToBot}
        </button>
      </div>
    );
  }
  return (
    <form class="card form" aria-label={words.leaveMessage} onSubmit={submit}>
      <label>
        {words.yourMessage}
        <textarea
          ref={field}
          rows={3}
          maxLength={maxChars(chat)}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <label>
        {words.contact}
        <input type="text" maxLength={200} value={contact} onInput={(event) => setContact(event.currentTarget.value)} />
      </label>
      <div class="actions">
        <button type="button" class="link" onClick={() => setStep("choosing")}>
          {words.cancel}
        </button>
        <button class="primary" disabled={!text.trim()}>
          {words.submitMessage}
        </button>
      </div>
    </form>
  );
}
