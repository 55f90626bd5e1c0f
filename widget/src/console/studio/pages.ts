import { addPage, slots } from "../registry";
import { icons } from "../ui/icons";
import { FlowPage } from "./flow/FlowPage";
import { studioIcons } from "./icons";
import { KnowledgePage } from "./knowledge/KnowledgePage";
import { PublishPage } from "./publish/PublishPage";
import "./styles/lists.css";
import "./styles/learning.css";
import "./styles/editor.css";
import "./styles/requests.css";
import "./styles/trials.css";
import { s } from "./text";
import { SaveConversation } from "./trials/SaveCase";

const adminOnly = true;
addPage({ name: "knowledge", title: () => s.knowledge, icon: icons.book, order: 30, adminOnly, view: KnowledgePage });
addPage({ name: "flow", title: () => s.flow, icon: studioIcons.flow, order: 40, adminOnly, view: FlowPage });
addPage({
  name: "publish",
  title: () => s.publish,
  icon: studioIcons.publish,
  order: 50,
  adminOnly,
  view: PublishPage,
});
slots.conversation.push(SaveConversation);
