import { useEffect, useRef, useState } from "preact/hooks";
import { download, formatSize, useLink } from "../../core/files";
import type * as wire from "../../core/wire";
import type { OutgoingFile } from "../state/outbox";
import { Icon } from "./Icon";
import { OwnPicture, StoredPicture } from "./Picture";
import type { ChatProps } from "./props";

interface Props extends ChatProps {
  enlarge: (url: string) => void;
}

type StoredProps = Props & { file: wire.Attachment; token: string };

/** Of a kind that every browser shows. */
export const isPicture = ({ type }: { type: string }) => /^image\/(jpeg|png|webp|gif)$/.test(type);

export const iconOf = (type: string) => (type.startsWith("video/") ? "video" : "file");

function Label({ name, type, note }: { name: string; type: string; note: string }) {
  return (
    <>
      <span class="parcel">
        <Icon name={iconOf(type)} />
      </span>
      <span class="lines">
        <b title={name}>{name}</b> <span class="note">{note}</span>
      </span>
    </>
  );
}

function Download({ chat, words, file, token }: StoredProps) {
  const [failure, setFailure] = useState<string>();
  async function save() {
    const ack = await download(chat.host.base, token, file.id);
    setFailure(ack.ok ? undefined : ack.error.code === "not_found" ? words.fileGone : words.tryAgain);
  }
  return (
    <button class="card file" onClick={save}>
      <Label name={file.name} type={file.media_type} note={failure ?? `${formatSize(file.size)} · ${words.download}`} />
    </button>
  );
}

/** What this browser cannot play, or the page's policy does not let it, is offered as a download. */
function Player(props: StoredProps) {
  const { chat, file, token } = props;
  const { url, failed, retry } = useLink(chat.host.base, token, file.id);
  const [unplayable, setUnplayable] = useState(false);
  const loaded = useRef(false);
  if (failed ?? unplayable) return <Download {...props} />;
  const Tag = file.kind as "video";
  return (
    <Tag
      controls
      playsInline
      preload="metadata"
      src={url}
      aria-label={file.name}
      // A browser that lacks the picture's codec, as many lack an iPhone's, would play only the sound.
      onLoadedMetadata={({ currentTarget }) => setUnplayable(!(loaded.current = currentTarget.videoWidth !== 0))}
      onError={() => {
        // One that has worked has only outlived its address.
        if (loaded.current) retry();
        else setUnplayable(true);
        loaded.current = false;
      }}
    />
  );
}

export function StoredFile(props: StoredProps) {
  const { id, kind } = props.file;
  const blob = props.chat.uploads.pictures.get(id);
  if (blob) return <OwnPicture {...props} blob={blob} stored={props.file} />;
  const View = kind === "image" ? StoredPicture : kind === "document" ? Download : Player;
  return <View {...props} />;
}

export function UnsentFile(props: Props & { file: OutgoingFile }) {
  const { chat, file } = props;
  const [blob, setBlob] = useState<Blob>();
  useEffect(() => void (isPicture(file) && chat.uploads.bytes(file).then(setBlob)), []);
  const { current } = chat.uploads;
  const fraction = current?.file === file ? current.fraction : undefined;
  const picture = !file.refused && blob;
  const progress = fraction === undefined ? "" : ` · ${Math.floor(fraction * 100)}%`;
  return (
    <div class={picture ? "upload" : "upload wide"}>
      {picture ? (
        <OwnPicture {...props} blob={picture} />
      ) : (
        <div class="card file">
          <Label name={file.name} type={file.type} note={formatSize(file.size) + progress} />
        </div>
      )}
      {progress && <progress value={fraction} aria-label={file.name} />}
    </div>
  );
}
