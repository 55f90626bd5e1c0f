import { useEffect, useState } from "preact/hooks";

export interface Loadable<T> {
  value?: T | undefined;
  error?: unknown;
  reload: () => void;
}

/**
 * Loads now and when `inputs` change, but only while `due`.
 * The last value stays meanwhile, and an overtaken answer is dropped.
 */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], due = true): Loadable<T> {
  const [state, setState] = useState<{ value?: T | undefined; error?: unknown }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    if (!due) return;
    let wanted = true;
    load().then(
      (value) => {
        if (wanted) setState({ value });
      },
      (error: unknown) => {
        if (wanted) setState(({ value }) => ({ value, error }));
      },
    );
    return () => (wanted = false);
  }, [...inputs, round, due]);
  return {
    ...state,
    reload: () => {
      setRound((last) => last + 1);
    },
  };
}
