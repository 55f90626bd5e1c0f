import { addPage } from "../registry";
import { icons } from "../ui/icons";
import "./customers.css";
import { CustomersPage } from "./CustomersPage";
import { w } from "./text";

addPage({
  name: "customers",
  title: () => w.customers,
  icon: icons.person,
  order: 10,
  onceUsed: true,
  view: CustomersPage,
});
