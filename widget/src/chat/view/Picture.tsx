import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useImage } from "../../core/files";
import type * as wire from "../../core/wire";
import type { Words } from "../text/zh";
import { Icon } from "./Icon";
import type { ChatProps } from "./props";

const LONGEST_SIDE = 220;
const SHORTEST_SIDE = 64;

export function useFileUrl(file: Blob): string {
  const url = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return url;
}

/** Known before the bytes are, so that the transcript does not jump when they arrive. */
function box({ width, height }: wire.Attachment) {
  if (!width || !height) return undefined;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const side = (length: number) => `${Math.max(SHORTEST_SIDE, length * scale)}px`;
  return { width: side(width), height: side(height) };
}

interface Props extends ChatProps {
  enlarge: (url: string) => void;
}

function Framed({ url, size, words, enlarge }: Props & { url?: string; size?: ReturnType<typeof box> }) {
  return (
    <button class="picture" style={size} aria-label={words.viewImage} onClick={() => url && enlarge(url)}>
      {url && <img src={url} alt={words.kinds.image} />}
    </button>
  );
}

export function OwnPicture(props: Props & { blob: Blob; stored?: wire.Attachment }) {
  return <Framed {...props} url={useFileUrl(props.blob)} size={props.stored && box(props.stored)} />;
}

export function StoredPicture(props: Props & { file: wire.Attachment; token: string }) {
  const { url, failed, gone, retry } = useImage(props.chat.host.base, props.token, props.file.id);
  if (!failed) return <Framed {...props} url={url} size={box(props.file)} />;
  return (
    <button class="picture missing" disabled={gone} onClick={retry}>
      <Icon name="image" />
      {gone ? props.words.fileGone : props.words.imageFailed}
    </button>
  );
}

export function Lightbox({ url, words, close }: { url: string; words: Words; close: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const opener = (button.current?.getRootNode() as ShadowRoot).activeElement as HTMLElement | null;
    button.current?.focus();
    return () => opener?.focus();
  }, []);
  return (
    <div
      class="lightbox"
      role="dialog"
      aria-modal
      aria-label={words.kinds.image}
      onClick={close}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key === "Tab") event.preventDefault();
        if (event.key === "Escape") close();
      }}
    >
      <img src={url} alt={words.kinds.image} />
      <button ref={button} class="tool" aria-label={words.close}>
        <Icon name="close" />
      </button>
    </div>
  );
}
