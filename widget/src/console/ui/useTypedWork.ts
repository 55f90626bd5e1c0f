/** Whether something has been typed in a dialog and not saved. */
import { createContext, type RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";

type Box = HTMLInputElement | HTMLTextAreaElement;

const NOT_WORK = ["search", "checkbox", "radio", "file", "range"];

export interface TypedWork {
  exists: () => boolean;
  forget: () => void;
}

/** For the form and the buttons inside a dialog. `leave` closes it, and asks first if that would lose something. */
export const InDialog = createContext<{ saved: () => void; leave: () => void } | undefined>(undefined);

export function useTypedWork(dialog: RefObject<HTMLDialogElement | null>): TypedWork {
  // What each box held before its first edit, and those that now hold something else.
  const { before, edited } = useMemo(() => ({ before: new Map<Box, string>(), edited: new Set<Box>() }), []);
  useLayoutEffect(() => {
    function note({ type, target: box }: Event) {
      if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return;
      if (NOT_WORK.includes(box.type) || box.closest("dialog") !== dialog.current) return;
      if (type === "beforeinput") before.set(box, before.get(box) ?? box.value);
      else if (box.value === before.get(box)) edited.delete(box);
      else edited.add(box);
    }
    for (const type of ["beforeinput", "input"]) dialog.current?.addEventListener(type, note, true);
  }, []);
  return {
    exists: () => edited.size > 0,
    forget() {
      before.clear();
      edited.clear();
    },
  };
}
