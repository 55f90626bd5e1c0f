import { type Ack, newClientId, refusal } from "../../core/calls";
import { sizeLimit, uploadFile } from "../../core/files";
import type * as wire from "../../core/wire";
import type { Host } from "../host";
import { loadBlob, saveBlob } from "./blobs";
import type { Outgoing, OutgoingFile } from "./outbox";
import { shrink } from "./shrink";

/** The files of unsent messages, on their way to the server. */
export class Uploads {
  /** The one under way. */
  current?: { file: OutgoingFile; fraction: number; abort: AbortController };
  private readonly blobs = new Map<string, Promise<Blob | undefined>>();

  constructor(
    private readonly host: Host,
    private readonly changed: () => void,
  ) {}

  keep(file: File): OutgoingFile {
    const key = newClientId();
    this.blobs.set(key, Promise.resolve(file));
    void saveBlob(this.host.shelf, key, file);
    return { key, name: file.name, type: file.type, size: file.size };
  }

  bytes({ key }: OutgoingFile): Promise<Blob | undefined> {
    return this.blobs.get(key) ?? loadBlob(this.host.shelf, key);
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
      return !ack.ok && /^(too_large|bad_file|bad_image|empty)$/.test(ack.error.code) ? refuse(ack.error.message) : ack;
    } finally {
      this.current = undefined;
    }
  }
}
