import { catalogue } from "../../text/catalogue";
import { editingEn } from "./editing.en";
import { editingZh } from "./editing.zh";
import { learningEn } from "./learning.en";
import { learningZh } from "./learning.zh";
import { publishingEn } from "./publishing.en";
import { publishingZh } from "./publishing.zh";

export const s = catalogue({
  en: { ...editingEn, ...learningEn, ...publishingEn },
  zh: { ...editingZh, ...learningZh, ...publishingZh },
});
