import { addPage } from "../registry";
import { icons } from "../ui/icons";
import { w } from "./text";
import "./tickets.css";
import { TicketsPage } from "./TicketsPage";

addPage({
  name: "tickets",
  title: () => w.tickets,
  icon: icons.ticket,
  order: 5,
  count: (desk) => desk.tickets.wanting.value,
  onceUsed: true,
  view: TicketsPage,
});
