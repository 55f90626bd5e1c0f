import { useState } from "preact/hooks";
import type { Conversation, Detail } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { download } from "../download";
import { api } from "../http";
import { go, href } from "../route";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { toast } from "../ui/Toasts";
import { w } from "./words";

/** A guest has no id, and is named by their conversation. */
async function pathOfCustomer(sessionId: string): Promise<string> {
  const { customer_id } = await api.get<Detail>(`conversations/${sessionId}`);
  return customer_id ? `customers/${encodeURIComponent(customer_id)}` : `conversations/${sessionId}`;
}

export function CustomerData({ conversation: { session_id } }: { conversation: Conversation }) {
  const desk = useDesk();
  const [erasing, setErasing] = useState(false);
  if (desk.me.role !== "admin") return null;

  async function save() {
    await download(`${await pathOfCustomer(session_id)}/export`, `customer-${session_id}.json`);
  }

  async function erase() {
    await api.delete(await pathOfCustomer(session_id));
    toast(w.erased);
    go(href("inbox"), { replace: true });
  }

  return (
    <div class="buttons">
      <Button small onClick={save}>
        {w.exportData}
      </Button>
      <Button small onClick={() => setErasing(true)}>
        {w.eraseData}
      </Button>
      {erasing && (
        <FormDialog danger title={w.eraseData} action={w.eraseData} onSubmit={erase} onClose={() => setErasing(false)}>
          <p>{w.eraseHint}</p>
        </FormDialog>
      )}
    </div>
  );
}
