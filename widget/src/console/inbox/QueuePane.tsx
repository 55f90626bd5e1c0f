import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { isComposing } from "../../core/enter";
import type { Browse, Conversation, Excerpt, Review } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { href } from "../route";
import { useShortcut } from "../shortcuts";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { LongList } from "../ui/LongList";
import { Empty, Loaded } from "../ui/States";
import { useSettled } from "../ui/useSettled";
import { takeNext } from "./actions";
import { currentQueue, focusComposer, QUEUES, show } from "./places";
import { ConversationRow, ReviewRow } from "./QueueRow";
import { useBrowse } from "./useBrowse";

const ROW_REM = 5.5;
const SEARCH_DELAY_MS = 250;

type Row = Conversation | Review;
const keyOf = (row: Row) => ("ticket_id" in row ? row.ticket_id : row.session_id);

interface RowsProps {
  rows: readonly Row[];
  openId: string | undefined;
  searching?: boolean;
  matches?: Record<string, Excerpt> | undefined;
  footer?: ComponentChildren;
}

function Rows({ rows, openId, searching, matches, footer }: RowsProps) {
  const queue = currentQueue();

  function walk(by: number) {
    const ids = [...new Set(rows.map((row) => row.session_id))];
    const at = ids.indexOf(openId ?? "");
    const next = ids[at < 0 ? 0 : at + by];
    if (!next) return;
    if (document.activeElement?.matches("textarea")) focusComposer();
    show(queue, next);
  }
  useShortcut("next", () => walk(1));
  useShortcut("previous", () => walk(-1));

  if (!rows.length) {
    return searching ? (
      <Empty icon={icons.search} title={t.nothingFound} hint={t.searchHint} />
    ) : (
      <Empty icon={icons.check} title={t.emptyQueues[queue]} />
    );
  }
  const current = rows.find((row) => row.session_id === openId);
  return (
    <LongList
      label={searching ? t.search : t.queues[queue]}
      rows={rows}
      rowKey={keyOf}
      rem={ROW_REM}
      reveal={current && keyOf(current)}
      footer={footer}
    >
      {(row) =>
        "ticket_id" in row ? (
          <ReviewRow review={row} current={row.session_id === openId} />
        ) : (
          <ConversationRow
            row={row}
            match={matches?.[row.session_id]}
            current={row.session_id === openId}
            withStatus={searching || queue === "others"}
          />
        )
      }
    </LongList>
  );
}

function Browsed({ filter, openId }: { filter: Pick<Browse, "status" | "query">; openId: string | undefined }) {
  const { queues } = useDesk();
  const found = useBrowse(filter);
  return (
    <Loaded from={found}>
      {({ conversations, more, matches }) => (
        <Rows
          rows={conversations
            .map((row) => queues.newest(row))
            .filter((row) => !filter.status || row.status === filter.status)}
          openId={openId}
          searching={!filter.status}
          matches={matches}
          footer={
            more && (
              <Button small class="more" onClick={found.loadMore}>
                {t.showMore}
              </Button>
            )
          }
        />
      )}
    </Loaded>
  );
}

export function QueuePane({ openId }: { openId: string | undefined }) {
  const desk = useDesk();
  const queue = currentQueue();
  const box = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState("");
  const settled = useSettled(typed.trim(), SEARCH_DELAY_MS);
  const query = typed && settled;
  const erasures = desk.queues.erased.value.size;
  useShortcut("search", () => box.current?.select());

  return (
    <section class="queues" aria-label={t.queuesPane}>
      <div class="queues-head">
        <h1>{t.inbox}</h1>
        <Button small shortcut="takeNext" disabled={!desk.queues.waiting.value.length} onClick={() => takeNext(desk)}>
          {t.takeNext}
        </Button>
      </div>
      <div class="search" role="search">
        <Icon path={icons.search} />
        <input
          ref={box}
          type="search"
          maxLength={200}
          aria-label={t.search}
          placeholder={t.searchPlaceholder}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Escape" && !isComposing(event) && !typed && event.currentTarget.blur()}
        />
      </div>
      <nav class="queue-tabs" aria-label={t.queuesPane}>
        {QUEUES.map((name) => {
          const count = name === "bot" || name === "closed" ? 0 : desk.queues[name].value.length;
          return (
            <a
              key={name}
              href={href("inbox", name)}
              data-queue={name}
              aria-current={name === queue && !query ? "true" : undefined}
              onClick={() => setTyped("")}
            >
              <span>{t.queues[name]}</span>{" "}
              {count > 0 && <b class={name === "mine" && desk.queues.owed.value ? "owed" : undefined}>{count}</b>}
            </a>
          );
        })}
      </nav>
      {query ? (
        <Browsed key={`search:${query}:${erasures}`} filter={{ query }} openId={openId} />
      ) : queue === "bot" || queue === "closed" ? (
        <Browsed key={`${queue}:${erasures}`} filter={{ status: queue }} openId={openId} />
      ) : (
        <Rows key={queue} rows={desk.queues[queue].value} openId={openId} />
      )}
    </section>
  );
}
