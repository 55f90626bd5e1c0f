import { isSpoken } from "../state/outbox";
import { Icon } from "./Icon";
import { standingOffer } from "./LeaveMessage";
import type { ChatProps } from "./props";

/** The way to a person, which turns into the place in the queue and then into the agent's name. */
export function Holder({ chat, words, refocus }: ChatProps & { refocus: () => void }) {
  const { status, position, agent_name, left_message } = chat.status;
  const requests = chat.outbox.items.filter((item) => !isSpoken(item));
  const asking = requests.some((item) => item.event === "handoff" && !item.failure);
  // A place in a queue that nobody serves would promise a short wait.
  const unattended = standingOffer(chat)?.unattended;
  const request = (event: "handoff" | "leave_queue") => () => {
    chat.request(event);
    refocus();
  };
  return (
    <div class="holder" data-status={status}>
      {chat.withBot && (
        <button class="pill" disabled={asking} onClick={request("handoff")}>
          <Icon name="person" />
          {asking ? words.requesting : words.person}
        </button>
      )}
      <span class="place" role="status">
        {status === "queued" && (unattended ? words.unattended : words.queued(position))}
        {status === "bot" && left_message && words.messageWaits}
        {status === "agent" && words.serving(agent_name ?? words.agent)}
      </span>
      {status === "queued" && (
        <button class="link" onClick={request("leave_queue")}>
          {words.leaveQueue}
        </button>
      )}
      {requests.some((item) => item.failure && (item.event === "handoff" ? chat.withBot : status === "queued")) && (
        <span class="problem" role="alert">
          {words.tryAgain}
        </span>
      )}
    </div>
  );
}
