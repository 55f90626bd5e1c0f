import { request } from "./http";

export function saveFile(content: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A plain link cannot carry the token. */
export async function download(path: string, name: string): Promise<void> {
  saveFile(await (await request("GET", path)).blob(), name);
}
