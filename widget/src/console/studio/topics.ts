/** The library of topics, which is loaded once, and the draft's links to it. */
import { signal } from "@preact/signals";
import type { TopicLinks, TopicList, TopicView } from "../../core/wire";
import { api } from "../http";
import { language } from "../preferences";
import { named } from "../text/catalogue";
import { type Loadable, useLoad } from "../ui/useLoad";
import { draft } from "./draft";
import { s } from "./text";

export type Links = TopicLinks["links"];

const library = signal<TopicView[] | undefined>(undefined);

export function useTopics(due = true): Loadable<TopicView[]> {
  return useLoad(async () => (library.value ??= (await api.get<TopicList>("topics")).items), [], due);
}

/** Missing while the server works them out, which takes a moment after each edit. */
export function useLinks(): Links | undefined {
  const revision = draft.value?.revision ?? "";
  useTopics();
  const { value } = useLoad(() => api.get<TopicLinks>("topics/links"), [revision], !!revision);
  return value?.links;
}

export const topicOf = (id: string) => library.value?.find((topic) => topic.id === id);

export const titleOf = (id: string) => topicOf(id)?.title[language.value] ?? named(s.noTopic, id);

export const examplesOf = (topic: TopicView) => topic.examples[language.value] ?? [];
