import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing, isSendKey } from "../../core/enter";
import { ACCEPT } from "../../core/files";
import type { Conversation } from "../../core/wire";
import { HelpButtons, HelpNotice } from "../assist/ComposerHelp";
import { useDesk } from "../desk/desk";
import { isWaiting } from "../desk/queues";
import type { Mode } from "../desk/drafts";
import type { Opened } from "../desk/opened";
import { useShortcut } from "../shortcuts";
import { t } from "../text/catalogue";
import { teamName } from "../text/names";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { Segments } from "../ui/Segments";
import { claim } from "./actions";
import { useCannedMenu } from "./CannedMenu";
import { DraftFiles } from "./DraftFiles";
import { COMPOSER_ID, focusComposer } from "./places";
import { Suggestions } from "./Suggestions";
import { useTypingNotice } from "./useTypingNotice";

/** Stands in for the reply box until the conversation is the agent's own. */
function NotYours({ row }: { row: Conversation }) {
  const desk = useDesk();
  const { queues } = desk;
  if (row.status === "agent")
    return <p class="not-yours">{t.heldBy(queues.staff(row.agent_id)?.display_name ?? t.agent)}</p>;
  if (row.status === "queued" && !queues.canTake(row) && desk.me.role !== "admin")
    return <p class="not-yours">{t.waitsForTeam(teamName(row.team ?? ""))}</p>;
  return (
    <div class="not-yours">
      <p>{t.claimHints[row.status]}</p>
      <Button look={isWaiting(row) ? "primary" : "plain"} shortcut="claim" onClick={() => claim(desk, row.session_id)}>
        {t.claims[row.status]}
      </Button>
    </div>
  );
}

function Editor({ opened, mode }: { opened: Opened; mode: Mode }) {
  const desk = useDesk();
  const { drafts, outbox, uploads } = desk;
  const draft = drafts.of(opened.id);
  const text = draft[mode];
  const uploading = () => uploads.of(opened.id, mode).length > 0;
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const typing = useTypingNotice(opened.id);
  const setText = (value: string) => drafts.change(opened.id, { [mode]: value });
  const canned = useCannedMenu(text, setText);

  useLayoutEffect(() => {
    const area = box.current;
    if (!area) return;
    area.style.height = "auto";
    area.style.height = `${area.scrollHeight}px`;
  }, [text]);

  function send() {
    // Read afresh: a second Enter can come before the next drawing.
    const now = drafts.of(opened.id);
    if (uploading() || (!now[mode].trim() && !now.files[mode].length)) return;
    const stretch = opened.transcript.stretch.peek();
    const after = stretch && !stretch.newer ? (stretch.messages.at(-1)?.position ?? 0) : undefined;
    outbox.add({ session_id: opened.id, text: now[mode].trim(), note: mode === "note" }, now.files[mode], after);
    drafts.change(opened.id, { [mode]: "", files: { ...now.files, [mode]: [] } });
    desk.assist.sent(opened.id, mode);
    typing.stopped();
    void opened.transcript.jumpToEnd();
    box.current?.focus();
  }

  function attach(files: FileList | null | undefined, event: Event) {
    if (!files?.length) return;
    event.preventDefault();
    uploads.add(opened.id, mode, Array.from(files), desk.fileLimits);
    box.current?.focus();
  }

  // Anywhere on the page, since a file dropped beside the box would replace the console.
  useLayoutEffect(() => {
    const listening = new AbortController();
    addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      listening,
    );
    addEventListener("drop", (event) => attach(event.dataTransfer?.files, event), listening);
    return () => listening.abort();
  }, [mode]);

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (canned.takes(event)) event.preventDefault();
    else if (event.key === "Escape") box.current?.blur();
    else if (isSendKey(event)) {
      event.preventDefault();
      send();
    }
  }

  return (
    <div>
      {canned.view}
      <HelpNotice opened={opened} />
      <textarea
        id={COMPOSER_ID}
        ref={box}
        rows={2}
        enterkeyhint="send"
        aria-label={t.modes[mode]}
        placeholder={t.placeholders[mode]}
        value={text}
        {...canned.aria}
        onKeyDown={onKeyDown}
        // Cells copied from a spreadsheet come with a picture of themselves, and the text is what was meant.
        onPaste={(event) => event.clipboardData?.getData("text/plain") || attach(event.clipboardData?.files, event)}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          if (mode === "reply" && value) typing.typed();
          else typing.stopped();
        }}
      />
      <DraftFiles sessionId={opened.id} mode={mode} />
      <div class="editor-tools">
        <input
          ref={picker}
          type="file"
          accept={ACCEPT}
          multiple
          hidden
          onChange={(event) => {
            attach(event.currentTarget.files, event);
            event.currentTarget.value = "";
          }}
        />
        <Button look="quiet" icon={icons.clip} label={t.addFiles} onClick={() => picker.current?.click()} />
        <Button
          look="quiet"
          icon={icons.bolt}
          label={t.canned}
          onClick={() => {
            if (!canned.view) drafts.append(opened.id, mode, "/");
            box.current?.focus();
          }}
        />
        <HelpButtons opened={opened} mode={mode} />
        <Button
          look="primary"
          class="send"
          disabled={uploading() || (!text.trim() && !draft.files[mode].length)}
          onClick={send}
        >
          {mode === "note" ? t.addNote : t.send}
        </Button>
      </div>
    </div>
  );
}

export function Composer({ opened, row }: { opened: Opened; row: Conversation }) {
  const { drafts, queues } = useDesk();
  const { mode } = drafts.of(opened.id);
  const mine = queues.isMine(row);

  function write(mode: Mode) {
    drafts.change(opened.id, { mode });
    focusComposer();
  }
  useShortcut("reply", () => write("reply"));
  useShortcut("note", () => write("note"));

  return (
    <div class={`composer ${mode}`}>
      <div class="composer-head">
        <Segments
          label={t.messageKind}
          options={t.modes}
          value={mode}
          onChange={(mode) => drafts.change(opened.id, { mode })}
        />
        {mine && mode === "reply" && <Suggestions opened={opened} />}
      </div>
      {mine || mode === "note" ? <Editor opened={opened} mode={mode} /> : <NotYours row={row} />}
    </div>
  );
}
