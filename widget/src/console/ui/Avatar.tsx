import type { Staff } from "../../core/wire";
import { Icon } from "./Icon";
import { icons } from "./icons";

export type Presence = "online" | "away" | "offline";

export function presenceOf({ connected, away }: Staff): Presence {
  return !connected ? "offline" : away ? "away" : "online";
}

function hue(seed: string): number {
  let sum = 0;
  for (let index = 0; index < seed.length; index++) sum = (sum * 31 + seed.charCodeAt(index)) % 360;
  return sum;
}

/** One `seed` always has one colour, so that nameless visitors can be told apart at a glance. */
export function Avatar({ seed, name, presence }: { seed: string; name?: string | undefined; presence?: Presence }) {
  // Chinese names differ most in their last character: 小林, 小周.
  const initial = name && (/\p{sc=Han}$/u.exec(name) ?? /\p{L}|\p{N}/u.exec(name))?.[0].toUpperCase();
  return (
    <span class="avatar" style={{ "--hue": hue(seed) }} data-presence={presence} aria-hidden="true">
      {initial || <Icon path={icons.person} />}
    </span>
  );
}
