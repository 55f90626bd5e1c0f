import { useRef } from "preact/hooks";
import type { ChannelView } from "../../core/wire";
import { BASE } from "../http";
import { CopyButton } from "../ui/CopyButton";
import { w } from "./words";

export function CallbackAddress({ channel: { callback_url, callback_path } }: { channel: ChannelView }) {
  const shown = useRef<HTMLElement>(null);
  if (!callback_path) return null;
  // Kefu may be mounted under a proxy's prefix.
  const address = new URL(callback_url ?? `.${callback_path}`, BASE);
  const local = address.port !== "" || /^(localhost$|127\.|10\.|192\.168\.)/.test(address.hostname);
  return (
    <div class="field callback">
      <b>{w.callback}</b>
      <div>
        <code class="inset" ref={shown}>
          {address.href}
        </code>
        <CopyButton from={shown} look="plain" />
      </div>
      {local && <small>{w.notPublic}</small>}
    </div>
  );
}
