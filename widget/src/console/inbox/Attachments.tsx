import { useRef, useState } from "preact/hooks";
import { download, formatSize, useLink } from "../../core/files";
import type { Attachment } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { accepted } from "../failure";
import { BASE } from "../http";
import { t } from "../text/catalogue";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { toast, toastFailure } from "../ui/Toasts";
import { Picture } from "./Picture";

// A link that fails this soon has not expired.
const FRESH_MS = 60_000;

function FileButton({
  file,
  icon,
  label,
  onClick,
}: {
  file: Attachment;
  icon: string;
  label: string;
  onClick: () => void;
}) {
  return (
    <button type="button" class="file" title={label} aria-label={`${label} ${formatSize(file.size)}`} onClick={onClick}>
      <Icon path={icon} />
      <span>{file.name}</span> <small>{formatSize(file.size)}</small>
    </button>
  );
}

function Download({ file }: { file: Attachment }) {
  const { token } = useDesk();
  async function save() {
    const ack = await download(BASE, token, file.id);
    if (!ack.ok && ack.error.code === "not_found") toast(t.fileGone, "bad");
    else accepted(ack);
  }
  const label = t.downloadFile(file.name);
  return <FileButton file={file} icon={icons.download} label={label} onClick={() => void save().catch(toastFailure)} />;
}

function Player({ file }: { file: Attachment }) {
  const { url, failed, gone, retry } = useLink(BASE, useDesk().token, file.id);
  const [unplayable, setUnplayable] = useState(false);
  const asked = useRef(Date.now());

  function onError() {
    if (Date.now() - asked.current < FRESH_MS) return setUnplayable(true);
    asked.current = Date.now();
    retry();
  }

  const Media = file.kind === "video" ? "video" : "audio";
  return (
    <div class="player">
      {failed || unplayable ? (
        <p>{gone ? t.fileGone : t.cannotPlay}</p>
      ) : (
        <Media
          controls
          playsInline
          preload="metadata"
          src={url}
          aria-label={file.name}
          onError={onError}
          // A phone's HEVC video may load as sound alone.
          onLoadedMetadata={({ currentTarget }: Event) =>
            setUnplayable(currentTarget instanceof HTMLVideoElement && !currentTarget.videoWidth)
          }
        />
      )}
      <Download file={file} />
    </div>
  );
}

/** For where there is little room: media plays in a dialog. */
export function SmallAttachment({ file }: { file: Attachment }) {
  const [playing, setPlaying] = useState(false);
  if (file.kind === "image") return <Picture id={file.id} />;
  if (file.kind === "document") return <Download file={file} />;
  return (
    <>
      <FileButton file={file} icon={icons.play} label={t.playFile(file.name)} onClick={() => setPlaying(true)} />
      {playing && (
        <Dialog wide title={file.name} onClose={() => setPlaying(false)}>
          <Player file={file} />
        </Dialog>
      )}
    </>
  );
}

/** A message's files. Several pictures are shown small, side by side. */
export function Attachments({ files = [] }: { files?: Attachment[] | undefined }) {
  if (!files.length) return null;
  const several = files.filter(({ kind }) => kind === "image").length > 1;
  return (
    <div class="attachments">
      {files.map((file) =>
        file.kind === "image" ? (
          <Picture key={file.id} {...(several ? { id: file.id } : file)} />
        ) : file.kind === "document" ? (
          <Download key={file.id} file={file} />
        ) : (
          <Player key={file.id} file={file} />
        ),
      )}
    </div>
  );
}

/** What the customer sent with a request. */
export function Evidence({ of }: { of: { image_ids: string[]; files: Attachment[] } | undefined }) {
  if (!of?.image_ids.length && !of?.files.length) return null;
  return (
    <div class="attachments evidence">
      {of.image_ids.map((id) => (
        <Picture key={id} id={id} />
      ))}
      {of.files.map((file) => (
        <SmallAttachment key={file.id} file={file} />
      ))}
    </div>
  );
}
