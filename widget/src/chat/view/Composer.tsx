import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSendKey } from "../../core/enter";
import { ACCEPT, formatSize } from "../../core/files";
import { iconOf, isPicture } from "./Files";
import { Icon } from "./Icon";
import { useFileUrl } from "./Picture";
import { type ChatProps, isTouch, limitsOf } from "./props";
import type { Attachments } from "./useAttachments";

const Preview = ({ file }: { file: File }) => <img src={useFileUrl(file)} alt={file.name} />;

function Thumbnail({ file, label, remove }: { file: File; label: string; remove: () => void }) {
  return (
    <span class="thumbnail">
      {isPicture(file) ? (
        <Preview file={file} />
      ) : (
        <span class="named">
          <Icon name={iconOf(file.type)} />
          <span>{file.name}</span>
        </span>
      )}
      <button aria-label={label} onClick={remove}>
        <Icon name="close" />
      </button>
    </span>
  );
}

function Picker({
  label,
  hint,
  camera,
  add,
}: {
  label: string;
  hint?: string;
  camera?: boolean;
  add: Attachments["add"];
}) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button class="tool" aria-label={label} title={hint ?? label} onClick={() => input.current?.click()}>
        <Icon name={camera ? "camera" : "attach"} />
      </button>
      <input
        ref={input}
        hidden
        type="file"
        accept={camera ? "image/*" : ACCEPT}
        multiple={!camera}
        capture={camera ? "environment" : undefined}
        onChange={({ currentTarget }) => {
          add(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

interface Props extends ChatProps {
  field: RefObject<HTMLTextAreaElement | null>;
  attachments: Attachments;
  children: ComponentChildren;
}

export function Composer({ chat, words, field, attachments, children }: Props) {
  const { preview } = chat.host;
  const [draft, setDraft] = useState(() => (preview ? "" : (chat.shelf.get<string>("draft") ?? "")));
  const { files } = attachments;
  const limits = limitsOf(chat);
  const hint = words.fileLimits(limits.max_attachments, formatSize(limits.max_file_bytes));
  const over = Array.from(draft.trim()).length - limits.max_message_chars;
  const problem = over > 0 ? words.tooLong(over) : attachments.problem;

  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "";
    if (draft) field.current.style.height = `${field.current.scrollHeight}px`;
  }, [draft]);

  function write(text: string) {
    setDraft(text);
    chat.shelf.set("draft", text || undefined);
    chat.noteTyping(!!text);
  }

  function send() {
    // Read from the field and emptied at once, so that a second press before the next render finds nothing.
    const text = field.current?.value.trim();
    if (!field.current || over > 0 || !(text || files.length)) return;
    field.current.value = "";
    chat.say(text ?? "", files.splice(0));
    write("");
    attachments.keep([]);
  }

  return (
    <>
      {children}
      <div class="problem" role="alert">
        {problem}
      </div>
      <div class="composer">
        {files.length > 0 && (
          <div class="thumbnails">
            {files.map((file) => (
              <Thumbnail
                file={file}
                label={words.removeFile(file.name)}
                remove={() => attachments.keep(files.filter((other) => other !== file))}
              />
            ))}
            <div class="note">{hint}</div>
          </div>
        )}
        <textarea
          ref={field}
          rows={1}
          value={draft}
          disabled={preview}
          aria-label={words.message}
          aria-invalid={over > 0}
          placeholder={words.placeholder}
          enterkeyhint="send"
          onInput={(event) => write(event.currentTarget.value)}
          onBlur={() => chat.noteTyping(false)}
          onPaste={(event) => {
            // Office programs copy text together with a picture of it.
            if (!event.clipboardData?.files.length || event.clipboardData.types.includes("text/rtf")) return;
            event.preventDefault();
            attachments.add(event.clipboardData.files);
          }}
          onKeyDown={(event) => {
            if (!isSendKey(event)) return;
            event.preventDefault();
            send();
          }}
        />
        {isTouch() && !draft && <Picker camera label={words.camera} add={attachments.add} />}
        <Picker label={words.addFile} hint={hint} add={attachments.add} />
        <button
          class="send"
          aria-label={words.send}
          disabled={over > 0 || !(draft.trim() || files.length)}
          // The field keeps the focus, and a phone its keyboard.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => {
            send();
            if (!isTouch()) field.current?.focus();
          }}
        >
          <Icon name="up" />
        </button>
      </div>
    </>
  );
}
