import { signal } from "@preact/signals";

const latest = signal({ text: "", count: 0 });

/** Says something to a screen reader only. */
export function announce(text: string): void {
  latest.value = { text, count: latest.peek().count + 1 };
}

export function Announcer() {
  return (
    <div class="unseen" aria-live="polite">
      <p key={latest.value.count}>{latest.value.text}</p>
    </div>
  );
}
