/** The list. Its filter lives in the address, so Back and bookmarks work. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { CustomerList, CustomerSummary, TagList } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { go, href, type Route } from "../route";
import { when } from "../text/format";
import { Options } from "../tickets/options";
import { Avatar } from "../ui/Avatar";
import { Badge } from "../ui/Badge";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { More, usePaged } from "../ui/usePaged";
import { useSettled } from "../ui/useSettled";
import { RecordPage } from "./RecordPage";
import { Tags } from "./Tags";
import { w } from "./text";
import { allContacts, channelsOf, customerHref, recordName, SEARCH_DELAY_MS } from "./values";

type Filter = Record<string, string>;

function filterHref(filter: Filter): string {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value)).toString();
  return href("customers") + (query && `?${query}`);
}

function Filters({ filter }: { filter: Filter }) {
  const used = useLoad(() => api.get<TagList>("customer-tags"), []).value?.items ?? [];
  const tags = [...new Set(filter.tag ? [...used, filter.tag] : used)];
  const change = (to: Filter) => go(filterHref({ ...filter, ...to }), { replace: true });
  const [words, setWords] = useState(filter.q ?? "");
  const settled = useSettled(words.trim(), SEARCH_DELAY_MS);
  useEffect(() => void (settled !== (filter.q ?? "") && change({ q: settled })), [settled]);
  useEffect(() => void ((filter.q ?? "") !== settled && setWords(filter.q ?? "")), [filter.q]);
  return (
    <div class="ticket-tools customer-tools">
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
      {tags.length > 0 && (
        <select aria-label={w.tags} onChange={(event) => change({ tag: event.currentTarget.value })}>
          <Options
            of={[["", w.anyTag], ...tags.map((tag): [string, string] => [tag, tag])]}
            chosen={filter.tag ?? ""}
          />
        </select>
      )}
      <label class="check">
        <input
          type="checkbox"
          checked={Boolean(filter.blocked)}
          onChange={() => change({ blocked: filter.blocked ? "" : "true" })}
        />
        {w.onlyBlocked}
      </label>
    </div>
  );
}

function Row({ customer }: { customer: CustomerSummary }) {
  const handles = customer.identities.map(({ handle }) => handle).filter((handle) => handle !== recordName(customer));
  return (
    <a href={customerHref(customer.id)}>
      <Avatar seed={customer.id} name={customer.name} />
      <span class="customer-lines">
        <span class="ticket-name">
          <strong>{recordName(customer)}</strong>
          {customer.blocked && <Badge tone="bad">{w.blocked}</Badge>}
          <Tags of={customer.tags} />
        </span>
        <small>
          {[...new Set([channelsOf(customer), ...allContacts(customer), ...handles])].filter(Boolean).join(" · ")}
        </small>
      </span>
      <small>{when(customer.seen_at)}</small>
    </a>
  );
}

function ListPage({ filter }: { filter: Filter }) {
  const found = usePaged<CustomerList>("customers", filter, [useDesk().queues.erased.value]);
  return (
    <Page title={w.customers}>
      <Filters filter={filter} />
      <Loaded from={found}>
        {({ items }) =>
          items.length ? (
            <ul class="card customer-rows" aria-label={w.customers}>
              {items.map((customer) => (
                <li key={customer.id}>
                  <Row customer={customer} />
                </li>
              ))}
            </ul>
          ) : (
            <Empty icon={icons.person} title={w.none} hint={w.noneHint} />
          )
        }
      </Loaded>
      <More of={found} />
    </Page>
  );
}

export function CustomersPage({ route }: { route: Route }) {
  const [id] = route.parts;
  const lastList = useRef(href("customers"));
  if (id) return <RecordPage key={id} id={id} back={lastList.current} />;
  const filter = Object.fromEntries(route.query);
  lastList.current = filterHref(filter);
  return <ListPage filter={filter} />;
}
