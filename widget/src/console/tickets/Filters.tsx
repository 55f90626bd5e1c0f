/** The views and filters of the Tickets page. The filter lives in the address, so Back and bookmarks work. */
import { useEffect, useState } from "preact/hooks";
import type { SavedView, SavedViewList, TagList } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { language } from "../preferences";
import { go, href } from "../route";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import "../ui/tabs.css";
import { useLoad } from "../ui/useLoad";
import { useSettled } from "../ui/useSettled";
import { Options, useAssignees, useTeams } from "./options";
import { w } from "./text";

export type Filter = Record<string, string>;

const SEARCH_DELAY_MS = 250;
const AWAKE = { open: "true", snoozed: "false", sort: "due" };
const BUILT_IN: Record<keyof typeof w.builtIn, Filter> = {
  open: AWAKE,
  mine: { ...AWAKE, assignee: "me" },
  unassigned: { ...AWAKE, assignee: "none" },
  overdue: { overdue: "true", sort: "due" },
  snoozed: { snoozed: "true", sort: "due" },
  all: { sort: "created" },
};

export const filterIn = (query: URLSearchParams): Filter => (query.toString() ? Object.fromEntries(query) : AWAKE);

/** Equal filters have equal addresses. */
export function filterHref(filter: object): string {
  const given = Object.entries({ sort: "created", ...filter }).filter(([, value]) => value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  query.sort();
  return `${href("tickets")}?${query.toString()}`;
}

function SaveDialog({ filter, onSaved, onClose }: { filter: Filter; onSaved: () => void; onClose: () => void }) {
  const { me } = useDesk();
  const submit = (form: FormData) =>
    api.post("ticket-views", { name: typed(form, "name"), shared: form.has("shared"), filter }).then(onSaved);
  return (
    <FormDialog title={w.saveView} action={t.save} onSubmit={submit} onClose={onClose}>
      <Field label={w.viewName}>
        <input name="name" required maxLength={64} />
      </Field>
      {me.role !== "agent" && (
        <label class="check">
          <input type="checkbox" name="shared" />
          {w.shareView}
        </label>
      )}
    </FormDialog>
  );
}

function Selects({ filter }: { filter: Filter }) {
  const { tickets } = useDesk();
  const tags = useLoad(() => api.get<TagList>("ticket-tags"), []).value?.items ?? [];
  const teams = useTeams(filter.team);
  const assignees = useAssignees();
  const { requests: own = [], others = {} } = tickets.forms.value ?? {};
  const requests = [...own, ...Object.entries(others).map(([name, title]) => ({ name, title }))];
  const change = (to: Filter) => go(filterHref({ ...filter, ...to }), { replace: true });
  const select = (label: string, name: string, of: [string, string][], also: Filter = {}) => (
    <Field label={label}>
      <select onChange={(event) => change({ ...also, [name]: event.currentTarget.value })}>
        <Options of={name === "sort" ? of : [["", w.any], ...of]} chosen={filter[name] ?? ""} />
      </select>
    </Field>
  );
  return (
    <div class="fields narrow">
      {select(w.fields.team, "team", teams)}
      {select(w.fields.assignee_id, "assignee", [["me", w.me], ["none", w.nobody], ...assignees])}
      {select(w.fields.status, "status", Object.entries(t.ticketStatuses), { open: "" })}
      {select(
        w.kind,
        "request",
        requests.map(({ name, title }) => [name, title[language.value] ?? name]),
      )}
      {select(
        w.tag,
        "tag",
        [...new Set(filter.tag ? [filter.tag, ...tags] : tags)].map((tag) => [tag, tag]),
      )}
      {select(w.sort, "sort", Object.entries(w.sorts))}
    </div>
  );
}

function Search({ filter }: { filter: Filter }) {
  const [words, setWords] = useState(filter.q ?? "");
  const settled = useSettled(words.trim(), SEARCH_DELAY_MS);
  useEffect(() => {
    if (settled === (filter.q ?? "")) return;
    // Somebody who searches from the first view wants the ticket, open or not.
    const among = filterHref(filter) === filterHref(AWAKE) ? BUILT_IN.all : filter;
    go(filterHref({ ...among, q: settled }), { replace: true });
  }, [settled]);
  useEffect(() => void ((filter.q ?? "") !== settled && setWords(filter.q ?? "")), [filter.q]);
  return (
    <div class="search" role="search">
      <Icon path={icons.search} />
      <input
        type="search"
        maxLength={200}
        aria-label={w.search}
        placeholder={w.searchPlaceholder}
        value={words}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
    </div>
  );
}

export function Filters({ filter }: { filter: Filter }) {
  const { me } = useDesk();
  const saved = useLoad(() => api.get<SavedViewList>("ticket-views"), []);
  const [shown, setShown] = useState(false);
  const [saving, setSaving] = useState(false);
  const here = filterHref(filter);
  const views: (Partial<SavedView> & { name: string; address: string })[] = [
    ...Object.entries(BUILT_IN).map(([key, its]) => ({
      name: w.builtIn[key as keyof typeof BUILT_IN],
      address: filterHref(its),
    })),
    ...(saved.value?.items ?? []).map((view) => ({ ...view, address: filterHref(view.filter) })),
  ];
  const current =
    [...views].reverse().find(({ address }) => address === here) ??
    views.find(({ address }) => address === filterHref({ ...filter, q: "" }));
  const exact = current?.address === here;
  const ours = exact && current.id && (current.owner_id === me.id || me.role === "admin");
  return (
    <>
      <nav class="tabs" aria-label={w.views}>
        {views.map((view) => (
          <a key={view.id ?? view.address} href={view.address} aria-current={view === current ? "page" : undefined}>
            {view.name}
          </a>
        ))}
      </nav>
      <div class="ticket-tools">
        <Search filter={filter} />
        <Button expanded={shown || !current} disabled={!current} onClick={() => setShown(!shown)}>
          {w.filters}
        </Button>
        {!exact && <Button onClick={() => setSaving(true)}>{w.saveView}</Button>}
        {ours && (
          <Button onClick={() => api.delete(`ticket-views/${current.id}`).then(saved.reload)}>{w.deleteView}</Button>
        )}
      </div>
      {(shown || !current) && <Selects filter={filter} />}
      {saving && <SaveDialog filter={filter} onSaved={saved.reload} onClose={() => setSaving(false)} />}
    </>
  );
}
