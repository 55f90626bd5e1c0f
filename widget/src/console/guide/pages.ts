import { addPage } from "../registry";
import { icons } from "../ui/icons";
import { findOutIfOpen, guideOpen } from "./choices";
import "./guide.css";
import { GuidePage } from "./GuidePage";
import { g } from "./text";

addPage({
  name: "start",
  title: () => g.rail,
  icon: icons.play,
  order: -1,
  adminOnly: true,
  prepare: findOutIfOpen,
  get unlisted() {
    return !guideOpen.value;
  },
  view: GuidePage,
});
