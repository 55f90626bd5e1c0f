import { useRef, useState } from "preact/hooks";
import type { WidgetConfig } from "../../core/wire";
import { api, BASE } from "../http";
import { language } from "../preferences";
import { t } from "../text/catalogue";
import { CopyButton } from "../ui/CopyButton";
import { Field } from "../ui/Form";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { useSettled } from "../ui/useSettled";
import { Sites } from "./Sites";

const PREVIEW_DELAY_MS = 300;

type Option = "title" | "greeting" | "suggestions" | "avatar" | "color" | "position" | "locale" | "theme";
type Options = Partial<Record<Option, string>>;

/** Only what was filled in, so that everything else keeps following the server's settings. */
function given({ suggestions = "", ...options }: Options): [string, string][] {
  const questions = suggestions.split("\n").map((line) => line.replaceAll("|", "｜").trim());
  return Object.entries({ ...options, suggestions: questions.filter(Boolean).join("|") })
    .map(([name, value]): [string, string] => [name, value.trim()])
    .filter(([, value]) => value);
}

export function snippet(options: [string, string][]): string {
  const quoted = (value: string) => `"${value.replace(/[&"<>\n]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`;
  const attributes = options.map(([name, value]) => `\n  data-${name}=${quoted(value)}`).join("");
  return `<script async src=${quoted(new URL("widget.js", BASE).href)}${attributes}></script>`;
}

function Designer({ config }: { config: WidgetConfig }) {
  const [options, setOptions] = useState<Options>({});
  const code = useRef<HTMLPreElement>(null);
  const chosen = given(options);
  const shownIn = options.locale === "zh" || options.locale === "en" ? options.locale : language.value;
  const query = useSettled(
    String(new URLSearchParams({ preview: "1", locale: shownIn, ...Object.fromEntries(chosen) })),
    PREVIEW_DELAY_MS,
  );
  const bind = (name: Option, fallback = "") => ({
    value: options[name] ?? fallback,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setOptions({ ...options, [name]: currentTarget.value }),
  });
  const choice = (name: Option, names: Record<string, string>, fallback?: string) => (
    <select {...bind(name, fallback)}>
      {Object.entries(names).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );

  return (
    <div class="embed">
      <div class="stack">
        <div class="card form">
          <div class="fields">
            <Field label={t.widgetTitle}>
              <input {...bind("title")} placeholder={config.title[shownIn]} maxLength={60} />
            </Field>
            <Field label={t.avatar}>
              <input {...bind("avatar")} type="url" placeholder={config.avatar ?? "https://"} maxLength={500} />
            </Field>
          </div>
          <Field label={t.greeting}>
            <input {...bind("greeting")} placeholder={config.greeting[shownIn]} maxLength={200} />
          </Field>
          <Field label={t.suggestedQuestions} hint={t.onePerLine}>
            <textarea
              {...bind("suggestions")}
              rows={3}
              placeholder={config.suggestions[shownIn]?.join("\n")}
              maxLength={300}
            />
          </Field>
          <div class="fields narrow">
            <Field label={t.color}>
              <input {...bind("color", config.color)} type="color" />
            </Field>
            <Field label={t.position}>{choice("position", t.positions, config.position)}</Field>
            <Field label={t.language}>{choice("locale", { "": t.automatic, ...t.languages })}</Field>
            <Field label={t.theme}>
              {choice("theme", { "": t.automatic, light: t.themes.light, dark: t.themes.dark })}
            </Field>
          </div>
        </div>
        <div class="card stack">
          <div class="card-head">
            <h2>{t.snippet}</h2>
            <CopyButton from={code} />
          </div>
          <pre ref={code}>{snippet(chosen)}</pre>
          <small>{t.snippetHint}</small>
        </div>
        <div class="card stack">
          <h2>{t.sites}</h2>
          <Sites />
        </div>
      </div>
      {/* A new frame each time, since changing one's address adds to the Back button's history. */}
      <iframe key={query} title={t.preview} src={new URL(`chat?${query}`, BASE).href} />
    </div>
  );
}

export function EmbedPage() {
  const config = useLoad(() => api.get<WidgetConfig>("widget"), []);
  return (
    <Page title={t.embedTitle} hint={t.embedHint}>
      <Loaded from={config}>{(value) => <Designer config={value} />}</Loaded>
    </Page>
  );
}
