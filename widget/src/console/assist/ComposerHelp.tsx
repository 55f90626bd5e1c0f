import type { GuardFinding } from "../../core/wire";
import type { Help, Task } from "../desk/assist";
import { useDesk } from "../desk/desk";
import type { Mode } from "../desk/drafts";
import type { Opened } from "../desk/opened";
import { explain } from "../failure";
import { COMPOSER_ID } from "../inbox/places";
import { named, t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import "./assist.css";
import { w } from "./text";

const FINDINGS_SHOWN = 4;

export function HelpButtons({ opened, mode }: { opened: Opened; mode: Mode }) {
  const { assist, drafts } = useDesk();
  if (!assist.available.value) return null;
  const help = assist.of(opened.id);
  const working = help && !help.answer && help.error === undefined;
  const tasks: Task[] = mode === "note" ? ["summary"] : ["draft", "translation", "summary"];

  function ask(task: Task) {
    const box = document.getElementById(COMPOSER_ID);
    // A touch on a button leaves the focus where it was.
    box?.blur();
    void assist.ask(opened.id, task, () => !!box?.isConnected && document.activeElement !== box);
  }

  return (
    <div class="assist-buttons" role="group" aria-label={w.help}>
      <Icon path={icons.sparkle} />
      {tasks.map((task) => (
        <Button
          key={task}
          small
          look="quiet"
          title={w.hints[task]}
          busy={!!working && help.task === task}
          disabled={task === "translation" && !drafts.of(opened.id).reply.trim()}
          onClick={() => ask(task)}
        >
          {w.tasks[task]}
        </Button>
      ))}
    </div>
  );
}

export function Withheld({ blocks }: { blocks: GuardFinding[] }) {
  return (
    <>
      <p>{w.blocked}</p>
      <ul>
        {blocks.slice(0, FINDINGS_SHOWN).map(({ guard, found }) => (
          <li key={guard + found}>{w.finding(named(t.guards, guard), found)}</li>
        ))}
      </ul>
    </>
  );
}

function Outcome({ help: { task, answer, error, before } }: { help: Help }) {
  if (!answer) return <p>{error === undefined ? w.working : explain(error)}</p>;
  if (answer.blocks?.length) return <Withheld blocks={answer.blocks} />;
  const lead = !answer.text ? w.nothing[task] : before === undefined ? w.ready : w.placed[task];
  const notes = [
    answer.source && w.source(answer.source),
    answer.stale && w.stale,
    answer.without_orders && w.withoutOrders,
  ];
  return (
    <>
      <p>{before === undefined && answer.text ? lead : [lead, ...notes].filter(Boolean).join(w.space)}</p>
      {before === undefined && answer.text && <p class="text">{answer.text}</p>}
      {before && task === "translation" && <p class="text">{w.original(before)}</p>}
    </>
  );
}

/** Says what the model did to the box, or why it did nothing. */
export function HelpNotice({ opened }: { opened: Opened }) {
  const { assist } = useDesk();
  if (!assist.available.value) return null;
  const help = assist.of(opened.id);
  const trouble = help?.error !== undefined || help?.answer?.blocks?.length || help?.answer?.stale;
  return (
    <div role="status">
      {help && (
        <div class={trouble ? "assist-notice notice warn" : "assist-notice notice"}>
          <div tabIndex={0}>
            <Outcome help={help} />
          </div>
          {help.answer?.text && (
            <Button small onClick={() => (help.before === undefined ? assist.use(opened.id) : assist.undo(opened.id))}>
              {help.before === undefined ? w.use : w.undo}
            </Button>
          )}
          <Button small look="quiet" icon={icons.close} label={t.dismiss} onClick={() => assist.dismiss(opened.id)} />
        </div>
      )}
    </div>
  );
}
