import { addPage, slots } from "../registry";
import { DashboardPage } from "./dashboard/DashboardPage";
import { GapsPage } from "./gaps/GapsPage";
import { insightIcons } from "./icons";
import { QualityPage } from "./quality/QualityPage";
import "./styles/charts.css";
import "./styles/dashboard.css";
import "./styles/lists.css";
import "./styles/why.css";
import { w } from "./text";
import { Why } from "./why/Why";

const adminOnly = true;
addPage({
  name: "dashboard",
  title: () => w.reports,
  icon: insightIcons.chart,
  order: 20,
  adminOnly,
  view: DashboardPage,
});
addPage({ name: "gaps", title: () => w.gaps, icon: insightIcons.gap, order: 22, adminOnly, view: GapsPage });
addPage({
  name: "quality",
  title: () => w.quality,
  icon: insightIcons.shield,
  order: 24,
  adminOnly,
  view: QualityPage,
});

slots.botMessage.push(Why);
