import { addPage, slots } from "../registry";
import { t } from "../text/catalogue";
import { icons } from "../ui/icons";
import { BoardPage } from "./BoardPage";
import { DeadlineFacts } from "./deadlines";
import { SettingsPage } from "./settings/SettingsPage";
import { OwnReportPage } from "./StaffReport";
import "./supervision.css";
import { w } from "./text";

const PULSE = "M3 12h4l3-7 4 14 3-7h4";

addPage({ name: "board", title: () => w.board, icon: PULSE, order: 15, forSupervisors: true, view: BoardPage });
addPage({ name: "desk", title: () => w.settings, icon: icons.clock, order: 82, adminOnly: true, view: SettingsPage });
addPage({ name: "me", title: () => t.ownFigures, icon: icons.person, order: 99, unlisted: true, view: OwnReportPage });
slots.conversation.unshift(DeadlineFacts);
