import { href } from "../../route";
import { s } from "../text";
import { useUnsaved } from "./unsaved";

/** Names the work on the flow that trying and publishing would leave out, and leads back to it. */
export function UnsavedNotice() {
  const { text, forms } = useUnsaved();
  const places = [...(text ? [{ label: s.flowText, at: ["editor"] }] : []), ...Object.values(forms)];
  if (!places.length) return null;
  return (
    <div class="notice warn unsaved" role="status">
      <p>{s.leftOutUnsaved}</p>
      {places.map(({ label, at }) => (
        <a key={at.join("/")} href={href("flow", ...at)}>
          {label}
        </a>
      ))}
    </div>
  );
}
