import { useDesk } from "../desk/desk";
import type { Mode } from "../desk/drafts";
import type { Uploading } from "../desk/uploads";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { SmallAttachment } from "./Attachments";
import { focusComposer } from "./places";

function Remove({ name, remove }: { name: string; remove: () => void }) {
  function onClick() {
    remove();
    focusComposer();
  }
  return <Button small look="quiet" icon={icons.close} label={t.removeFile(name)} onClick={onClick} />;
}

function OnItsWay({ upload: { name, progress, cancel } }: { upload: Uploading }) {
  return (
    <li>
      <div class="file">
        <span>{name}</span>
        <progress value={progress.value} aria-label={t.uploading(name)} />
      </div>
      <Remove name={name} remove={cancel} />
    </li>
  );
}

/** The files that will go with the message being written. */
export function DraftFiles({ sessionId, mode }: { sessionId: string; mode: Mode }) {
  const { drafts, uploads } = useDesk();
  const files = drafts.files(sessionId, mode);
  const uploading = uploads.of(sessionId, mode);
  if (!files.length && !uploading.length) return null;
  const without = (id: string) => files.filter((file) => file.id !== id);
  return (
    <ul class="attachments draft-files" aria-label={t.attachments}>
      {files.map((file) => (
        <li key={file.id}>
          <SmallAttachment file={file} />
          <Remove name={file.name} remove={() => drafts.setFiles(sessionId, mode, without(file.id))} />
        </li>
      ))}
      {uploading.map((upload) => (
        <OnItsWay key={upload.key} upload={upload} />
      ))}
    </ul>
  );
}
