import { render } from "preact";
import "./styles/index.css";
import "./inbox/pages";
import "./tickets/pages";
import "./customers/pages";
import "./admin/pages";
import "./channels/pages";
import "./studio/pages";
import "./products/pages";
import "./insight/pages";
import "./integrations/pages";
import "./supervision/pages";
import "./guide/pages";
import { App } from "./shell/App";

render(<App />, document.getElementById("console")!);
