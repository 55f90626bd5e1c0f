const WORTH_SHRINKING_BYTES = 1_500_000;
// An area rather than a side, so that a long screenshot stays legible.
const PIXELS = 5_000_000;

/** A camera's photo, made small enough for a phone's uplink. What the browser cannot read is the server's to judge. */
export async function shrink(file: Blob, maxBytes: number): Promise<Blob> {
  if (file.size <= Math.min(maxBytes, WORTH_SHRINKING_BYTES)) return file;
  const picture = new Image();
  picture.src = URL.createObjectURL(file);
  try {
    await picture.decode();
    const scale = Math.min(1, Math.sqrt(PIXELS / (picture.width * picture.height)));
    const canvas = document.createElement("canvas");
    canvas.width = picture.width * scale;
    canvas.height = picture.height * scale;
    const pen = canvas.getContext("2d")!;
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
    return (await new Promise<Blob | null>((done) => canvas.toBlob(done, "image/jpeg", 0.85))) ?? file;
  } catch {
    return file;
  } finally {
    URL.revokeObjectURL(picture.src);
  }
}
