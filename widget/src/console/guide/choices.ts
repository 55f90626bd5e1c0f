/** Whether the guide is open, and what the admins have told it. */
import { effect, signal } from "@preact/signals";
import type { GuideChoices } from "../../core/wire";
import { api } from "../http";
import { token } from "../session";

export const guideOpen = signal(false);

effect(() => {
  if (!token.value) guideOpen.value = false;
});

export async function findOutIfOpen(): Promise<void> {
  guideOpen.value = (await api.get<GuideChoices>("guide/choices")).open ?? false;
}

export async function choose(change: GuideChoices): Promise<void> {
  await api.patch("guide/choices", change);
  guideOpen.value = change.open ?? guideOpen.value;
}
