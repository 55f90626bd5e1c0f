import { catalogue } from "../../../text/catalogue";
import { canvasEn } from "./canvas.en";
import { canvasZh } from "./canvas.zh";
import { parametersEn } from "./parameters.en";
import { parametersZh } from "./parameters.zh";

export const c = catalogue({ en: { ...canvasEn, ...parametersEn }, zh: { ...canvasZh, ...parametersZh } });
