import { addPage } from "../registry";
import { GapsPage } from "./gaps/GapsPage";
import { insightIcons } from "./icons";
import "./styles/lists.css";
import { w } from "./text";

addPage({ name: "gaps", title: () => w.gaps, icon: insightIcons.gap, order: 22, adminOnly: true, view: GapsPage });
