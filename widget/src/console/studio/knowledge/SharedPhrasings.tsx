/** Phrasings that another entry has too. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { EntryClaim, EntryView, SharedPhrasing, SharedPhrasings } from "../../../core/wire";
import { api } from "../../http";
import { typed } from "../../ui/Form";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { useSettled } from "../../ui/useSettled";
import { linesOf } from "../lines";
import { rulesIn } from "../places/rules";
import { s } from "../text";

const TYPING_MS = 400;

export function SharedNotice({ shared }: { shared: SharedPhrasing[] | undefined }) {
  if (!shared?.length) return null;
  const lines = shared.map(({ text, question }) => s.sharedPhrasing(text, question));
  return (
    <p class="notice warn text" role="status">
      {[...lines, s.sharedPhrasingHint].join("\n")}
    </p>
  );
}

/** For phrasings that are not saved yet. */
export function WouldShare(props: EntryClaim) {
  const claim = useSettled(JSON.stringify(props), TYPING_MS);
  const found = useLoad(() => api.post<SharedPhrasings>("entries/shared", JSON.parse(claim) as object), [claim]);
  return <SharedNotice shared={found.error === undefined ? found.value?.items : []} />;
}

/** Follows the fields `question`, `similar` and `where` of the form around it. */
export function SharedAsTyped({ id }: { id?: string | undefined }) {
  const mark = useRef<HTMLInputElement>(null);
  const [claim, setClaim] = useState<EntryClaim>();
  useEffect(() => {
    const form = mark.current!.form!;
    function read() {
      const fields = new FormData(form);
      const phrasings = [typed(fields, "question"), ...linesOf(typed(fields, "similar"))];
      setClaim({ id, phrasings, where: rulesIn(fields) });
    }
    read();
    form.addEventListener("input", read);
    return () => form.removeEventListener("input", read);
  }, []);
  return (
    <>
      <input ref={mark} type="hidden" />
      {claim && <WouldShare {...claim} />}
    </>
  );
}

/** After a save, which may have come too quickly for the notice. */
export function warnOfShared({ shared: [first] = [] }: Pick<EntryView, "shared">): void {
  if (first) toast(s.sharedPhrasing(first.text, first.question), "bad");
}
