import { useState } from "preact/hooks";
import { imagesIn } from "../../core/images";
import type { Words } from "../text/zh";

const MAX_IMAGES = 6;

export type Attachments = ReturnType<typeof useAttachments>;

/** Pictures wait in the composer, so that a wrong paste is seen before it is sent. */
export function useAttachments(words: Words) {
  const [files, setFiles] = useState<File[]>([]);
  const [problem, setProblem] = useState("");
  const [hovering, setHovering] = useState(false);

  function add(given: FileList | null | undefined) {
    if (!given?.length) return;
    const images = imagesIn(given);
    const all = [...files, ...images];
    setFiles(all.slice(0, MAX_IMAGES));
    if (all.length > MAX_IMAGES) setProblem(words.tooManyImages(MAX_IMAGES));
    else setProblem(images.length < given.length ? words.onlyImages : "");
  }

  function keep(kept: File[]) {
    setFiles(kept);
    setProblem("");
  }

  function track(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    setHovering(event.type === "dragover");
    if (event.type === "drop") add(event.dataTransfer.files);
  }

  return { files, problem, hovering, add, keep, dropTarget: { onDragOver: track, onDragLeave: track, onDrop: track } };
}
