import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import type { Guide, GuideChoices } from "../../core/wire";
import { api } from "../http";
import { go, href, redirect, type Route } from "../route";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { toast } from "../ui/Toasts";
import { useLoad } from "../ui/useLoad";
import { choose, guideOpen } from "./choices";
import type { StepProps } from "./step";
import { Connect, Faq, Publish, Staff } from "./Steps";
import { g } from "./text";
import { Topics } from "./Topics";
import { Trial } from "./Trial";

type Name = Guide["done"][number];

const VIEWS: Record<Name, ComponentType<StepProps>> = {
  faq: Faq,
  topics: Topics,
  trial: Trial,
  publish: Publish,
  staff: Staff,
  connect: Connect,
};
const NAMES = Object.keys(VIEWS) as Name[];

async function close() {
  await choose({ open: false });
  toast(g.closed);
  go(href("inbox"));
}

function Steps({ asked, ...props }: StepProps & { asked: string | undefined }) {
  const { guide, change } = props;
  const left = NAMES.filter((name) => !guide.done.includes(name) && !guide.passed?.includes(name));
  const current = NAMES.find((name) => name === asked) ?? left[0];
  // So that a step stays open at the moment that it becomes done.
  useEffect(() => current && redirect("start", href("start", current)), [current, asked]);

  async function goOn(from: Name) {
    // Without publishing, customers get none of it, so that step cannot be passed over.
    if (left.includes(from) && from !== "publish") await change({ passed: [...(guide.passed ?? []), from] });
    const next = NAMES[NAMES.indexOf(from) + 1];
    go(next ? href("start", next) : href("start"));
  }

  return (
    <>
      <ol class="guide">
        {NAMES.map((name, index) => {
          const View = VIEWS[name];
          const done = guide.done.includes(name);
          return (
            <li key={name} class="card" data-step={name} data-done={done}>
              <h2>
                <a href={href("start", name)} aria-current={name === current ? "step" : undefined}>
                  <span class="guide-mark">{done ? <Icon path={icons.check} /> : index + 1}</span>
                  {g.steps[name]}
                  {done && <span class="unseen">{g.done}</span>}
                  {!done && !left.includes(name) && <Badge>{g.skipped}</Badge>}
                </a>
              </h2>
              {name === current && (
                <div class="stack">
                  <p class="muted">{g.about[name]}</p>
                  <View {...props} />
                  <div class="buttons">
                    <Button look={done || name === "topics" ? "primary" : "quiet"} onClick={() => goOn(name)}>
                      {done || name === "topics" ? g.next : g.later}
                    </Button>
                  </div>
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {!left.length && (
        <section class="card stack guide-end" aria-label={g.ready}>
          <h2>{g.ready}</h2>
          <ul>
            {g.afterwards.map(([page, title, why]) => (
              <li key={page}>
                <a href={`#/${page}`}>{title}</a>
                {why}
              </li>
            ))}
          </ul>
          <div class="buttons">
            <Button look="primary" onClick={close}>
              {g.finish}
            </Button>
          </div>
        </section>
      )}
    </>
  );
}

export function GuidePage({ route }: { route: Route }) {
  const loaded = useLoad(() => api.get<Guide>("guide"), []);
  const change = (choices: GuideChoices) => choose(choices).then(loaded.reload);
  return (
    <Page
      title={g.title}
      hint={loaded.value ? g.progress(loaded.value.done.length, NAMES.length) : ""}
      actions={guideOpen.value && <Button onClick={close}>{g.close}</Button>}
    >
      <Loaded from={loaded}>
        {(guide) => <Steps guide={guide} asked={route.parts[0]} reload={loaded.reload} change={change} />}
      </Loaded>
    </Page>
  );
}
