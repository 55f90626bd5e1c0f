import { useId, useState } from "preact/hooks";
import type { ChannelFault, ChannelList, ChannelView } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { dateAndTime } from "../text/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { toast, toastFailure } from "../ui/Toasts";
import { useLoad } from "../ui/useLoad";
import { CallbackAddress } from "./CallbackAddress";
import { ChannelDialog } from "./ChannelDialog";
import { w, worded } from "./words";

function Fault({ fault: { during, at, reason, advice, detail } }: { fault: ChannelFault }) {
  return (
    <div class="notice bad" role="status">
      <b>
        {w.during[during]} · {dateAndTime(at)}
      </b>
      <p>{worded(advice) || w.reasons[reason]}</p>
      {detail && <p class="detail">{detail}</p>}
    </div>
  );
}

function Channel({ channel, reload }: { channel: ChannelView; reload: () => void }) {
  const { name, source, error, received_at } = channel;
  const title = worded(channel.title);
  const heading = useId();
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const [testing, setTesting] = useState(false);
  const close = () => setDialog(undefined);

  function test() {
    setTesting(true);
    api
      .post<ChannelView>(`channels/${name}/test`)
      .then(({ error }) => (error?.during === "test" ? toast(w.during.test, "bad") : toast(w.works)), toastFailure)
      .finally(() => {
        setTesting(false);
        reload();
      });
  }

  function saved() {
    reload();
    test();
  }

  return (
    <section class="card stack channel" aria-labelledby={heading}>
      <div class="card-head">
        <h2 id={heading}>{title}</h2>
        {error ? (
          <Badge tone="bad">{w.hasFault}</Badge>
        ) : (
          <Badge tone={source ? "good" : "neutral"}>{source ? w.isSetUp : w.notSetUp}</Badge>
        )}
      </div>
      {error && <Fault fault={error} />}
      {source && (
        <>
          <CallbackAddress channel={channel} />
          <p class="muted">{received_at ? w.lastMessage(dateAndTime(received_at)) : w.noMessageYet}</p>
        </>
      )}
      {source === "settings" && <p class="muted">{w.fromSettings}</p>}
      <div class="buttons">
        <Button onClick={() => setDialog("edit")}>{source ? (source === "page" ? w.edit : w.view) : w.setUp}</Button>
        {source && (
          <Button busy={testing} onClick={test}>
            {w.test}
          </Button>
        )}
        {source === "page" && (
          <Button look="quiet" onClick={() => setDialog("remove")}>
            {w.remove}
          </Button>
        )}
      </div>
      {dialog === "edit" && <ChannelDialog channel={channel} onSaved={saved} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={w.removeTitle(title)}
          action={w.remove}
          onSubmit={() => api.delete(`channels/${name}`).finally(reload)}
          onClose={close}
        >
          <p>{w.removeHint}</p>
        </FormDialog>
      )}
    </section>
  );
}

export function ChannelsPage() {
  // The epoch rises when the admin comes back from the service's own page, where a callback may just have failed.
  const channels = useLoad(() => api.get<ChannelList>("channels"), [useDesk().epoch.value]);
  // A failed refresh must not take away a form that is being filled in.
  const held = channels.value ? { ...channels, error: undefined } : channels;
  return (
    <Page title={w.page} hint={w.hint}>
      <Loaded from={held}>
        {({ items }) => (
          <div class="channels">
            {items.map((channel) => (
              <Channel key={channel.name} channel={channel} reload={channels.reload} />
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
