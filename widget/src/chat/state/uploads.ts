import { type Ack, newClientId, refusal } from "../../core/calls";
import { sizeLimit, uploadFile } from "../../core/files";
import type * as wire from "../../core/wire";
import type { Host } from "../host";
import { loadBlob, saveBlob } from "./blobs";
import type { Outgoing, OutgoingFile } from "./outbox";
import { shrink } from "./shrink";

async function ifReadable(blob: Blob | undefined): Promise<Blob | undefined> {
  try {
    await blob?.slice(0, 1).arrayBuffer();
    return blob;
  } catch {
    return undefined;
  }
}

/** The files of unsent messages, on their way to the server. */
export class Uploads {
  /** The one under way. */
  current?: { file: OutgoingFile; fraction: number; abort: AbortController };
  /** By upload id, so that the sender's own pictures need not be fetched. */
  readonly pictures = new Map<string, Blob>();
  private readonly blobs = new Map<string, Blob>();

  constructor(
    private readonly host: Host,
    private readonly changed: () => void,
  ) {}

  keep(file: File): OutgoingFile {
    const key = newClientId();
    this.blobs.set(key, file);
    void saveBlob(this.host.shelf, key, file);
    return { key, name: file.name, type: file.type, size: file.size };
  }

  /** Nothing when neither the picked file nor its copy can be read any more. */
  async bytes({ key }: OutgoingFile): Promise<Blob | undefined> {
    return (await ifReadable(this.blobs.get(key))) ?? ifReadable(await loadBlob(this.host.shelf, key));
  }

  /** Stops the upload, if it is this message's, and lets go of the bytes. */
  forget({ files = [] }: Outgoing): void {
    if (this.current && files.includes(this.current.file)) this.current.abort.abort();
    for (const { key } of files) this.blobs.delete(key);
  }

  /** Notes on the file that it has been uploaded, or why it never can be. */
  async send(file: OutgoingFile, session: wire.Session): Promise<Ack<object>> {
    const current = (this.current = { file, fraction: 0, abort: new AbortController() });
    const refuse = (reason: string) => refusal("file_refused", (file.refused = reason));
    try {
      let blob = await this.bytes(file);
      if (!blob) return refuse("lost");
      if (blob.type.startsWith("image/")) blob = await shrink(blob, session.max_upload_bytes);
      if (blob.size > sizeLimit(blob, session)) return refuse("too_large");
      if (current.abort.signal.aborted) return refusal("offline");
      const ack = await uploadFile(this.host.base, session.token, blob, {
        name: file.name || "file",
        language: this.host.look.language,
        signal: current.abort.signal,
        onProgress: (fraction) => {
          current.fraction = fraction;
          this.changed();
        },
      });
      if (ack.ok) file.uploaded = { id: ack.id };
      if (ack.ok && ack.kind === "image") this.pictures.set(ack.id, blob);
      return !ack.ok && /^(too_large|bad_file|bad_image|empty)$/.test(ack.error.code) ? refuse(ack.error.message) : ack;
    } finally {
      this.current = undefined;
    }
  }
}
