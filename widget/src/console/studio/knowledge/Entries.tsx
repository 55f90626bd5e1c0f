import { useState } from "preact/hooks";
import type { EntryList, EntryView } from "../../../core/wire";
import { api } from "../../http";
import { go, href, type Route } from "../../route";
import { t } from "../../text/catalogue";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { Table } from "../../ui/Table";
import { toast } from "../../ui/Toasts";
import { More, usePaged } from "../../ui/usePaged";
import { useSettled } from "../../ui/useSettled";
import { DraftMark } from "../Difference";
import { changing } from "../draft";
import { studioIcons } from "../icons";
import { RemoveButton } from "../Confirm";
import { onlyOn } from "../places/rules";
import { s } from "../text";
import { FileButton, Options, SearchBox, Toolbar } from "../Toolbar";
import { type Links, titleOf, useLinks } from "../topics";
import { EntryDialog, OpenEntry } from "./EntryDialog";
import { ImportDialog } from "./ImportDialog";
import { fetchSheet } from "./sheets";
import { ReviewDialog } from "./Suggestions";
import { writeFor } from "./WriteDialog";

function Link({ entry, links }: { entry: EntryView; links: Links | undefined }) {
  const linked = entry.topics ?? links?.[entry.id] ?? [];
  if (!linked.length) return entry.topics ? <p class="entry-topics">{s.unlinked}</p> : null;
  return (
    <p class="entry-topics">{(entry.topics ? s.linkedByHand : s.linkedByItself)(linked.map(titleOf).join(t.comma))}</p>
  );
}

function Summary({ entry, links }: { entry: EntryView; links: Links | undefined }) {
  return (
    <div class="entry-summary">
      <div>
        <a href={href("knowledge", "entries", entry.id)}>{entry.question}</a>
        <DraftMark action={entry.draft} />
        {entry.where.length > 0 && <Badge tone="accent">{onlyOn(entry.where)}</Badge>}
        {entry.needs_person && <Badge>{s.goesToPerson}</Badge>}
        {entry.stale && <Badge tone="warn">{s.entryFilters.stale}</Badge>}
        {!entry.in_force && <Badge tone="warn">{s.entryFilters.not_in_force}</Badge>}
      </div>
      <p class="muted clamped">{entry.answer}</p>
      <Link entry={entry} links={links} />
    </div>
  );
}

export function Entries({ route }: { route: Route }) {
  const [typed, setTyped] = useState("");
  const [filter, setFilter] = useState({ category: "", show: "all" });
  const q = useSettled(typed, 200);
  const entries = usePaged<EntryList>("entries", { q, ...filter });
  const links = useLinks();
  const [adding, setAdding] = useState(false);
  const [reviewing, setReviewing] = useState<EntryView>();
  const [file, setFile] = useState<File>();
  const categories = entries.value?.categories ?? [];
  const dialog = { categories, onSaved: entries.reload };
  const opened = route.parts[1];

  async function remove({ id, revision, draft }: EntryView) {
    await changing(api.delete(`entries/${id}?revision=${revision}`)).finally(entries.reload);
    toast(draft === "added" ? s.removed : s.removedInDraft);
  }

  const nothing =
    q || filter.category || filter.show !== "all" ? (
      <Empty icon={icons.search} title={t.nothingFound} />
    ) : (
      <Empty icon={icons.book} title={s.noEntries} hint={s.noEntriesHint}>
        <Button icon={studioIcons.download} onClick={() => fetchSheet("template")}>
          {s.template}
        </Button>
      </Empty>
    );

  return (
    <>
      <Toolbar>
        <SearchBox label={s.searchEntries} onInput={setTyped} />
        <select
          aria-label={s.fields.category}
          value={filter.category}
          onChange={(event) => setFilter({ ...filter, category: event.currentTarget.value })}
        >
          <option value="">{s.allCategories}</option>
          {[...new Set([...categories, filter.category])].map((name) => name && <option key={name}>{name}</option>)}
        </select>
        <select
          aria-label={s.show}
          value={filter.show}
          onChange={(event) => setFilter({ ...filter, show: event.currentTarget.value })}
        >
          <Options of={s.entryFilters} />
        </select>
        <div class="buttons">
          <Button icon={studioIcons.download} onClick={() => fetchSheet("draft")}>
            {s.download}
          </Button>
          <FileButton onFile={setFile}>{s.upload}</FileButton>
          <Button look="primary" icon={icons.plus} onClick={() => setAdding(true)}>
            {s.newEntry}
          </Button>
        </div>
      </Toolbar>
      <Loaded from={entries}>
        {({ items, total }) =>
          items.length ? (
            <div>
              <Table
                label={s.knowledgeTabs.entries}
                rows={items}
                rowKey={(entry) => entry.id}
                columns={[
                  { title: s.entryCount(total), cell: (entry) => <Summary entry={entry} links={links} /> },
                  { title: s.fields.category, kind: "minor", cell: (e) => <span class="whole">{e.category}</span> },
                  { title: s.phrasings, kind: "number", cell: (entry) => entry.similar.length + 1 },
                  {
                    title: t.actions,
                    kind: "actions",
                    cell: (entry) => (
                      <>
                        <Button
                          small
                          look="quiet"
                          icon={icons.bolt}
                          label={s.writeSimilarFor(entry.question)}
                          onClick={() => writeFor(entry.id).then(() => setReviewing(entry))}
                        />
                        <RemoveButton name={entry.question} remove={() => remove(entry)} />
                      </>
                    ),
                  },
                ]}
              />
              <More of={entries} />
            </div>
          ) : (
            nothing
          )
        }
      </Loaded>
      {adding && <EntryDialog {...dialog} onClose={() => setAdding(false)} />}
      {opened && (
        <OpenEntry key={opened} id={opened} {...dialog} onClose={() => go(href("knowledge"), { replace: true })} />
      )}
      {reviewing && (
        <ReviewDialog
          entry={reviewing}
          onClose={() => {
            setReviewing(undefined);
            entries.reload();
          }}
        />
      )}
      {file && (
        <ImportDialog
          file={file}
          onFile={setFile}
          getTemplate={() => fetchSheet("template")}
          onSaved={entries.reload}
          onClose={() => setFile(undefined)}
        />
      )}
    </>
  );
}
