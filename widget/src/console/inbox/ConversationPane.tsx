import { useEffect, useState } from "preact/hooks";
import type { Conversation } from "../../core/wire";
import { WrapUpDialog } from "../customers/WrapUp";
import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import { maySteer } from "../desk/roles";
import { href } from "../route";
import { t } from "../text/catalogue";
import { customerName } from "../text/names";
import { announce } from "../ui/Announcer";
import { Avatar } from "../ui/Avatar";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { Failed, Loading } from "../ui/States";
import { close, release } from "./actions";
import { Composer } from "./Composer";
import { ChannelBadge, HolderBadge, TierBadge } from "./marks";
import { currentQueue } from "./places";
import { Reviews } from "./Reviews";
import { TranscriptView } from "./TranscriptView";
import { TransferDialog } from "./TransferDialog";

function Actions({ row }: { row: Conversation }) {
  const desk = useDesk();
  const [transferring, setTransferring] = useState(false);
  const [closing, setClosing] = useState(false);
  const held = row.status === "queued" || row.status === "agent";
  if (!desk.queues.isMine(row) && !(held && maySteer(desk.me, row.team, desk.queues.staff(row.agent_id)))) return null;
  return (
    <>
      <Button icon={icons.transfer} shortcut="transfer" title={t.transfer} onClick={() => setTransferring(true)}>
        {t.transfer}
      </Button>
      <Button icon={icons.bot} shortcut="release" title={t.release} onClick={() => release(desk, row.session_id)}>
        {t.release}
      </Button>
      <Button
        icon={icons.check}
        shortcut="close"
        title={t.close}
        onClick={() => (desk.wrapUpReasons.value.length ? setClosing(true) : close(desk, row.session_id))}
      >
        {t.close}
      </Button>
      {closing && <WrapUpDialog sessionId={row.session_id} onClose={() => setClosing(false)} />}
      {transferring && <TransferDialog row={row} onClose={() => setTransferring(false)} />}
    </>
  );
}

interface Props {
  opened: Opened;
  details: boolean;
  toggleDetails: () => void;
}

export function ConversationPane({ opened, details, toggleDetails }: Props) {
  const desk = useDesk();
  const row = opened.row.value;
  const summary = opened.detail.value?.summary;
  const name = row && customerName(row);
  useEffect(() => void (name && announce(name)), [name]);
  return (
    <section class="conversation" aria-label={t.conversation}>
      <div class="conversation-head">
        <a class="button quiet square back" href={href("inbox", currentQueue())} aria-label={t.back}>
          <Icon path={icons.back} />
        </a>
        {row && (
          <>
            <Avatar seed={row.session_id} name={row.customer_name} />
            <div class="who">
              <h2>{name}</h2>
              <HolderBadge row={row} />
              <ChannelBadge channel={row.channel} />
              <TierBadge tier={row.tier} />
            </div>
            <Actions row={row} />
            <Button
              look="quiet"
              icon={icons.panel}
              label={t.details}
              shortcut="details"
              expanded={details}
              onClick={toggleDetails}
            />
          </>
        )}
      </div>
      {row ? (
        <>
          {!details && summary && row.status === "queued" && (
            <button class="summary-line" onClick={toggleDetails}>
              <b>{t.summary}</b> {summary.request} · {summary.suggested_action}
            </button>
          )}
          <TranscriptView opened={opened} row={row} />
          <Reviews opened={opened} />
          <Composer opened={opened} row={row} />
        </>
      ) : opened.error.value ? (
        <Failed error={opened.error.value} retry={desk.reopen} />
      ) : (
        <Loading />
      )}
    </section>
  );
}
