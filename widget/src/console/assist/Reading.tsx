import { useState } from "preact/hooks";
import type { Assistance, StaffMessage } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { type Language, language } from "../preferences";
import { Button } from "../ui/Button";
import { Withheld } from "./ComposerHelp";
import { w } from "./text";

const FOREIGN: Record<Language, RegExp> = {
  // Japanese, or two words in a row with no Chinese anywhere.
  zh: /\p{sc=Hiragana}|\p{sc=Katakana}|\p{sc=Thai}|^(?!.*\p{sc=Han}).*\p{L}{2}\P{L}? \p{L}/su,
  en: /(?![a-z])\p{L}/iu,
};

/** Offers to translate a customer's message that is not in the console's language. */
export function Reading({ message: { session_id, position, text } }: { message: StaffMessage }) {
  const { assist } = useDesk();
  const [answer, setAnswer] = useState<Assistance>();
  if (!assist.available.value || !FOREIGN[language.value].test(text)) return null;

  async function translate() {
    const body = { position, language: language.peek() };
    setAnswer(await api.post<Assistance>(`conversations/${session_id}/assist/reading`, body));
  }

  return (
    <div class="assist-reading" aria-live="polite">
      {answer?.text ? (
        <>
          <p class="text">{answer.text}</p>
          <small>{w.translated}</small>
        </>
      ) : (
        <>
          {answer && <Withheld blocks={answer.blocks ?? []} />}
          <Button small look="quiet" onClick={translate}>
            {w.tasks.translation}
          </Button>
        </>
      )}
    </div>
  );
}
