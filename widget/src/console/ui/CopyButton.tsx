import type { RefObject } from "preact";
import { t } from "../text/catalogue";
import { Button } from "./Button";
import { icons } from "./icons";
import { toast } from "./Toasts";

export function CopyButton({
  from,
  look = "primary",
}: {
  from: RefObject<HTMLElement | null>;
  look?: "primary" | "plain";
}) {
  async function copy() {
    if (!from.current) return;
    try {
      await navigator.clipboard.writeText(from.current.textContent);
      toast(t.copied);
    } catch {
      // Pages on plain HTTP have no clipboard.
      getSelection()?.selectAllChildren(from.current);
      toast(t.copyByHand);
    }
  }

  return (
    <Button look={look} icon={icons.copy} onClick={copy}>
      {t.copy}
    </Button>
  );
}
