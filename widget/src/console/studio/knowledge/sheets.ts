import { download } from "../../download";
import { language } from "../../preferences";

export const fetchSheet = (of: "draft" | "template") =>
  download(`entries/export?of=${of}&language=${language.value}`, "faq.xlsx");
