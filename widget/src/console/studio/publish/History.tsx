import { useState } from "preact/hooks";
import type { DiffList, HistoryItem, HistoryList } from "../../../core/wire";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { dateAndTime } from "../../text/format";
import { Badge } from "../../ui/Badge";
import { icons } from "../../ui/icons";
import { Segments } from "../../ui/Segments";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { More, usePaged } from "../../ui/usePaged";
import { Confirm } from "../Confirm";
import { Difference, Differences, Fold } from "../Difference";
import { changing } from "../draft";
import { studioIcons } from "../icons";
import { s } from "../text";
import { Toolbar } from "../Toolbar";

function counts(item: HistoryItem): string {
  const made = (["added", "changed", "removed"] as const).filter((action) => item[action]);
  return made.map((action) => `${s.actions[action]} ${item[action]}`).join(t.comma);
}

function noteOf({ note, author }: HistoryItem): string {
  const undone = /^undo #(\d+)$/.exec(note)?.[1];
  const files = /^import (.+\.\w+)$/.exec(note)?.[1];
  if (files) return s.importNote(files);
  return undone ? s.undoOf(undone) : note || (author ? s.noNote : s.fromSettings);
}

function Detail({ item, reload }: { item: HistoryItem; reload: () => void }) {
  const path = `history/${item.subject}/${item.number}`;
  const differences = usePaged<DiffList>(path, { limit: "20" });
  const first = item.subject === "flow" && !item.flow && differences.value?.items[0]?.action === "added";

  async function undo() {
    await changing(api.post(`${path}/undo`)).finally(reload);
    toast(s.undone);
  }

  if (first) return <p class="muted">{s.firstFlow}</p>;
  return (
    <Loaded from={differences}>
      {({ items }) => (
        <>
          {item.subject === "flow" && items[0] ? <Difference item={items[0]} /> : <Differences items={items} />}
          <More of={differences} />
          <div class="buttons">
            <Confirm small danger icon={studioIcons.undo} button={s.undo} onConfirm={undo}>
              {s.undoHint(item.number, counts(item))}
            </Confirm>
          </div>
        </>
      )}
    </Loaded>
  );
}

export function History() {
  const [subject, setSubject] = useState<HistoryItem["subject"]>("knowledge");
  const history = usePaged<HistoryList>("history", { subject, side_flows: "true", limit: "20" });
  const head = (item: HistoryItem) => (
    <>
      <span class="muted">#{item.number}</span>
      {item.flow && <Badge>{item.flow}</Badge>}
      <b class="grow">{noteOf(item)}</b>
      <small>{[counts(item), item.author, dateAndTime(item.at)].filter(Boolean).join(" · ")}</small>
    </>
  );
  return (
    <>
      <Toolbar>
        <Segments label={s.show} options={s.historySubjects} value={subject} onChange={setSubject} />
      </Toolbar>
      <Loaded from={history}>
        {({ items }) =>
          items.length ? (
            <div>
              <div class="folds">
                {items.map((item) => (
                  <Fold key={item.subject + item.number} head={head(item)}>
                    <Detail item={item} reload={history.reload} />
                  </Fold>
                ))}
              </div>
              <More of={history} />
            </div>
          ) : (
            <Empty icon={icons.clock} title={s.noHistory} />
          )
        }
      </Loaded>
    </>
  );
}
