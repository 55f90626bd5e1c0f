import { addPage } from "../registry";
import "./channels.css";
import { ChannelsPage } from "./ChannelsPage";
import { w } from "./words";

const ENVELOPE = "M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM3 8l9 6 9-6";

addPage({ name: "channels", title: () => w.page, icon: ENVELOPE, order: 85, adminOnly: true, view: ChannelsPage });
