import { catalogue } from "../../text/catalogue";
import { editingEn } from "./editing.en";
import { editingZh } from "./editing.zh";
import { publishingEn } from "./publishing.en";
import { publishingZh } from "./publishing.zh";

export const s = catalogue({ en: { ...editingEn, ...publishingEn }, zh: { ...editingZh, ...publishingZh } });
