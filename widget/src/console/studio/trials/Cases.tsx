import { Fragment } from "preact";
import type { CaseList, CaseView } from "../../../core/wire";
import { download } from "../../download";
import { api } from "../../http";
import { when } from "../../text/format";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { More, usePaged } from "../../ui/usePaged";
import { Fold } from "../Difference";
import { studioIcons } from "../icons";
import { RemoveButton } from "../Confirm";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { Move, Replies } from "./Exchange";
import { conversationLink, ReplayResults } from "./ReplayResults";
import { useReplay } from "./useReplay";

function Case({ saved, reload }: { saved: CaseView; reload: () => void }) {
  async function remove() {
    await api.delete(`cases/${saved.id}`).finally(reload);
    toast(s.removed);
  }
  const head = (
    <>
      <b class="grow">{saved.name}</b>
      <small>{[s.turns(saved.steps.length), saved.author, when(saved.created_at)].join(" · ")}</small>
    </>
  );
  return (
    <Fold head={head}>
      <div class="talk">
        {saved.steps.map(({ move, replies }, index) => (
          <Fragment key={index}>
            <Move move={move} />
            <Replies replies={replies} />
          </Fragment>
        ))}
      </div>
      <div class="buttons">
        {saved.conversation_id && conversationLink(saved.conversation_id)}
        <RemoveButton name={saved.name} remove={remove} />
      </div>
    </Fold>
  );
}

export function Cases() {
  const cases = usePaged<CaseList>("cases");
  const replay = useReplay();
  return (
    <Loaded from={cases}>
      {({ items }) =>
        items.length ? (
          <>
            <Toolbar hint={s.casesHint}>
              <div class="buttons">
                <Button icon={studioIcons.download} onClick={() => download("cases/export", "cases.yaml")}>
                  {s.download}
                </Button>
                <Button look="primary" icon={studioIcons.play} onClick={() => replay.run(0, true)}>
                  {s.runCases}
                </Button>
              </div>
            </Toolbar>
            <ReplayResults replay={replay} onAccepted={cases.reload} />
            <div>
              <div class="folds">
                {items.map((saved) => (
                  <Case key={saved.id} saved={saved} reload={cases.reload} />
                ))}
              </div>
              <More of={cases} />
            </div>
          </>
        ) : (
          <Empty icon={icons.check} title={s.noCases} hint={s.noCasesHint} />
        )
      }
    </Loaded>
  );
}
