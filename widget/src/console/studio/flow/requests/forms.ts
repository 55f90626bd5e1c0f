import type { RequestChanges, RequestFields, RequestForms } from "../../../../core/wire";
import { api } from "../../../http";
import { language } from "../../../preferences";
import { reworded } from "../../draft";
import { ofFlow, picked } from "../../places/sideFlows";
import { r } from "./text";

export const SHOP_ACTION = "shop.action";
/** Stands for a new request in the address, and starts a new detail's name. */
export const NEW = "+";

export const ask = <T>(path: string, source: string, more: object = {}) =>
  api
    .post<T>(ofFlow(`flows/requests${path}`, picked.value), { source, language: language.value, ...more })
    .catch(reworded);

export const formsIn = (source: string) => ask<RequestForms>("", source);

export const changesTo = async (source: string, before?: RequestFields, after?: RequestFields) =>
  (await ask<RequestChanges>("/changes", source, { before, after })).changes;

export const capitalised = (words: string) => words.charAt(0).toUpperCase() + words.slice(1);

const TITLE = "{ticket.title}";

/** A question with the request's name where the flow has a placeholder for it. */
export const shownQuestion = (ask = "", title = r.titleMark) => ask.replaceAll(TITLE, () => title);
export const writtenQuestion = (shown: string) => shown.replaceAll(r.titleMark, TITLE);

export const writes = (tool: string | undefined, { tools }: RequestForms) =>
  tool === SHOP_ACTION || tools.some(({ name }) => name === tool);

/** Until a shop is connected, a colleague does what its tools would. */
export const awaitsShop = (tool: string | undefined, { has_shop }: RequestForms) =>
  !has_shop && !!tool?.startsWith("shop.");

export function actionName(tool: string | undefined, forms: RequestForms): string {
  if (awaitsShop(tool, forms)) return r.untilShop;
  const own = forms.tools.find(({ name }) => name === tool);
  if (own) return r.byTool(own.description || own.name);
  return !tool ? r.byPerson : tool === SHOP_ACTION ? r.byShop : r.answered;
}

/** A field that may be empty, as a number. */
export const numberIn = ({ value }: HTMLInputElement) => (value === "" ? undefined : Number(value));
