import { useState } from "preact/hooks";
import type { Findings } from "../../../core/wire";
import { language } from "../../preferences";
import type { Route } from "../../route";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { Page } from "../../ui/Page";
import { Segments } from "../../ui/Segments";
import { Empty, Loaded } from "../../ui/States";
import { More, usePaged } from "../../ui/usePaged";
import { chosen, Filter, given, setFilters } from "../filters";
import { insightIcons } from "../icons";
import { number } from "../numbers";
import { type Place, Reading } from "../Reading";
import { w } from "../text";
import { useKeptFocus } from "../../ui/useKeptFocus";
import { authorName, FindingCard } from "./FindingCard";
import { RulesDialog } from "./RulesDialog";

const counted = (value: string, name: string, count = 0): [string, string] => [value, `${name} (${number(count)})`];

export function QualityPage({ route }: { route: Route }) {
  const state = chosen("state", w.findingStates) ?? "open";
  const kind = chosen("kind", w.findingKinds) ?? "";
  const author = route.query.get("author") ?? "";
  const query = given({ state, kind, author, language: language.value, limit: "20" });
  const findings = usePaged<Findings>("quality/findings", query);
  const { kinds = {}, authors = [] } = findings.value ?? {};
  const all = counted(
    "",
    w.all,
    Object.values(kinds).reduce((sum, count) => sum + count, 0),
  );
  // Whoever has just had their last finding reviewed is no longer listed, and must not stay chosen unseen.
  const gone = author && !authors.some(({ id }) => id === author) ? [counted(author, authorName(author))] : [];
  const [reading, setReading] = useState<Place>();
  const [editing, setEditing] = useState(false);
  const focus = useKeptFocus(findings.value);
  return (
    <Page
      title={w.quality}
      hint={w.qualityHint}
      actions={
        <>
          <Button icon={icons.refresh} label={w.refresh} onClick={findings.reload} />
          <Button icon={insightIcons.rules} onClick={() => setEditing(true)}>
            {w.rules}
          </Button>
        </>
      }
    >
      <div class="filters">
        <Segments label={w.show} options={w.findingStates} value={state} onChange={(state) => setFilters({ state })} />
        <Filter
          label={w.check}
          name="kind"
          value={kind}
          options={[all, ...Object.entries(w.findingKinds).map(([one, name]) => counted(one, name, kinds[one]))]}
        />
        <Filter
          label={w.who}
          name="author"
          value={author}
          options={[all, ...authors.map(({ id, name, count }) => counted(id, authorName(id, name), count)), ...gone]}
        />
      </div>
      <Loaded from={findings}>
        {({ items }) =>
          items.length ? (
            <div class="stack" {...focus}>
              {items.map((finding) => (
                <FindingCard key={finding.id} finding={finding} onChange={findings.reload} onRead={setReading} />
              ))}
              <More of={findings} />
            </div>
          ) : (
            <Empty icon={insightIcons.shield} title={w.noFindings[state]} hint={w.noFindingsHint} />
          )
        }
      </Loaded>
      {reading && <Reading place={reading} onClose={() => setReading(undefined)} />}
      {editing && <RulesDialog onClose={() => setEditing(false)} />}
    </Page>
  );
}
