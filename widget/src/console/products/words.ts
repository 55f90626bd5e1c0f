import { catalogue } from "../text/catalogue";
import { en } from "./en";
import { zh } from "./zh";

export const w = catalogue({ en, zh });
