import { catalogue } from "../../text/catalogue";
import { editingEn } from "./editing.en";
import { editingZh } from "./editing.zh";
import { learningEn } from "./learning.en";
import { learningZh } from "./learning.zh";
import { nodesEn } from "./nodes.en";
import { nodesZh } from "./nodes.zh";
import { publishingEn } from "./publishing.en";
import { publishingZh } from "./publishing.zh";

export const s = catalogue({
  en: { ...editingEn, ...learningEn, ...nodesEn, ...publishingEn },
  zh: { ...editingZh, ...learningZh, ...nodesZh, ...publishingZh },
});
