import { useEffect, useMemo } from "preact/hooks";
import { useDesk } from "../desk/desk";

const REPEAT_MS = 3000;
const IDLE_MS = 4000;

/** Tells the customer that the agent is typing: at most every few seconds, and once when they stop. */
export function useTypingNotice(session_id: string) {
  const { link } = useDesk();
  const notice = useMemo(() => {
    let saidAt: number | undefined;
    let idle: number | undefined;
    const say = (on: boolean) => void link.call("typing", { session_id, on }).catch(() => undefined);
    function stopped() {
      clearTimeout(idle);
      if (saidAt !== undefined) say(false);
      saidAt = undefined;
    }
    function typed() {
      clearTimeout(idle);
      idle = setTimeout(stopped, IDLE_MS);
      if (saidAt !== undefined && performance.now() - saidAt < REPEAT_MS) return;
      saidAt = performance.now();
      say(true);
    }
    return { typed, stopped };
  }, [session_id]);
  useEffect(() => notice.stopped, [notice]);
  return notice;
}
