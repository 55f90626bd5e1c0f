import { useId, useState } from "preact/hooks";
import type { EntryView, TopicView } from "../../../core/wire";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { Loaded } from "../../ui/States";
import { s } from "../text";
import { examplesOf, titleOf, topicOf, useLinks, useTopics } from "../topics";

const LISTED = 30;

interface Props {
  entry: EntryView | undefined;
  /** Those that are chosen. Without them, the entry is linked automatically. */
  topics: string[] | undefined;
  onChange: (topics: string[] | undefined) => void;
}

function Glimpse({ id }: { id: string }) {
  const topic = topicOf(id);
  return (
    <div>
      <b>{titleOf(id)}</b> {topic && <small>{s.lends(topic.phrasings)}</small>}
      <p class="muted">{topic && examplesOf(topic).slice(0, 4).join(" / ")}</p>
    </div>
  );
}

/** Those whose title has the words come before those whose examples do. */
function found(topics: TopicView[], typed: string): TopicView[] {
  const words = typed.toLowerCase().split(/\s+/);
  const has = (texts: string[]) => words.every((word) => texts.join("\n").toLowerCase().includes(word));
  const titled = topics.filter((topic) => has(Object.values(topic.title)));
  return [...new Set([...titled, ...topics.filter((topic) => has(Object.values(topic.examples).flat()))])];
}

function Chooser({ without, onChoose }: { without: string[]; onChoose: (id: string) => void }) {
  const [typed, setTyped] = useState("");
  return (
    <>
      <input
        type="search"
        aria-label={s.searchTopics}
        placeholder={s.searchTopics}
        onInput={(event) => setTyped(event.currentTarget.value)}
        // Enter would save the entry.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <Loaded from={useTopics()}>
        {(topics) => {
          const shown = found(topics, typed).filter(({ id }) => !without.includes(id));
          return (
            <ul class="rows topic-choices">
              {shown.slice(0, LISTED).map(({ id }) => (
                <li key={id}>
                  <Glimpse id={id} />
                  <Button small label={s.linkTo(titleOf(id))} onClick={() => onChoose(id)}>
                    {s.link}
                  </Button>
                </li>
              ))}
              {shown.length > LISTED && <li class="muted">{s.andMore(shown.length - LISTED)}</li>}
              {!shown.length && <li class="muted">{s.noSuchTopic}</li>}
            </ul>
          );
        }}
      </Loaded>
    </>
  );
}

/** What an entry borrows from the library. */
export function TopicField({ entry, topics, onChange }: Props) {
  const heading = useId();
  const links = useLinks();
  const [choosing, setChoosing] = useState(false);
  // The server has not worked out the automatic link of an entry that is new, or had a chosen one.
  const known = entry && !entry.topics;
  const linked = topics ?? (known ? links?.[entry.id] : undefined) ?? [];
  const mode = !topics ? "automatic" : topics.length ? "chosen" : "removed";
  const nothing = topics ? s.borrowsNothing : !known ? s.linkedOnSaving : links ? s.noSureLink : s.findingLink;

  function choose(id: string) {
    onChange([...linked, id]);
    setChoosing(false);
  }

  return (
    <div class="inset topic-field" role="group" aria-labelledby={heading}>
      <div class="studio-row">
        <b id={heading}>{s.fields.topics}</b>
        <Badge tone={topics ? "accent" : "neutral"}>{s.linkModes[mode]}</Badge>
      </div>
      {linked.length ? (
        <ul class="rows">
          {linked.map((id) => (
            <li key={id}>
              <Glimpse id={id} />
              <Button
                small
                look="quiet"
                icon={icons.close}
                label={s.unlink(titleOf(id))}
                onClick={() => onChange(linked.filter((other) => other !== id))}
              />
            </li>
          ))}
        </ul>
      ) : (
        <p class="muted">{nothing}</p>
      )}
      <div class="studio-row">
        <Button small expanded={choosing} onClick={() => setChoosing(!choosing)}>
          {s.chooseTopic}
        </Button>
        {topics && (
          <Button small onClick={() => onChange(undefined)}>
            {s.linkByItself}
          </Button>
        )}
      </div>
      {choosing && <Chooser without={linked} onChoose={choose} />}
    </div>
  );
}
