import { useEffect, useState } from "preact/hooks";
import type { SiteList } from "../../core/wire";
import { api } from "../http";
import { t } from "../text/catalogue";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/Form";
import { icons } from "../ui/icons";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";

const LOOK_EVERY_MS = 3000;

/** The sites that may embed the widget. `onLoaded` follows each one's first load of it. */
export function Sites({ onLoaded }: { onLoaded?: () => void }) {
  const sites = useLoad(() => api.get<SiteList>("sites"), []);
  const [address, setAddress] = useState("");
  const loaded = sites.value?.items.filter((site) => site.loaded_at).length ?? 0;
  const awaited = (sites.value?.items.length ?? 0) > loaded;

  useEffect(() => {
    const timer = awaited ? setInterval(sites.reload, LOOK_EVERY_MS) : undefined;
    return () => clearInterval(timer);
  }, [awaited]);
  useEffect(() => onLoaded?.(), [loaded]);

  async function add() {
    await api.post("sites", { address });
    setAddress("");
    sites.reload();
  }
  const remove = (origin: string) => api.delete(`sites?address=${encodeURIComponent(origin)}`).finally(sites.reload);

  return (
    <div class="stack">
      <div class="one-line">
        <Form
          onSubmit={add}
          buttons={(busy) => (
            <Button submit busy={busy}>
              {t.allowSite}
            </Button>
          )}
        >
          <Field label={t.siteAddress}>
            <input
              inputMode="url"
              autocapitalize="none"
              maxLength={2000}
              placeholder="shop.example.com"
              value={address}
              onInput={(event) => setAddress(event.currentTarget.value)}
            />
          </Field>
        </Form>
      </div>
      <Loaded from={sites}>
        {({ items }) =>
          items.length ? (
            <ul class="rows" aria-label={t.sites}>
              {items.map(({ origin, added, loaded_at }) => (
                <li key={origin}>
                  <span class="text">{origin === "*" ? t.anySite : origin}</span>
                  <Badge tone={loaded_at ? "good" : "warn"}>{loaded_at ? t.siteLoaded : t.siteNotLoaded}</Badge>
                  {added ? (
                    <Button
                      small
                      look="quiet"
                      icon={icons.trash}
                      label={t.removeSite(origin)}
                      onClick={() => remove(origin)}
                    />
                  ) : (
                    <small>{t.siteInSettings}</small>
                  )}
                </li>
              ))}
            </ul>
          ) : (
            <small>{t.noSites}</small>
          )
        }
      </Loaded>
    </div>
  );
}
