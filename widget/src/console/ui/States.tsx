/** What stands where content is missing: not yet loaded, failed, or empty. */
import type { ComponentChildren } from "preact";
import { explain } from "../failure";
import { t } from "../text/catalogue";
import { Button } from "./Button";
import { Icon } from "./Icon";
import { icons } from "./icons";
import type { Loadable } from "./useLoad";

export function Loading() {
  return (
    <div class="state" role="status">
      <span class="spinner" />
      <span class="unseen">{t.loading}</span>
    </div>
  );
}

interface EmptyProps {
  icon: string;
  title: string;
  hint?: string;
  children?: ComponentChildren;
}

export function Empty({ icon, title, hint, children }: EmptyProps) {
  return (
    <div class="state">
      <span class="state-icon">
        <Icon path={icon} />
      </span>
      <strong>{title}</strong>
      {hint && <p>{hint}</p>}
      {children}
    </div>
  );
}

export function Failed({ error, retry }: { error: unknown; retry: () => unknown }) {
  return (
    <div class="state failed" role="alert">
      <span class="state-icon">
        <Icon path={icons.alert} />
      </span>
      <p>{explain(error)}</p>
      <Button small icon={icons.refresh} onClick={retry}>
        {t.retry}
      </Button>
    </div>
  );
}

export function Loaded<T>({ from, children }: { from: Loadable<T>; children: (value: T) => ComponentChildren }) {
  if (from.error !== undefined) return <Failed error={from.error} retry={from.reload} />;
  return from.value === undefined ? <Loading /> : <>{children(from.value)}</>;
}
