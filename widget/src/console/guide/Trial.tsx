import { useState } from "preact/hooks";
import type { TrialStarted, TrialTurn } from "../../core/wire";
import { api } from "../http";
import { EntryChooser } from "../insight/gaps/dialogs";
import { language } from "../preferences";
import { changing, reworded } from "../studio/draft";
import { EntryDialog } from "../studio/knowledge/EntryDialog";
import { s } from "../studio/text";
import { Move, Outcome } from "../studio/trials/Exchange";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/Form";
import { toastFailure } from "../ui/Toasts";
import type { StepProps } from "./step";
import { g } from "./text";

const QUESTIONS_TO_TRY = 5;

/** Each as a new customer's first message, so that one miss does not hand the next to a person. */
async function replyTo(question: string): Promise<TrialTurn> {
  const { id } = await api.post<TrialStarted>("playgrounds", { customer: { locale: language.peek() } });
  return api.post<TrialTurn>(`playgrounds/${id}/moves`, { say: [question] }).catch(reworded);
}

export function Trial({ guide, reload, change }: StepProps) {
  const tried = guide.tried ?? 0;
  const [typed, setTyped] = useState("");
  const [turns, setTurns] = useState(new Map<string, TrialTurn>());
  const [writing, setWriting] = useState<string>();
  const [adding, setAdding] = useState<string>();

  async function ask(question: string) {
    const turn = await replyTo(question);
    setTurns((before) => new Map(before).set(question, turn));
  }

  async function submit() {
    const question = typed.trim();
    if (!question) return;
    await ask(question);
    setTyped((since) => (since === typed ? "" : since));
    if (!turns.has(question) && tried < QUESTIONS_TO_TRY) await change({ tried: tried + 1 });
  }

  /** Shows what the mended FAQ says. */
  function taught(question: string) {
    reload();
    ask(question).catch(toastFailure);
  }

  async function addTo(entry: string, question: string) {
    await changing(api.post(`entries/${encodeURIComponent(entry)}/phrasings`, { phrasings: [question] }));
    taught(question);
  }

  return (
    <>
      <div class="one-line">
        <Form
          onSubmit={submit}
          buttons={(busy) => (
            <Button submit look="primary" busy={busy}>
              {g.ask}
            </Button>
          )}
        >
          <Field label={g.question(tried, QUESTIONS_TO_TRY)}>
            <input maxLength={500} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
          </Field>
        </Form>
      </div>
      <div class="stack" aria-live="polite">
        {[...turns].reverse().map(([question, turn]) => (
          <div key={question} class="talk guide-turn">
            <Move move={{ say: [question] }} />
            <Outcome outcome={turn} />
            <div class="studio-row">
              <small>{g.notRight}</small>
              <Button small look="quiet" onClick={() => setAdding(question)}>
                {g.addToAnEntry}
              </Button>
              <Button small look="quiet" onClick={() => setWriting(question)}>
                {s.newEntry}
              </Button>
            </div>
          </div>
        ))}
      </div>
      {writing && (
        <EntryDialog
          start={{ question: writing }}
          categories={[]}
          onSaved={() => taught(writing)}
          onClose={() => setWriting(undefined)}
        />
      )}
      {adding && (
        <EntryChooser
          phrasings={[adding]}
          onChoose={(entry) => addTo(entry, adding)}
          onClose={() => setAdding(undefined)}
        />
      )}
    </>
  );
}
