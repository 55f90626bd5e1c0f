import { href } from "../../route";
import { useLoad } from "../../ui/useLoad";
import { loadSideFlows, MAIN, setPicked, sideFlows } from "../places/sideFlows";
import { s } from "../text";
import { useUnsavedOf } from "./unsaved";

/** Names the work on the flow that trying and publishing would leave out, and leads back to it. */
export function UnsavedNotice() {
  useLoad(loadSideFlows, []);
  const places = useUnsavedOf([MAIN, ...sideFlows.value.map(({ name }) => name)]).flatMap(([flow, { text, forms }]) =>
    [...(text ? [{ label: s.flowText, at: ["editor"] }] : []), ...Object.values(forms)].map((one) => ({
      ...one,
      flow,
    })),
  );
  if (!places.length) return null;
  return (
    <div class="notice warn unsaved" role="status">
      <p>{s.leftOutUnsaved}</p>
      {places.map(({ label, at, flow }) => (
        <a key={[flow, ...at].join("/")} href={href("flow", ...at)} onClick={() => setPicked(flow)}>
          {flow === MAIN ? label : `${flow} · ${label}`}
        </a>
      ))}
    </div>
  );
}
