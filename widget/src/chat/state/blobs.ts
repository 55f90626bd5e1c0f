// The bytes of files that wait to be sent. They do not fit in `localStorage`, where their messages wait.
import type { Shelf } from "../shelf";
import type { Outgoing } from "./outbox";

const STORE = "files";

/** Gives nothing where the browser refuses storage or has no room. */
async function ask<Result>(shelf: Shelf, make: (store: IDBObjectStore) => IDBRequest<Result>) {
  const done = <Value>(request: IDBRequest<Value>) =>
    new Promise<Value>((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = reject;
    });
  try {
    const opening = indexedDB.open(shelf.prefix);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const database = await done(opening);
    const request = make(database.transaction(STORE, "readwrite").objectStore(STORE));
    // It waits for the transaction.
    database.close();
    return await done(request);
  } catch {
    return undefined;
  }
}

/** Saves a copy, since a browser may keep only the way to a picked file, which a phone's camera soon removes. */
export async function saveBlob(shelf: Shelf, key: string, file: Blob): Promise<void> {
  const copy = await new Response(file.stream()).blob().catch(() => undefined);
  if (copy) await ask(shelf, (store) => store.put(copy.slice(0, copy.size, file.type), key));
  // Its message may have gone meanwhile.
  await sweepBlobs(shelf);
}

export const loadBlob = (shelf: Shelf, key: string) => ask(shelf, (store) => store.get(key) as IDBRequest<Blob>);

/** Removes the bytes that no visitor's unsent message needs: sent, deleted, or left by somebody who logged out. */
export async function sweepBlobs(shelf: Shelf): Promise<void> {
  const stored = (await ask(shelf, (store) => store.getAllKeys())) ?? [];
  const unsent = shelf.keys().filter((key) => key.includes("/outbox/"));
  const needed = unsent.flatMap((key) => shelf.get<Outgoing>(key)?.files ?? []);
  for (const key of stored)
    if (!needed.some((file) => file.key === key)) await ask(shelf, (store) => store.delete(key));
}
