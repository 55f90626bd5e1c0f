import { catalogue } from "../../text/catalogue";
import { en } from "./en";
import { zh } from "./zh";

export const s = catalogue({ en, zh });
