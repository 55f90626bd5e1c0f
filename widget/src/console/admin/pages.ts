import { addPage } from "../registry";
import { t } from "../text/catalogue";
import { icons } from "../ui/icons";
import { CannedPage } from "./CannedPage";
import { EmbedPage } from "./EmbedPage";
import { StaffPage } from "./StaffPage";

addPage({ name: "replies", title: () => t.repliesPage, icon: icons.bolt, order: 70, onceUsed: true, view: CannedPage });
addPage({ name: "staff", title: () => t.staff, icon: icons.people, order: 80, adminOnly: true, view: StaffPage });
addPage({ name: "embed", title: () => t.embedPage, icon: icons.code, order: 90, adminOnly: true, view: EmbedPage });
