import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { DiffItem, DiffLine } from "../../core/wire";
import { named } from "../text/catalogue";
import { Badge } from "../ui/Badge";
import { ruleName } from "./places/rules";
import { s } from "./text";
import { titleOf, useTopics } from "./topics";

const TONES = { added: "good", changed: "accent", removed: "bad" } as const;
const TAGS = { added: "ins", removed: "del", same: "span", gap: "span" } as const;

export function DraftMark({ action }: { action: DiffItem["action"] | undefined }) {
  return action ? <Badge tone={TONES[action]}>{s.inDraft[action]}</Badge> : null;
}

function Line({ mark, text }: DiffLine) {
  const Tag = TAGS[mark];
  return <Tag class="diff-line">{mark === "gap" ? "⋯" : text}</Tag>;
}

export function Difference({ item }: { item: DiffItem }) {
  useTopics(item.fields.some(({ name }) => name === "topics"));
  if (!item.fields.length) return <p class="muted">{s.noDifference}</p>;
  return (
    <dl class="diff" data-subject={item.subject}>
      {item.fields.map(({ name, lines }) => (
        <div key={name}>
          <dt>{named(s.fields, name)}</dt>
          <dd>
            {lines.map(({ mark, text }, index) => (
              <Line
                key={index}
                mark={mark}
                text={name === "topics" ? titleOf(text) : name === "where" ? ruleName(text) : text}
              />
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface FoldProps {
  head: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}

/** A row that opens. Its content is not drawn, and so not loaded, before that. Closing it keeps what was typed. */
export function Fold({ head, open = false, children }: FoldProps) {
  const [shown, setShown] = useState(open);
  const [drawn, setDrawn] = useState(open);
  function toggled({ currentTarget }: { currentTarget: HTMLDetailsElement }) {
    setShown(currentTarget.open);
    setDrawn(true);
  }
  return (
    <details class="fold" open={shown} onToggle={toggled}>
      <summary>{head}</summary>
      {drawn && <div class="fold-body">{children}</div>}
    </details>
  );
}

export function ChangeTitle({ item }: { item: DiffItem }) {
  return (
    <>
      <Badge tone={TONES[item.action]}>{s.actions[item.action]}</Badge>
      <b class="grow">{item.title || s.subjects[item.subject]}</b>
      {item.title && <small>{s.subjects[item.subject]}</small>}
    </>
  );
}

export function Differences({ items }: { items: DiffItem[] }) {
  return (
    <div class="folds">
      {items.map((item) => (
        <Fold key={item.subject + item.id} open={items.length <= 3} head={<ChangeTitle item={item} />}>
          <Difference item={item} />
        </Fold>
      ))}
    </div>
  );
}
