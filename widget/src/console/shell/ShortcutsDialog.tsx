import { singleKeys } from "../preferences";
import { keysFor, type Shortcut, SHORTCUTS } from "../shortcuts";
import { t } from "../text/catalogue";
import { Dialog } from "../ui/Dialog";

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  const rows = (Object.keys(SHORTCUTS) as Shortcut[]).map((name) => {
    const keys = SHORTCUTS[name];
    return [t.shortcutNames[name], ...("alone" in keys && singleKeys.value ? [keys.alone] : []), keysFor(name)];
  });
  return (
    <Dialog title={t.shortcuts} onClose={onClose}>
      <dl class="shortcuts">
        {[...rows, [t.send, "Enter"], [t.newLine, "Shift+Enter"], [t.canned, "/"]].map(([name, ...keys]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
