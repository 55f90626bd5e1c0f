import { useRef, useState } from "preact/hooks";
import { api } from "../http";
import { t } from "../text/catalogue";
import { Button } from "./Button";
import { type Loadable, useLoad } from "./useLoad";

interface Paged {
  items: unknown[];
  next?: string;
}

export interface PagedList<T> extends Loadable<T> {
  more: (() => Promise<void>) | undefined;
}

/** One of the API's lists, with the pages shown so far joined. `reload`, or a change of `inputs`, keeps their number. */
export function usePaged<T extends Paged>(
  path: string,
  query: Record<string, string> = {},
  inputs: unknown[] = [],
): PagedList<T> {
  const address = `${path}?${new URLSearchParams(query).toString()}`;
  const shown = useRef({ address, pages: 1 });
  if (shown.current.address !== address) shown.current = { address, pages: 1 };
  const [longer, setLonger] = useState<{ than: T | undefined; list: T }>();

  async function extended(list: T): Promise<T> {
    const page = await api.get<T>(`${address}&cursor=${encodeURIComponent(list.next ?? "")}`);
    return { ...page, items: [...list.items, ...page.items] };
  }

  const first = useLoad(async () => {
    const { pages } = shown.current;
    let list = await api.get<T>(address);
    for (let count = 1; count < pages && list.next; count++) list = await extended(list);
    return list;
  }, [address, ...inputs]);

  const value = longer && longer.than === first.value ? longer.list : first.value;
  async function more() {
    const asked = shown.current;
    setLonger({ than: first.value, list: await extended(value!) });
    asked.pages++;
  }
  return { ...first, value, more: value?.next && first.error === undefined ? more : undefined };
}

export function More({ of }: { of: PagedList<unknown> }) {
  return of.more ? (
    <Button class="more" onClick={of.more}>
      {t.showMore}
    </Button>
  ) : null;
}
