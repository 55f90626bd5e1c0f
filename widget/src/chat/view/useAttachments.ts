import { useState } from "preact/hooks";
import { ACCEPT, formatSize } from "../../core/files";
import { isPicture } from "./Files";
import { type ChatProps, limitsOf } from "./props";

export type Attachments = ReturnType<typeof useAttachments>;

/** A dropped or pasted file has not been through the picker's filter. */
const isAccepted = ({ name, type }: File) =>
  ACCEPT.split(",").some((rule) => name.toLowerCase().endsWith(rule) || type.startsWith(rule.replace("*", "")));

/** Files wait in the composer, so that a wrong paste is seen before it is sent. */
export function useAttachments({ chat, words }: ChatProps) {
  const [problem, setProblem] = useState("");
  const [hovering, setHovering] = useState(false);

  function objection(file: File, count: number): string | undefined {
    const { max_attachments, max_file_bytes } = limitsOf(chat);
    if (!isAccepted(file)) return words.wrongType(file.name);
    // A picture is made smaller on its way.
    if (!isPicture(file) && file.size > max_file_bytes) return words.tooLarge(file.name, formatSize(max_file_bytes));
    if (count >= max_attachments) return words.tooManyFiles(max_attachments);
  }

  function add(given: FileList | null | undefined) {
    const kept = [...chat.picked];
    const objections = new Set<string>();
    for (const file of Array.from(given ?? [])) {
      const reason = objection(file, kept.length);
      if (reason) objections.add(reason);
      else kept.push(file);
    }
    keep(kept, [...objections].slice(0, 3).join("\n"));
  }

  function keep(kept: File[], reason = "") {
    chat.picked = kept;
    setProblem(reason);
    chat.changed();
  }

  function track(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    setHovering(event.type === "dragover");
    if (event.type === "drop") add(event.dataTransfer.files);
  }

  const files = chat.picked;
  return { files, problem, hovering, add, keep, dropTarget: { onDragOver: track, onDragLeave: track, onDrop: track } };
}
