import { useState } from "preact/hooks";
import type { EntryImportReport } from "../../../core/wire";
import { explain } from "../../failure";
import { api } from "../../http";
import { language } from "../../preferences";
import { t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Loading } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { Differences } from "../Difference";
import { changing } from "../draft";
import { studioIcons } from "../icons";
import { s } from "../text";
import { FileButton } from "../Toolbar";

interface Props {
  file: File;
  onFile: (file: File) => void;
  getTemplate: () => Promise<void>;
  onSaved: () => void;
  onClose: () => void;
}

const COUNTS = ["added", "changed", "removed", "unchanged", "skipped"] as const;
const changesIn = (report: EntryImportReport) => report.added + report.changed + report.removed;

function Report({ report }: { report: EntryImportReport }) {
  const unlisted = changesIn(report) - report.changes.length;
  return (
    <>
      <dl class="tallies">
        {COUNTS.map((name) => (
          <div key={name} class={name === "removed" && report.removed ? "bad" : undefined}>
            <dt>{s.importCounts[name]}</dt>
            <dd>{report[name]}</dd>
          </div>
        ))}
      </dl>
      {report.warnings.length > 0 && <p class="notice warn text">{report.warnings.join("\n")}</p>}
      {report.kept > 0 && (
        <p class="notice">
          {s.keptLearnt(report.kept)} {report.kept_phrasings.join(" / ")}
          {report.kept > report.kept_phrasings.length && " …"}
        </p>
      )}
      {report.changes.length ? <Differences items={report.changes} /> : <p class="muted">{s.importsNothing}</p>}
      {unlisted > 0 && <p class="muted">{s.andMore(unlisted)}</p>}
    </>
  );
}

/** Shows what a file would do, and then does exactly that. */
export function ImportDialog({ file, onFile, getTemplate, onSaved, onClose }: Props) {
  const [options, setOptions] = useState({ skip_bad_rows: false, replace: false, drop_learnt: false });

  function send(more: Record<string, string>) {
    const flags = Object.entries(options).map(([name, on]) => [name, String(on)]);
    const query = new URLSearchParams([
      ...flags,
      ...Object.entries({ name: file.name, language: language.value, ...more }),
    ]);
    return api.post<EntryImportReport>(`entries/import?${query.toString()}`, file);
  }

  const preview = useLoad(async () => {
    const asked = { file, options };
    return send({ dry_run: "true" }).then(
      (report) => ({ ...asked, report, refusal: "" }),
      (error: unknown) => ({ ...asked, report: undefined, refusal: explain(error) }),
    );
  }, [file, options]);
  const current = preview.value?.file === file && preview.value.options === options ? preview.value : undefined;
  const report = current?.report;

  const hasLearnt = options.drop_learnt || preview.value?.report?.kept;
  const offered = (["skip_bad_rows", "replace", "drop_learnt"] as const).filter(
    (name) => name !== "drop_learnt" || hasLearnt,
  );

  async function save() {
    if (!report) return;
    await changing(send({ revision: report.revision })).catch((error: unknown) => {
      preview.reload();
      throw error;
    });
    toast(s.savedToDraft);
    onSaved();
    onClose();
  }

  return (
    <Dialog wide title={s.importOf(file.name)} onClose={onClose}>
      <Form
        onSubmit={save}
        buttons={(busy) => (
          <>
            <Button onClick={onClose}>{t.cancel}</Button>
            <Button submit look="primary" busy={busy} disabled={!report || !changesIn(report)}>
              {s.saveToDraft}
            </Button>
          </>
        )}
      >
        <div>
          {offered.map((name) => (
            <label key={name} class="check">
              <input
                type="checkbox"
                checked={options[name]}
                onChange={() => setOptions({ ...options, [name]: !options[name] })}
              />
              {s.importOptions[name]}
            </label>
          ))}
        </div>
        {!current && <Loading />}
        {report && <Report report={report} />}
        {current?.refusal && (
          <>
            <p class="notice bad text" role="alert">
              <b>{s.importRefused}</b>
              <br />
              {current.refusal.replace("--skip-bad-rows", `“${s.importOptions.skip_bad_rows}”`)}
            </p>
            <div class="studio-bar">
              <FileButton small onFile={onFile}>
                {s.chooseAgain}
              </FileButton>
              <Button small icon={studioIcons.download} onClick={getTemplate}>
                {s.template}
              </Button>
            </div>
          </>
        )}
      </Form>
    </Dialog>
  );
}
