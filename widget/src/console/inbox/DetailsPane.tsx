import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "../../core/enter";
import type { Detail, PageContext, Summary } from "../../core/wire";
import { ConversationTags, RecordBrief } from "../customers/BesideConversation";
import { CustomerData } from "../customers/CustomerData";
import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import { ProductsPanel } from "../products/ProductsPanel";
import { slots } from "../registry";
import { named, t } from "../text/catalogue";
import { dateAndTime, when } from "../text/format";
import { namedDetails, reasonName, teamName } from "../text/names";
import { SentimentBadge } from "../text/SentimentBadge";
import { ConversationTickets, NewTicketButton } from "../tickets/ConversationTickets";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { icons } from "../ui/icons";
import { Failed, Loading } from "../ui/States";
import { OrdersPanel } from "./OrdersPanel";
import { conversationHref } from "./places";

/** The customer's page names itself, so only a web address becomes a link, and its host is always shown. */
function PageLink({ context: { url, title } }: { context: PageContext }) {
  const { protocol, host, pathname } = Object.assign(document.createElement("a"), { href: url });
  if (!url?.toLowerCase().startsWith(protocol) || !["http:", "https:"].includes(protocol)) return <>{title || url}</>;
  return (
    <>
      <a href={url} title={url} target="_blank" rel="noopener noreferrer">
        {title || pathname}
      </a>
      <small class="host">{host}</small>
    </>
  );
}

function SummarySection({ title, summary, reason }: { title: string; summary: Summary; reason?: string }) {
  return (
    <section class="summary">
      <div class="card-head">
        <h3>{title}</h3>
        <SentimentBadge of={summary.sentiment} />
        {reason && <Badge>{reasonName(reason)}</Badge>}
      </div>
      <p class="text">{summary.request}</p>
      <Facts of={namedDetails(summary.entities)} />
      {summary.tried.length > 0 && (
        <div>
          <h4>{t.tried}</h4>
          <ul>
            {summary.tried.map((step, index) => (
              <li key={index}>{step}</li>
            ))}
          </ul>
        </div>
      )}
      <div class="notice">
        <h4>{t.suggestedAction}</h4>
        <p>{summary.suggested_action}</p>
      </div>
    </section>
  );
}

function Customer({ detail }: { detail: Detail }) {
  const { conversation, context } = detail;
  return (
    <section>
      <RecordBrief record={detail.record} />
      <Facts
        of={[
          [t.customerId, detail.customer_id ?? t.guest],
          [t.tier, named(t.tiers, conversation.tier)],
          [t.contact, detail.contact],
          [t.language, t.languages[detail.language]],
          [t.channel, named(t.channels, conversation.channel)],
          [t.team, conversation.team && teamName(conversation.team)],
          [t.started, dateAndTime(detail.created_at)],
          [t.rating, detail.rating && t.stars(detail.rating)],
        ]}
      />
      {context &&
        (context.url || context.title || context.order_id || Object.keys(context.fields ?? {}).length > 0) && (
          <div>
            <h4>{t.fromThePage}</h4>
            <Facts
              of={[
                [t.page, (context.url || context.title) && <PageLink context={context} />],
                [named(t.detailNames, "order"), context.order_id],
                ...Object.entries(context.fields ?? {}),
              ]}
            />
          </div>
        )}
      {slots.conversation.map((Action, index) => (
        <Action key={index} conversation={conversation} />
      ))}
      <CustomerData id={detail.record?.id} sessionId={conversation.session_id} />
    </section>
  );
}

/** Esc closes the pane, unless it is meant for a dialog or an input method, or would lose a half-written note. */
function closes(event: KeyboardEvent): boolean {
  const boxes = (event.currentTarget as Element).querySelectorAll<HTMLInputElement>("textarea, input:not([type])");
  const typed = [...boxes].some(({ value }) => value.trim());
  return event.key === "Escape" && !isComposing(event) && !typed && !document.querySelector("dialog[open]");
}

export function DetailsPane({ opened, onClose }: { opened: Opened; onClose: () => void }) {
  const desk = useDesk();
  const detail = opened.detail.value;
  const review = desk.queues.pending.value.find(({ session_id }) => session_id === opened.id);
  const withPeople = opened.row.value?.status === "queued" || opened.row.value?.status === "agent";
  const pane = useRef<HTMLElement>(null);
  // As a drawer it covers the button that opened it, so it borrows the focus.
  useLayoutEffect(() => {
    if (!pane.current || getComputedStyle(pane.current).position !== "absolute") return;
    const opener = document.activeElement as HTMLElement | null;
    pane.current.focus();
    return () => void requestAnimationFrame(() => document.activeElement === document.body && opener?.focus());
  }, []);
  return (
    <aside
      ref={pane}
      class="details"
      aria-label={t.details}
      tabIndex={0}
      onKeyDown={(event) => closes(event) && onClose()}
    >
      <div class="details-head">
        <h2>{t.details}</h2>
        {detail && <NewTicketButton key={opened.id} detail={detail} />}
        <Button look="quiet" icon={icons.close} label={t.hideDetails} onClick={onClose} />
      </div>
      {!detail && (opened.error.value ? <Failed error={opened.error.value} retry={desk.reopen} /> : <Loading />)}
      {detail && (
        <>
          {review && !(detail.summary && withPeople) ? (
            <SummarySection title={t.summary} summary={review.summary} />
          ) : (
            detail.summary && (
              <SummarySection title={t.handoffSummary} summary={detail.summary} reason={detail.conversation.reason} />
            )
          )}
          <OrdersPanel opened={opened} detail={detail} />
          <ConversationTickets detail={detail} />
          <ProductsPanel key={opened.id} opened={opened} />
          <Customer detail={detail} />
          <ConversationTags detail={detail} />
          {detail.earlier.length > 0 && (
            <section>
              <h3>{t.earlier}</h3>
              {detail.earlier.map((row) => (
                <a key={row.session_id} class="earlier" href={conversationHref(row.session_id)}>
                  <span>{row.preview || t.nothingSaid}</span>
                  <small>{when(row.updated_at)}</small>
                </a>
              ))}
            </section>
          )}
        </>
      )}
    </aside>
  );
}
