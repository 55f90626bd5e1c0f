import { render } from "preact";
import "./styles/tokens.css";
import "./styles/controls.css";
import "./styles/blocks.css";
import "./styles/shell.css";
import "./styles/queues.css";
import "./styles/conversation.css";
import "./styles/details.css";
import "./inbox/pages";
import "./admin/pages";
import { App } from "./shell/App";

render(<App />, document.getElementById("console")!);
