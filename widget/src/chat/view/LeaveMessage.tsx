import { useEffect, useRef, useState } from "preact/hooks";
import type * as wire from "../../core/wire";
import { isContact } from "../state/contact";
import type { Conversation } from "../state/conversation";
import { type ChatProps, limitsOf } from "./props";
import { useDraft } from "./useDraft";

interface Props extends ChatProps {
  refocus: () => void;
}

const useForm = (chat: Conversation) => useDraft<{ text: string; contact: string }>(chat, "message");

/** An offer stands while the wait that it was made in lasts. */
export function standingOffer(chat: Conversation): wire.Message | undefined {
  const latest = chat.transcript.last(({ role }) => role !== "customer");
  return !chat.withBot && latest?.kind === "offer" ? latest : undefined;
}

export function Offer({ chat, words, message, refocus }: Props & { message: wire.Message }) {
  const [form, setForm] = useForm(chat);
  const left = chat.outbox.items.some(({ event }) => event === "leave_message");
  if (form || left || standingOffer(chat)?.seq !== message.seq) return null;
  return (
    <div class="chips">
      <button class="pill" onClick={() => setForm({ text: "", contact: "" })}>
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

export function LeaveMessage({ chat, words, refocus }: Props) {
  const [form, setForm] = useForm(chat);
  const [checked, setChecked] = useState(false);
  const textField = useRef<HTMLTextAreaElement>(null);
  const contactField = useRef<HTMLInputElement>(null);
  useEffect(() => void (form?.text || textField.current?.focus()), [!form]);
  // What has been typed stays, even if an agent arrives meanwhile.
  if (!form || !(form.text || form.contact || standingOffer(chat))) return null;
  const [text, contact] = [form.text.trim(), form.contact.trim()];
  const wrong = !!contact && !isContact(contact);

  function end() {
    setForm(undefined);
    setChecked(false);
    refocus();
  }

  function submit(event: Event) {
    event.preventDefault();
    setChecked(true);
    if (wrong) return contactField.current?.focus();
    if (!text) return;
    chat.leaveMessage(text, contact);
    end();
  }

  return (
    <form class="card form" aria-label={words.leaveMessage} onSubmit={submit}>
      <label>
        {words.yourMessage}
        <textarea
          ref={textField}
          rows={3}
          maxLength={limitsOf(chat).max_message_chars}
          value={form.text}
          onInput={(event) => setForm({ ...form, text: event.currentTarget.value })}
        />
      </label>
      <label>
        {words.contact}
        <input
          ref={contactField}
          type="text"
          inputMode="email"
          maxLength={200}
          value={form.contact}
          aria-invalid={checked && wrong}
          aria-describedby="contact-problem"
          onInput={(event) => setForm({ ...form, contact: event.currentTarget.value })}
        />
      </label>
      {checked && wrong && (
        <div id="contact-problem" class="problem" role="alert">
          {words.badContact}
        </div>
      )}
      <div class="actions">
        <button type="button" class="link" onClick={end}>
          {words.cancel}
        </button>
        <button class="primary" disabled={!text}>
          {words.submitMessage}
        </button>
      </div>
    </form>
  );
}
