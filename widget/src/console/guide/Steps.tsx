/** The steps that only open what another page has. */
import { useRef, useState } from "preact/hooks";
import { snippet } from "../admin/EmbedPage";
import { Sites } from "../admin/Sites";
import { StaffDialog } from "../admin/StaffDialog";
import { BASE } from "../http";
import { href } from "../route";
import { studioIcons } from "../studio/icons";
import { EntryDialog } from "../studio/knowledge/EntryDialog";
import { ImportDialog } from "../studio/knowledge/ImportDialog";
import { fetchSheet } from "../studio/knowledge/sheets";
import { s } from "../studio/text";
import { FileButton } from "../studio/Toolbar";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { icons } from "../ui/icons";
import type { StepProps } from "./step";
import { g } from "./text";

const OWN_COMPUTER = /^(localhost|127\.[\d.]+|\[::1\])$/;

const getTemplate = () => fetchSheet("template");

export function Faq({ guide, reload }: StepProps) {
  const [file, setFile] = useState<File>();
  const [adding, setAdding] = useState(false);
  return (
    <>
      {guide.entries > 0 && (
        <p class="notice good" role="status">
          {g.entries(guide.entries)} <a href={href("knowledge")}>{g.lookOver}</a>
        </p>
      )}
      <div class="studio-row">
        <FileButton onFile={setFile}>{s.upload}</FileButton>
        <Button icon={studioIcons.download} onClick={getTemplate}>
          {s.template}
        </Button>
        <Button icon={icons.plus} onClick={() => setAdding(true)}>
          {s.newEntry}
        </Button>
      </div>
      {adding && <EntryDialog categories={[]} onSaved={reload} onClose={() => setAdding(false)} />}
      {file && (
        <ImportDialog
          file={file}
          onFile={setFile}
          getTemplate={getTemplate}
          onSaved={reload}
          onClose={() => setFile(undefined)}
        />
      )}
    </>
  );
}

export function Publish({ guide }: StepProps) {
  if (!guide.unpublished) {
    return <p class={guide.entries ? "notice good" : "notice"}>{guide.entries ? g.published : g.nothingYet}</p>;
  }
  return (
    <>
      <p class="notice warn">{g.unpublished(guide.unpublished)}</p>
      <div class="studio-row">
        <a class="button primary" href={href("publish")}>
          {s.goPublish}
        </a>
      </div>
    </>
  );
}

export function Staff({ guide, reload }: StepProps) {
  const [adding, setAdding] = useState(false);
  function closed() {
    setAdding(false);
    reload();
  }
  return (
    <>
      {guide.staff > 1 && (
        <p class="notice good" role="status">
          {g.staff(guide.staff)} <code>{new URL("console", BASE).href}</code>
        </p>
      )}
      <div class="studio-row">
        <Button icon={icons.plus} onClick={() => setAdding(true)}>
          {t.newStaff}
        </Button>
      </div>
      {adding && <StaffDialog member={undefined} onClose={closed} />}
    </>
  );
}

export function Connect({ guide, reload }: StepProps) {
  const code = useRef<HTMLPreElement>(null);
  const chat = new URL("chat", BASE).href;
  return (
    <>
      {OWN_COMPUTER.test(BASE.hostname) && <p class="notice warn">{g.onlyHere}</p>}
      <h3>{g.onASite}</h3>
      <Sites onLoaded={reload} />
      <div class="card-head">
        <p>
          {t.snippetHint} <a href={href("embed")}>{g.changeTheLook}</a>
        </p>
        <CopyButton from={code} />
      </div>
      <pre ref={code}>{snippet([])}</pre>
      <h3>{g.elsewhere}</h3>
      <p>
        <a href={href("channels")}>{g.connectAChannel}</a>{" "}
        {guide.channels.length > 0 && g.connected(guide.channels.length)}
      </p>
      <p>
        {g.shareTheLink}{" "}
        <a href={chat} target="_blank" rel="noreferrer">
          {chat}
        </a>
      </p>
    </>
  );
}
