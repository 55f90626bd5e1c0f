import type { ComponentChildren } from "preact";
import { t } from "../text/catalogue";

/** What a colleague saved, shown beside what is being typed so that nothing is overwritten unawares. */
export function Theirs({ children }: { children: ComponentChildren }) {
  return (
    <div class="inset theirs">
      <b>{t.theirVersion}</b>
      {children}
    </div>
  );
}
