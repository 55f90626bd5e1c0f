import { useState } from "preact/hooks";
import type { ImportProgress, ImportUpdate, ProductChange, ProductImportReport } from "../../core/wire";
import { explain, Failure, hasCode } from "../failure";
import { request } from "../http";
import { language } from "../preferences";
import { FileButton } from "../studio/Toolbar";
import { named, t } from "../text/catalogue";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { Field, Form } from "../ui/Form";
import { toast } from "../ui/Toasts";
import { useLoad } from "../ui/useLoad";
import { catalogue, factsOf, priceRange, refreshCatalogue, totalStock } from "./state";
import { w } from "./words";

const CURRENCIES = ["CNY", "USD", "EUR", "GBP", "HKD", "TWD", "JPY", "SGD", "MYR", "AUD", "CAD"];
const changesIn = (report: ProductImportReport) => report.added + report.changed + report.removed;

async function upload(file: File, query: URLSearchParams, onProgress: (progress: ImportProgress) => void) {
  const response = await request("POST", `catalogue/import?${query.toString()}`, file);
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw new Failure("offline");
    const lines = (rest + value).split("\n");
    rest = lines.pop()!;
    for (const { progress, report, error } of lines.map((line) => JSON.parse(line) as ImportUpdate)) {
      if (report) return report;
      if (error)
        throw error.code === "conflict"
          ? new Failure("stale", w.changedMeanwhile)
          : new Failure(error.code, error.message, error.fields, error.words);
      onProgress(progress!);
    }
  }
}

function Change({ change: { before, after }, currency }: { change: ProductChange; currency: string }) {
  const product = (after ?? before)!;
  const kind = !before ? "added" : after ? "changed" : "removed";
  const [was, now] = [before, after].map((each) => new Map(each && factsOf(each, currency)));
  const differing = [...new Set([...was!.keys(), ...now!.keys()])].filter((name) => was!.get(name) !== now!.get(name));
  const stock = totalStock(product);
  const variants = product.variants?.length;
  const brief = [
    priceRange(product, currency),
    stock && `${w.columns.stock} ${stock}`,
    variants && w.variants(variants),
  ];
  return (
    <li>
      <Badge tone={kind === "added" ? "good" : kind === "removed" ? "bad" : "accent"}>{w.counts[kind]}</Badge>{" "}
      <b>{product.name}</b> {kind !== "changed" && <span class="muted">{brief.filter(Boolean).join(" · ")}</span>}
      {kind === "changed" && (
        <Facts of={differing.map((name) => [name, `${was!.get(name) ?? "—"} → ${now!.get(name) ?? "—"}`])} />
      )}
    </li>
  );
}

function Report({ report }: { report: ProductImportReport }) {
  const headings = Object.entries(report.columns);
  const meanings = Object.keys(w.columns).map((meaning): [string, string] => [
    named(w.columns, meaning),
    headings.flatMap(([heading, read]) => (read === meaning ? heading : [])).join(", "),
  ]);
  const unlisted = changesIn(report) - report.changes.length;
  const unlistedRows = report.skipped - report.skipped_rows.length;
  return (
    <>
      <dl class="tallies wrapping">
        {(Object.keys(w.counts) as (keyof typeof w.counts)[]).map((name) => (
          <div key={name} class={name === "removed" && report.removed ? "bad" : undefined}>
            <dt>{w.counts[name]}</dt>
            <dd>{report[name]}</dd>
          </div>
        ))}
      </dl>
      {report.warnings.length > 0 && <p class="notice warn text">{report.warnings.join("\n")}</p>}
      <details open>
        <summary>{w.howRead}</summary>
        <Facts of={meanings} />
      </details>
      {report.skipped > 0 && (
        <details open>
          <summary>{w.skippedRows}</summary>
          <p class="text">{[...report.skipped_rows, unlistedRows ? w.andMore(unlistedRows) : ""].join("\n")}</p>
        </details>
      )}
      {report.changes.length ? (
        <ul class="product-changes">
          {report.changes.map((change, index) => (
            <Change key={index} change={change} currency={report.currency} />
          ))}
        </ul>
      ) : (
        <p class="muted">{w.nothingNew}</p>
      )}
      {unlisted > 0 && <p class="muted">{w.andMore(unlisted)}</p>}
    </>
  );
}

interface Props {
  file: File;
  onFile: (file: File) => void;
  onClose: () => void;
}

/** Shows what a file would do, and then does exactly that. */
export function ImportDialog({ file, onFile, onClose }: Props) {
  const [options, setOptions] = useState({ skip_bad_rows: false, replace: false, currency: "" });
  const [progress, setProgress] = useState<ImportProgress>();

  async function send(more: Record<string, string>) {
    const given = Object.entries({ ...options, ...more, name: file.name, language: language.value, progress: true });
    const query = new URLSearchParams(given.filter(([, value]) => value).map(([name, value]) => [name, String(value)]));
    setProgress({ stage: "opening" });
    return upload(file, query, setProgress).finally(() => setProgress(undefined));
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

  async function save() {
    if (!report) return;
    await send({ version: String(report.version) }).catch((error: unknown) => {
      if (hasCode(error, "stale")) preview.reload();
      throw error;
    });
    await refreshCatalogue();
    toast(w.imported);
    onClose();
  }

  const changes = report && (changesIn(report) > 0 || report.currency !== catalogue.value?.currency);
  return (
    <Dialog wide title={w.importOf(file.name)} onClose={onClose}>
      <Form
        onSubmit={save}
        buttons={(busy) => (
          <>
            <Button onClick={onClose}>{t.cancel}</Button>
            <Button submit look="primary" busy={busy} disabled={!changes}>
              {w.doImport}
            </Button>
          </>
        )}
      >
        <div class="halves">
          <div>
            {(["skip_bad_rows", "replace"] as const).map((name) => (
              <label key={name} class="check">
                <input
                  type="checkbox"
                  checked={options[name]}
                  onChange={() => setOptions({ ...options, [name]: !options[name] })}
                />
                {w.options[name]}
              </label>
            ))}
          </div>
          <Field label={w.columns.currency}>
            <select onChange={(event) => setOptions({ ...options, currency: event.currentTarget.value })}>
              <option value="">{w.asInFile}</option>
              {CURRENCIES.map((code) => (
                <option key={code}>{code}</option>
              ))}
            </select>
          </Field>
        </div>
        {progress && (
          <label class="import-progress">
            {w.stages[progress.stage]} {!!progress.total && `${progress.done} / ${progress.total}`}
            {progress.total ? <progress key="rows" max={progress.total} value={progress.done} /> : <progress />}
          </label>
        )}
        {report && !progress && <Report report={report} />}
        {current?.refusal && (
          <>
            <p class="notice bad text" role="alert">
              {current.refusal}
            </p>
            <div class="studio-bar">
              <FileButton small onFile={onFile}>
                {w.chooseAgain}
              </FileButton>
            </div>
          </>
        )}
      </Form>
    </Dialog>
  );
}
