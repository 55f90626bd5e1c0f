import { useLayoutEffect, useRef } from "preact/hooks";
import type { LoggedIn } from "../../core/wire";
import { api } from "../http";
import { language } from "../preferences";
import { expired, setToken } from "../session";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { Field, Form, typed } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";

async function signIn(form: FormData) {
  const { token } = await api.post<LoggedIn>("login", { name: typed(form, "name"), password: typed(form, "password") });
  setToken(token);
}

export function Login() {
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    document.title = t.product;
    card.current?.querySelector("input")?.focus();
  }, [language.value]);
  return (
    <main class="login">
      <div class="card" ref={card}>
        <span class="logo">
          <Icon path={icons.smile} />
        </span>
        <h1>{t.product}</h1>
        {expired.value && (
          <p class="notice warn" role="status">
            {t.signedOut}
          </p>
        )}
        <Form
          onSubmit={signIn}
          buttons={(busy) => (
            <Button submit look="primary" busy={busy}>
              {t.signIn}
            </Button>
          )}
        >
          <Field label={t.accountName}>
            <input name="name" required maxLength={64} autocomplete="username" autocapitalize="none" />
          </Field>
          <Field label={t.password}>
            <input name="password" type="password" required autocomplete="current-password" />
          </Field>
        </Form>
      </div>
      <Button look="quiet" onClick={() => (language.value = language.value === "zh" ? "en" : "zh")}>
        {t.languages[language.value === "zh" ? "en" : "zh"]}
      </Button>
    </main>
  );
}
