import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { chime } from "../desk/alerts";
import { useDesk } from "../desk/desk";
import { g } from "../guide/text";
import { api } from "../http";
import { desktopNotices, language, singleKeys, sound, theme } from "../preferences";
import { go, href } from "../route";
import { setToken } from "../session";
import { t } from "../text/catalogue";
import { teamName } from "../text/names";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Segments } from "../ui/Segments";
import { toast, toastFailure } from "../ui/Toasts";
import { PasswordDialog } from "./PasswordDialog";

function Switch({ label, of, onTurnedOn }: { label: string; of: Signal<boolean>; onTurnedOn?: () => unknown }) {
  return (
    <label class="setting">
      {label}
      <input
        type="checkbox"
        role="switch"
        checked={of.value}
        onChange={(event) => {
          of.value = event.currentTarget.checked;
          if (of.value) onTurnedOn?.();
        }}
      />
    </label>
  );
}

async function askForNotices() {
  if ("Notification" in window && (await Notification.requestPermission()) === "granted") return;
  desktopNotices.value = false;
  toast(t.noticesBlocked, "bad");
}

export function AccountDialog({
  setAway,
  onClose,
}: {
  setAway: (away: boolean) => Promise<void>;
  onClose: () => void;
}) {
  const desk = useDesk();
  const { me } = desk;
  const held = desk.queues.mine.value.length;
  const [changingPassword, setChangingPassword] = useState(false);

  async function signOut() {
    desk.close();
    desk.drafts.forget();
    // With the server out of reach, this browser must still forget the token.
    const revoked = api.post("logout").catch(() => undefined);
    setToken(undefined);
    go(href("inbox"), { replace: true });
    await revoked;
  }

  if (changingPassword) return <PasswordDialog onClose={onClose} />;
  return (
    <Dialog title={me.display_name} onClose={onClose}>
      <p class="muted">{[me.name, t.roles[me.role], me.teams.map(teamName).join(t.comma) || t.allTeams].join(" · ")}</p>
      <div class="settings">
        <div class="setting">
          {t.status}
          <Segments
            label={t.status}
            options={{ online: t.presence.online, away: t.presence.away }}
            value={me.away ? "away" : "online"}
            onChange={(value) => void setAway(value === "away").catch(toastFailure)}
          />
        </div>
        <div class="setting">
          {t.language}
          <Segments
            label={t.language}
            options={t.languages}
            value={language.value}
            onChange={(value) => (language.value = value)}
          />
        </div>
        <div class="setting">
          {t.theme}
          <Segments
            label={t.theme}
            options={t.themes}
            value={theme.value}
            onChange={(value) => (theme.value = value)}
          />
        </div>
        <Switch label={t.sound} of={sound} onTurnedOn={chime} />
        <Switch label={t.desktopNotices} of={desktopNotices} onTurnedOn={askForNotices} />
        <Switch label={t.singleKeys} of={singleKeys} />
      </div>
      <div class="buttons">
        {held > 0 && <small class="grow">{t.stillHolding(held)}</small>}
        {me.role === "admin" && (
          <a class="button plain" href={href("start")} onClick={onClose}>
            {g.title}
          </a>
        )}
        <a class="button plain" href={href("me")} onClick={onClose}>
          {t.ownFigures}
        </a>
        <Button onClick={() => setChangingPassword(true)}>{t.changePassword}</Button>
        <Button onClick={signOut}>{t.signOut}</Button>
      </div>
    </Dialog>
  );
}
