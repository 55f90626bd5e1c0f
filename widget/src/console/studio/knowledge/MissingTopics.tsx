import { useId, useState } from "preact/hooks";
import type { EntryList, MissingTopic, MissingTopics as Missing } from "../../../core/wire";
import { api } from "../../http";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { useKeptFocus } from "../../ui/useKeptFocus";
import { useLoad } from "../../ui/useLoad";
import { More, usePaged } from "../../ui/usePaged";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { titleOf, topicOf, useTopics } from "../topics";
import { EntryDialog } from "./EntryDialog";
import { LinkDialog } from "./LinkDialog";

/** Customers see it among the bot's choices, so it is in their language and not the console's. */
function headingFor({ id, phrasings }: MissingTopic): string {
  const chinese = /\p{Script=Han}/u.test(phrasings[0]?.text ?? "");
  return topicOf(id)?.title[chinese ? "zh" : "en"] ?? "";
}

function Card({ topic, onWrite, onLink }: { topic: MissingTopic; onWrite: () => void; onLink: () => void }) {
  const heading = useId();
  return (
    <article class="card lesson" aria-labelledby={heading} tabIndex={-1}>
      <header>
        <h2 id={heading}>{titleOf(topic.id)}</h2>
        <p class="muted">{s.askedUnsettled(topic.count)}</p>
      </header>
      <ul class="rows">
        {topic.phrasings.map(({ text, count }) => (
          <li key={text}>
            <span>{text}</span>
            {count > 1 && <small>×{count}</small>}
          </li>
        ))}
      </ul>
      <footer class="buttons">
        <Button onClick={onLink}>{s.linkAnEntry}</Button>
        <Button look="primary" onClick={onWrite}>
          {s.writeTheEntry}
        </Button>
      </footer>
    </article>
  );
}

/** What customers ask about, and the FAQ lacks. */
export function MissingTopics() {
  const library = useTopics();
  const missing = usePaged<Missing>("topics/missing", { limit: "20" });
  const [writing, setWriting] = useState<MissingTopic>();
  const [linking, setLinking] = useState<MissingTopic>();
  const entries = useLoad(() => api.get<EntryList>("entries?limit=1"), [], !!writing);
  const focus = useKeptFocus(missing.value);
  const wordings = (topic: MissingTopic) => topic.phrasings.map(({ text }) => text);

  return (
    <>
      <Toolbar hint={s.missingHint} />
      <Loaded from={library.value ? missing : { ...library, value: undefined }}>
        {({ items }) =>
          items.length ? (
            <div class="stack" {...focus}>
              {items.map((topic) => (
                <Card key={topic.id} topic={topic} onWrite={() => setWriting(topic)} onLink={() => setLinking(topic)} />
              ))}
              <More of={missing} />
            </div>
          ) : (
            <Empty icon={icons.check} title={s.nothingMissing} hint={s.nothingMissingHint} />
          )
        }
      </Loaded>
      {writing && (
        <EntryDialog
          start={{
            question: headingFor(writing),
            similar: wordings(writing),
            answer: writing.agent_answer ?? "",
            topics: [writing.id],
          }}
          categories={entries.value?.categories ?? []}
          onSaved={missing.reload}
          onClose={() => setWriting(undefined)}
        />
      )}
      {linking && (
        <LinkDialog
          topic={linking.id}
          phrasings={wordings(linking)}
          onSaved={missing.reload}
          onClose={() => setLinking(undefined)}
        />
      )}
    </>
  );
}
