/** An admin's export and erasure. */
import { useState } from "preact/hooks";
import { useDesk } from "../desk/desk";
import { download } from "../download";
import { api } from "../http";
import { go, href, route } from "../route";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { toast } from "../ui/Toasts";
import { w } from "./text";
import { customerPath } from "./values";

function ExportDialog({ path, name, onClose }: { path: string; name: string; onClose: () => void }) {
  const [whole, setWhole] = useState(false);
  const save = () => download(`${path}/export?private=${whole}`, `${name}${whole ? "-private" : ""}.json`);
  return (
    <FormDialog title={w.exportData} action={w.download} onSubmit={save} onClose={onClose}>
      <label class="check">
        <input type="checkbox" checked={whole} onChange={() => setWhole(!whole)} />
        {w.exportPrivate}
      </label>
      <p class={whole ? "notice warn" : "notice"} role="status">
        {whole ? w.exportWarning : w.exportHint}
      </p>
    </FormDialog>
  );
}

/** Somebody who has not written yet has no record, and is named by their conversation. */
export function CustomerData({ id, sessionId }: { id: string | undefined; sessionId?: string }) {
  const desk = useDesk();
  const [dialog, setDialog] = useState<"export" | "erase">();
  if (desk.me.role !== "admin") return null;
  const path = id ? customerPath(id) : `conversations/${sessionId}`;
  const dismiss = () => setDialog(undefined);

  async function erase() {
    await api.delete(path);
    if (sessionId) return desk.forget([sessionId]);
    toast(w.erased);
    go(href(route.value.page), { replace: true });
  }

  return (
    <div class="buttons">
      <Button small onClick={() => setDialog("export")}>
        {w.exportData}
      </Button>
      <Button small onClick={() => setDialog("erase")}>
        {w.eraseData}
      </Button>
      {dialog === "export" && <ExportDialog path={path} name={`customer-${id ?? sessionId}`} onClose={dismiss} />}
      {dialog === "erase" && (
        <FormDialog danger title={w.eraseData} action={w.eraseData} onSubmit={erase} onClose={dismiss}>
          <p>{w.eraseHint}</p>
        </FormDialog>
      )}
    </div>
  );
}
