import { addPage } from "../registry";
import { t } from "../text/catalogue";
import { icons } from "../ui/icons";
import { Inbox } from "./Inbox";

addPage({ name: "inbox", title: () => t.inbox, icon: icons.inbox, order: 0, view: Inbox });
