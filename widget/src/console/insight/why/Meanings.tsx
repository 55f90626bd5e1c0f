/** Each message's commands, in plain words. */
import type { TurnCommand, TurnTrace } from "../../../core/wire";
import { language } from "../../preferences";
import { named } from "../../text/catalogue";
import { detailName, namedDetails } from "../../text/names";
import { intentName } from "../dashboard/figures";
import { w } from "../text";

export const requestTitle = (request: string, titles: TurnTrace["request_titles"]) =>
  titles?.[request]?.[language.value] ?? request;

function particulars(command: TurnCommand, titles: TurnTrace["request_titles"]): string {
  const { intent, request, question, choice, details = {}, wrong = [], solved, score, act } = command;
  const words = choice ?? (command.command === "ask_knowledge" && question);
  return [
    request ? requestTitle(request, titles) : intent && intentName(intent),
    words && `“${words}”`,
    ...namedDetails(details).map((pair) => pair.join(" ")),
    ...wrong.map((name) => w.calledWrong(detailName(name))),
    solved !== undefined && (solved ? w.solved : w.notSolved),
    score,
    act && named(w.acts, act),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The server writes "command: cause" or "command: detail cause". A cause with no words here is shown as written. */
function refusal(written: string): string {
  const [, command, cause = written] = /^(\w+): ([^]*)/.exec(written) ?? [];
  const [, detail = "", fault = ""] = /^(\w+) (.*)/.exec(cause) ?? [];
  const ofDetail = /^(is no detail|does not)/.test(fault);
  const words = ofDetail ? `${detailName(detail)} ${named(w.refusals, fault)}` : named(w.refusals, cause);
  return command ? `${named(w.commands, command)} · ${words}` : words;
}

export function Meanings({ trace: { meanings, request_titles } }: { trace: TurnTrace }) {
  return meanings.length ? (
    <section>
      <h3>{w.commandsTitle}</h3>
      {meanings.map(({ text, commands, refused = [] }, at) => (
        <div key={at}>
          {meanings.length > 1 && <p class="muted clamped">{text || w.noText}</p>}
          <ul class="why-commands">
            {commands.map((command, index) => (
              <li key={index}>
                <b>{named(w.commands, command.command)}</b> {particulars(command, request_titles)}
              </li>
            ))}
            {!commands.length && <li>{w.noCommand}</li>}
            {refused.map((written, index) => (
              <li key={`refused ${index}`} class="muted">
                <b>{w.dropped}</b> {refusal(written)}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </section>
  ) : null;
}
