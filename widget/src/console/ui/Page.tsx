import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  hint?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of every page but the inbox. */
export function Page({ title, hint, actions, children }: Props) {
  return (
    <div class="page">
      <header class="page-head">
        <div>
          <h1>{title}</h1>
          {hint && <p>{hint}</p>}
        </div>
        <div class="buttons">{actions}</div>
      </header>
      {children}
    </div>
  );
}
