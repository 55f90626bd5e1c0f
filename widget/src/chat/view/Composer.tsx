import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSendKey } from "../../core/enter";
import { Icon } from "./Icon";
import { useFileUrl } from "./Picture";
import { type ChatProps, isTouch } from "./props";
import type { Attachments } from "./useAttachments";

// Until the server has said. A packet far over its limit would close the socket with no reason given.
const ASSUMED_MAX_CHARS = 4000;

export const maxChars = ({ link }: ChatProps["chat"]) => link?.session?.max_message_chars ?? ASSUMED_MAX_CHARS;

function Thumbnail({ file, label, remove }: { file: File; label: string; remove: () => void }) {
  return (
    <span class="thumbnail">
      <img src={useFileUrl(file)} alt={file.name} />
      <button aria-label={label} onClick={remove}>
        <Icon name="close" />
      </button>
    </span>
  );
}

function Picker({ label, camera, add }: { label: string; camera?: boolean; add: Attachments["add"] }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button class="tool" aria-label={label} title={label} onClick={() => input.current?.click()}>
        <Icon name={camera ? "camera" : "image"} />
      </button>
      <input
        ref={input}
        hidden
        type="file"
        accept="image/*"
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
  const over = Array.from(draft.trim()).length - maxChars(chat);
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
    const pictures = files.splice(0);
    const last = pictures.pop();
    for (const picture of pictures) chat.say("", picture);
    chat.say(text ?? "", last);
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
                label={words.removeImage}
                remove={() => attachments.keep(files.filter((other) => other !== file))}
              />
            ))}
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
        <Picker label={words.addImage} add={attachments.add} />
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
