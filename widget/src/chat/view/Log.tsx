import { Fragment } from "preact";
import { useEffect, useState } from "preact/hooks";
import { RichText } from "../../core/RichText";
import { isSpoken, type Outgoing } from "../state/outbox";
import type { Shown } from "../state/timeline";
import { Choices } from "./Cards";
import { Icon } from "./Icon";
import { LeaveMessage } from "./LeaveMessage";
import type { ChatProps } from "./props";
import { Row, type RowActions } from "./Row";
import { useElapsed } from "./useElapsed";
import { useScroll } from "./useScroll";

const PAUSE_S = 300;
const SLOW_AFTER_MS = 5000;
// Longer than any turn. Dots that never end would be a lie.
const GIVE_UP_AFTER_MS = 180_000;
const LOAD_WITHIN_PX = 120;

function asMessage({ client_id, text, at }: Outgoing): Shown {
  return { seq: Infinity, role: "customer", kind: "text", client_id, text, at: at / 1000 };
}

const keyOf = ({ role, client_id, seq, session_id = "" }: Shown) =>
  session_id + ((role === "customer" && client_id) || `/${seq}`);
const channelOf = (message?: Shown) => message?.channel ?? "web";

function Time({ at, tag }: { at: number; tag: string }) {
  const date = new Date(at * 1000);
  const now = new Date();
  const label = date.toLocaleString(tag, {
    hour: "numeric",
    minute: "2-digit",
    ...(date.toDateString() !== now.toDateString() && { month: "short", day: "numeric" }),
    ...(date.getFullYear() !== now.getFullYear() && { year: "numeric" }),
  });
  return <time dateTime={date.toISOString()}>{label}</time>;
}

function Typing({ chat, words }: ChatProps) {
  const { writer } = chat;
  const turn = writer === "bot" && (chat.transcript.last(({ role }) => role !== "customer")?.seq ?? 0);
  const slow = useElapsed(SLOW_AFTER_MS, turn) && writer === "bot";
  const hopeless = useElapsed(GIVE_UP_AFTER_MS, turn) && writer === "bot";
  const name = writer === "bot" ? words.bot : (chat.status.agent_name ?? words.agent);
  return (
    <div role="status">
      {writer && !hopeless && (
        <div class="typing">
          <span class="bubble dots">
            <i />
            <i />
            <i />
          </span>
          <span class={slow ? "note" : "unseen"}>{slow ? words.slow : words.writing(name)}</span>
        </div>
      )}
    </div>
  );
}

export function Log({ chat, words, ...actions }: ChatProps & RowActions) {
  const { transcript, timeline, host } = chat;
  const pending = chat.outbox.items.filter(isSpoken);
  const stored = timeline.messages;
  const messages = [...stored, ...pending.map(asMessage)];
  const [paging, setPaging] = useState<"loading" | "failed">();
  const scroll = useScroll(
    messages[0] && keyOf(messages[0]),
    transcript.through,
    pending[pending.length - 1]?.client_id,
  );
  // A returning customer's history is on its way: suggestions would flash and vanish.
  const expected = chat.link?.session
    ? transcript.through < chat.newsAfter
    : chat.link?.state === "connecting" && !!chat.shelf.get("spoke");
  const lastOwn = messages.filter(({ role }) => role === "customer").pop();
  const spokenThrough = pending.some((item) => !item.failure)
    ? Infinity
    : (transcript.last(({ role }) => role === "customer")?.seq ?? 0);

  async function loadOlder() {
    if (paging === "loading") return;
    setPaging("loading");
    const loaded = await chat.loadOlder();
    // After they are drawn, so that a screen reader does not take them for news.
    setTimeout(() => setPaging(loaded ? undefined : "failed"), 100);
  }

  function onScroll() {
    scroll.onScroll();
    loadIfNearTop();
  }

  function loadIfNearTop() {
    const top = scroll.scroller.current?.scrollTop ?? Infinity;
    if (timeline.hasOlder && !paging && top < LOAD_WITHIN_PX) void loadOlder();
  }
  // A quick reader is at the top again before a page has settled, and can scroll no further.
  useEffect(() => void (scroll.away && loadIfNearTop()), [paging]);

  return (
    <div class="middle">
      <div class="scroller" ref={scroll.scroller} onScroll={onScroll}>
        <div class="column">
          {timeline.hasOlder && (
            <button class="link older" onClick={loadOlder}>
              {paging === "loading" ? words.loading : paging ? words.tryAgain : words.older}
            </button>
          )}
          <div
            role="log"
            aria-label={words.transcript}
            aria-live={paging === "loading" || expected ? "off" : "polite"}
            tabIndex={0}
          >
            {host.look.greeting && !timeline.hasOlder && !expected && (
              <div class="row greeting">
                <div class="sender">{words.bot}</div>
                <div class="bubble">
                  {host.preview ? (
                    <div class="text plain">{host.look.greeting}</div>
                  ) : (
                    <RichText text={host.look.greeting} />
                  )}
                </div>
              </div>
            )}
            {!messages.length && !expected && host.look.suggestions.length > 0 && (
              <div class="row">
                <Choices
                  chat={chat}
                  words={words}
                  {...actions}
                  label={words.suggestions}
                  choices={host.look.suggestions.map((text) => ({ text }))}
                  live
                />
              </div>
            )}
            {messages.map((message, index) => {
              const before = messages[index - 1];
              const moved = channelOf(message) !== channelOf(before);
              const paused = !before || message.at - before.at > PAUSE_S || moved;
              return (
                <Fragment key={keyOf(message)}>
                  {moved && <div class="channel">{words.channels[channelOf(message)] ?? words.otherChannel}</div>}
                  {paused && <Time at={message.at} tag={words.tag} />}
                  <Row
                    chat={chat}
                    words={words}
                    {...actions}
                    message={message}
                    outgoing={pending[index - stored.length]}
                    leads={paused || before.role !== message.role || before.sender !== message.sender}
                    picked={
                      message.role === "customer"
                        ? before?.choices?.find(({ text }) => text === message.text)?.order
                        : undefined
                    }
                    current={!message.session_id && message.seq > spokenThrough}
                    receipt={message === lastOwn && index === messages.length - 1}
                  />
                </Fragment>
              );
            })}
          </div>
          <LeaveMessage chat={chat} words={words} refocus={actions.refocus} />
          {expected && !messages.length && <div class="note older">{words.loading}</div>}
          <Typing chat={chat} words={words} />
        </div>
      </div>
      {scroll.away && (
        <button class="pill latest" aria-label={scroll.missed ? words.news : words.latest} onClick={scroll.toEnd}>
          <Icon name="down" />
          {scroll.missed && words.news}
        </button>
      )}
    </div>
  );
}
