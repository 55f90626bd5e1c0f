import { useEffect, useState } from "preact/hooks";

/** Whether `subject` has stayed the same for this long. */
export function useElapsed(milliseconds: number, subject: unknown): boolean {
  const [elapsed, setElapsed] = useState<{ subject: unknown }>();
  useEffect(() => {
    setElapsed(undefined);
    const timer = setTimeout(() => setElapsed({ subject }), milliseconds);
    return () => clearTimeout(timer);
  }, [subject]);
  return !!elapsed && elapsed.subject === subject;
}
