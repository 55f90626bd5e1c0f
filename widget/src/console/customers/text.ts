import { catalogue } from "../text/catalogue";
import { en } from "./text.en";
import { zh } from "./text.zh";

export const w = catalogue({ en, zh });
