import { useLayoutEffect, useState } from "preact/hooks";
import { useDesk } from "../desk/desk";
import type { Route } from "../route";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { Empty } from "../ui/States";
import { useMedia } from "../ui/useMedia";
import { takeNext } from "./actions";
import { ConversationPane } from "./ConversationPane";
import { DetailsPane } from "./DetailsPane";
import { show } from "./places";
import { QueuePane } from "./QueuePane";

// Below this width details.css lays the details over the conversation.
const THREE_PANES = "(min-width: 75rem)";

/** Points to the most pressing work. */
function NothingOpen() {
  const desk = useDesk();
  const waiting = desk.queues.waiting.value.length;
  const reviews = desk.queues.reviews.value;
  const title = waiting ? t.customersWaiting(waiting) : reviews.length ? t.reviewsWaiting(reviews.length) : t.pickOne;
  return (
    <Empty icon={icons.chat} title={title} hint={t.pickOneHint}>
      {waiting + reviews.length > 0 && (
        <Button look="primary" onClick={() => (waiting ? takeNext(desk) : show("reviews", reviews[0]?.session_id))}>
          {waiting ? t.takeNext : t.openReview}
        </Button>
      )}
    </Empty>
  );
}

export function Inbox({ route }: { route: Route }) {
  const desk = useDesk();
  const sessionId = route.parts[1];
  const wide = useMedia(THREE_PANES);
  const [details, setDetails] = useState(wide);
  useLayoutEffect(() => {
    desk.open(sessionId);
    if (!wide) setDetails(false);
  }, [sessionId]);
  useLayoutEffect(() => setDetails(wide), [wide]);
  useLayoutEffect(() => () => desk.open(undefined), []);

  const opened = desk.opened.value;
  return (
    <div class={opened ? "inbox has-open" : "inbox"}>
      <QueuePane openId={sessionId} />
      {opened ? (
        <>
          <ConversationPane
            key={opened.id}
            opened={opened}
            details={details}
            toggleDetails={() => setDetails(!details)}
          />
          {details && opened.row.value && (
            <DetailsPane key={`${opened.id}:details`} opened={opened} onClose={() => setDetails(false)} />
          )}
        </>
      ) : (
        <div class="conversation">
          <NothingOpen />
        </div>
      )}
    </div>
  );
}
