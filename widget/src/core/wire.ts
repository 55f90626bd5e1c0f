// Generated from bot/wire by `npm run wire`. Do not edit.

export interface About {
  session_id: string;
}

/** Sending one `client_id` again is harmless. */
export interface Action {
  client_id: string;
}

/** Refused with `bad_token`. */
export interface AgentAuth {
  token: string;
}

export interface AgentFigures {
  id: string;
  name: string;
  conversations: number;
  messages: number;
  decisions: number;
  held_s: number;
  mean_reply_s?: number;
  ratings: number;
  mean_rating?: number;
  tickets_closed: number;
  deadlines: Partial<Record<DeadlineTarget, DeadlineCounts>>;
}

export type AlertKind = "wecom" | "dingtalk" | "feishu" | "email";

export interface ApiKey {
  name: string;
  role?: StaffRole;
  id: string;
  created_by: string;
  created_at: number;
  revoked_at?: number;
  key?: string;
}

export interface ApiKeyList {
  next?: string;
  items: ApiKey[];
}

/** It is neither stored nor sent. With no `text`, either guards blocked it or there was nothing to go on. */
export interface Assistance {
  text?: string;
  blocks?: GuardFinding[];
  source?: string;
  stale?: boolean;
  without_orders?: boolean;
}

/** A file in a message. `url` is relative to the server's base, and needs its conversation's token or staff's. */
export interface Attachment {
  id: string;
  kind: AttachmentKind;
  name: string;
  media_type: string;
  size: number;
  url: string;
  width?: number;
  height?: number;
}

export type AttachmentKind = "image" | "video" | "audio" | "document";

export type Awaited = "detail" | "confirmation" | "information" | "feedback" | "review" | "effect" | "person";

/** `GET /api/v1/board`: the caller's teams, and their members. */
export interface Board {
  now: number;
  teams: BoardTeam[];
  agents: BoardAgent[];
  pressing: NamedDeadline[];
}

export interface BoardAgent {
  conversations: number;
  waiting: number;
  waiting_since?: number;
  tickets: number;
  near: number;
  missed: number;
  staff: Staff;
}

export interface BoardLoad {
  conversations: number;
  waiting: number;
  waiting_since?: number;
  tickets: number;
  near: number;
  missed: number;
}

export interface BoardTeam {
  conversations: number;
  waiting: number;
  waiting_since?: number;
  tickets: number;
  near: number;
  missed: number;
  team: string;
  reviews: number;
  online: number;
}

/** Newest first. Each word of `query` must be in a message, a ticket, a tag, or what is known of the customer. */
export interface Browse {
  status?: "bot" | "closed";
  query?: string;
  before?: number;
  limit?: number;
}

export interface BulkChange {
  team?: string;
  assignee_id?: string;
  priority?: number;
  due_at?: number;
  snoozed_until?: number;
  tags?: string[];
  add_tags?: string[];
  remove_tags?: string[];
  open?: boolean;
  ticket_ids: string[];
}

/** Each ticket changes or is refused by itself. */
export interface BulkResult {
  changed: string[];
  refused: { [key: string]: Error };
}

/** `DELETE /api/v1/canned/{id}` removes one. */
export interface Canned {
  shortcut: string;
  text: string;
  revision: number;
  id: string;
}

/** `PUT /api/v1/canned/{id}`. Refused with `conflict` when `revision` is no longer the latest. */
export interface CannedEdit {
  shortcut: string;
  text: string;
  revision: number;
}

/** `GET /api/v1/canned`. */
export interface CannedList {
  items: Canned[];
}

/** `POST /api/v1/canned`. */
export interface CannedText {
  shortcut: string;
  text: string;
}

/** The console calls a canvas by its flow and that flow's `name`, as in `main/shop`. */
export interface CanvasOf {
  flow: string;
}

/** Each node's x and y. One that is left out is placed automatically. */
export interface CanvasPlaces {
  flow: string;
  places: { [key: string]: [number, number] };
}

/** Sending one `client_id` again is harmless. */
export interface CardToSend {
  client_id: string;
  product_id: string;
}

export interface CaseList {
  next?: string;
  items: CaseView[];
}

export interface CaseNew {
  name: string;
  conversation_id?: string;
  playground_id?: string;
}

export interface CaseScript {
  customer: TrialCustomer;
  steps: CaseStep[];
}

export interface CaseStep {
  move: TrialMove;
  replies: TrialReply[];
}

export interface CaseView {
  customer: TrialCustomer;
  steps: CaseStep[];
  id: string;
  name: string;
  conversation_id?: string;
  author: string;
  created_at: number;
}

export interface CatalogueSeen {
  version?: number;
}

export interface CatalogueState {
  version: number;
  products: number;
  currency?: string;
  live: boolean;
}

export interface CatalogueVersion {
  version: number;
  author: string;
  note: string;
  restored?: number;
  created_at: number;
  currency: string;
  products: number;
  added: number;
  changed: number;
  removed: number;
}

export interface CatalogueVersions {
  next?: string;
  items: CatalogueVersion[];
}

/** Believed as a signed identity is. */
export interface ChannelCustomer {
  id: string;
  name?: string;
  tier?: Tier;
}

export interface ChannelFault {
  reason: DeliveryReason;
  detail: string;
  advice?: Partial<Record<"zh" | "en", string>>;
  during: "callback" | "pull" | "fetch" | "send" | "report" | "test";
  at: number;
}

export interface ChannelField {
  name: string;
  label: Partial<Record<"zh" | "en", string>>;
  help?: Partial<Record<"zh" | "en", string>>;
  kind: "text" | "secret" | "number" | "switch" | "choice";
  required: boolean;
  options: string[];
  value?: string;
  is_set: boolean;
}

/** Kefu fetches it, from a public address or one in `webhooks.private_networks`. */
export interface ChannelFile {
  url: string;
  name?: string;
}

export interface ChannelList {
  items: ChannelView[];
}

/** `text` may be empty only beside a file. The ids are those of files uploaded to this thread. */
export interface ChannelMessage {
  client_id: string;
  text?: string;
  attachment_ids?: string[];
  attachments?: ChannelFile[];
  image_id?: string;
  image_url?: string;
  fields?: { [key: string]: string };
  customer?: ChannelCustomer;
  language?: "zh" | "en";
  wait_s?: number;
}

export interface ChannelMessages {
  session_id: string;
  status: Holder;
  messages: Message[];
}

export interface ChannelPoll {
  after?: number;
  limit?: number;
  wait_s?: number;
}

/** `messages` are those after the posted one, whose seq this is. */
export interface ChannelReplies {
  session_id: string;
  status: Holder;
  messages: Message[];
  seq: number;
}

/** A secret that is left out or empty is kept. Any other field then has its default. */
export interface ChannelSetup {
  values: { [key: string]: string };
}

/** `request` and the keys of `details` are the flow's names. */
export interface ChannelTicket {
  client_id: string;
  text?: string;
  attachment_ids?: string[];
  attachments?: ChannelFile[];
  image_id?: string;
  image_url?: string;
  fields?: { [key: string]: string };
  customer?: ChannelCustomer;
  language?: "zh" | "en";
  wait_s?: number;
  request: string;
  details?: { [key: string]: string };
}

export interface ChannelUpload {
  name?: string;
  language?: "zh" | "en";
}

export interface ChannelView {
  name: string;
  title: Partial<Record<"zh" | "en", string>>;
  help?: Partial<Record<"zh" | "en", string>>;
  source?: "settings" | "page";
  callback_path?: string;
  callback_url?: string;
  fields: ChannelField[];
  error?: ChannelFault;
  received_at?: number;
}

/** Refused with `bad_token`, `bad_identity`, `wrong_identity` (the token is another user's) or `rate_limited`. */
export interface ChatAuth {
  token?: string;
  after?: number;
  tail?: number;
  read?: number;
  identity?: string;
  locale?: string;
}

/** Picking a choice sends its text. */
export interface Choice {
  text: string;
  order?: OrderCard;
}

/** The customer opened this product from a card in the message with this `seq`. */
export interface Click {
  seq: number;
  product_id: string;
}

/** The reason may be left out. */
export interface Close {
  reason?: string;
  session_id: string;
}

export interface CommonTopic {
  id: string;
  trades: string[];
  covered: boolean;
}

export interface CommonTopics {
  trades: string[];
  items: CommonTopic[];
}

export interface ComparisonRow {
  label: string;
  values: string[];
}

/** `text` may be empty only beside a file. `image_id` is the same as one more of `attachment_ids`. */
export interface Content {
  text: string;
  attachment_ids?: string[];
  image_id?: string;
}

/** A row in a queue. Of two copies, the higher `revision` is the newer. Sent to all staff when one changes while waiting or with an agent, and when it enters or leaves those states. */
export interface Conversation {
  session_id: string;
  revision: number;
  status: Holder;
  customer_name?: string;
  tier: Tier;
  channel: string;
  thread?: string;
  team?: string;
  agent_id?: string;
  priority: number;
  reason?: string;
  queued_at?: number;
  unanswered_since?: number;
  left_message: boolean;
  preview: string;
  updated_at: number;
}

export interface ConversationIds {
  session_ids: string[];
}

export interface ConversationList {
  next?: string;
  items: Conversation[];
}

export interface ConversationPage {
  conversations: Conversation[];
  more: boolean;
  matches?: { [key: string]: Excerpt };
}

export interface ConversationQuery {
  cursor?: string;
  limit?: number;
  status?: Holder;
  channel?: string;
  customer_id?: string;
  tag?: string;
  wrap_up?: string;
}

export interface CustomerBlock {
  at: number;
  by: string;
  reason: string;
}

/** Only the keys given change. An empty name goes back to the shop's. */
export interface CustomerChange {
  name?: string;
  contacts?: string[];
  tags?: string[];
}

export interface CustomerConversations {
  next?: string;
  items: Conversation[];
}

/** The stored rows about them, by table. A file's bytes are its row's `content`, in base64. */
export interface CustomerData {
  warning?: string;
  tables: { [key: string]: { [key: string]: JsonValue }[] };
}

/** One way in which a customer has come. `handle` is the shop's id for them, or the channel's. */
export interface CustomerIdentity {
  id: string;
  kind: IdentityKind;
  channel: string;
  handle?: string;
  name?: string;
}

export interface CustomerList {
  next?: string;
  items: CustomerSummary[];
}

/** The record that is merged into this one. */
export interface CustomerMerge {
  other: string;
}

export interface CustomerNote {
  id: string;
  at: number;
  staff_id: string;
  author: string;
  text: string;
}

/** Each word of `q` must be in a name, an id, a contact or a tag. */
export interface CustomerQuery {
  cursor?: string;
  limit?: number;
  q?: string;
  tag?: string;
  blocked?: boolean;
}

/** The newest note comes first. */
export interface CustomerRecord {
  id: string;
  name?: string;
  contacts: string[];
  given_contacts: string[];
  tags: string[];
  identities: CustomerIdentity[];
  blocked?: CustomerBlock;
  created_at: number;
  seen_at: number;
  notes: CustomerNote[];
}

export interface CustomerSummary {
  id: string;
  name?: string;
  contacts: string[];
  given_contacts: string[];
  tags: string[];
  identities: CustomerIdentity[];
  blocked?: CustomerBlock;
  created_at: number;
  seen_at: number;
}

export interface CustomerTickets {
  next?: string;
  items: TicketView[];
}

/** Near from `warn_at`, and missed from `due_at`. */
export interface Deadline {
  id: string;
  target: DeadlineTarget;
  session_id?: string;
  ticket_id?: string;
  policy?: string;
  team?: string;
  agent_id?: string;
  warn_at: number;
  due_at: number;
  running: boolean;
}

export interface DeadlineCounts {
  met: number;
  missed: number;
}

/** Sent once for each stage, to the team and the agent. */
export interface DeadlinePassed {
  id: string;
  target: DeadlineTarget;
  session_id?: string;
  ticket_id?: string;
  policy?: string;
  team?: string;
  agent_id?: string;
  warn_at: number;
  due_at: number;
  running: boolean;
  stage: "near" | "missed";
  escalated_to?: string;
}

export type DeadlineTarget = "first_reply" | "resolution" | "ticket";

export interface Decide {
  ticket_id: string;
  pause_id: string;
  decision: Verdict;
  note?: string;
  amount?: string;
}

/** `escalate` where an approval was above the account's limit. */
export interface DecisionTaken {
  decision: Verdict;
}

export interface Delivery {
  id: string;
  event: "message.created" | "handoff.requested" | "ticket.created" | "ticket.updated" | "ticket.commented";
  body: string;
  state: "pending" | "delivered" | "failed";
  attempts: number;
  result?: string;
  created_at: number;
  tried_at?: number;
}

/** Sent to those who get the conversation's messages. It replaces the `delivery` of the one at this position. */
export interface DeliveryChanged {
  session_id: string;
  position: number;
  delivery: ReplyDelivery;
}

export interface DeliveryList {
  next?: string;
  items: Delivery[];
}

export type DeliveryReason = "allowance_spent" | "window_closed" | "unreachable" | "bad_setup" | "bad_recipient" | "blocked" | "bounced" | "served_elsewhere" | "file_type" | "file_size" | "unlinked" | "rejected";

export type DeliveryState = "pending" | "delivered" | "held" | "refused" | "skipped";

/** `PATCH /api/v1/desk`. Only the keys given change. With a `revision` that is not the latest: `stale_edit`. */
export interface DeskChange {
  auto_assign: boolean;
  grace_s: number;
  max_wait_s: number;
  overdue_after_s: number;
  hours: Opening[];
  holidays: Holiday[];
  workdays: Workday[];
  policies: SlaPolicy[];
  wrap_up_reasons: string[];
  revision?: number;
}

export interface DeskRules {
  auto_assign: boolean;
  grace_s: number;
  max_wait_s: number;
  overdue_after_s: number;
  hours: Opening[];
  holidays: Holiday[];
  workdays: Workday[];
  policies: SlaPolicy[];
  wrap_up_reasons: string[];
}

/** `GET /api/v1/desk`. `DELETE` goes back to kefu.toml. */
export interface DeskSetup {
  rules: DeskRules;
  revision: number;
  changed: string[];
  time_zone: string;
  open_now: boolean;
}

export interface Detail {
  conversation: Conversation;
  customer_id?: string;
  language: "zh" | "en";
  context?: PageContext;
  contact?: string;
  summary?: Summary;
  rating?: number;
  tickets: TicketView[];
  earlier: Conversation[];
  record?: RecordBrief;
  tags?: string[];
  wrap_up?: string;
  created_at: number;
}

/** A new detail's `name` starts with `+`. The kind `other` keeps the checks that the flow has for it. */
export interface DetailFields {
  name: string;
  label: string;
  ask?: string;
  required?: boolean;
  kind: "words" | "text" | "choices" | "number" | "date" | "phone" | "email" | "code" | "pattern" | "other";
  max_length?: number;
  choices?: string;
  at_least?: number;
  at_most?: number;
  sample?: string;
  pattern?: string;
}

export interface DetailTrial {
  source: string;
  language: "zh" | "en";
  detail: DetailFields;
  reply: string;
}

/** The value that the bot would keep, or else what it would say. */
export interface DetailVerdict {
  value?: string;
  said?: string[];
}

export interface DiffField {
  name: string;
  lines: DiffLine[];
}

export interface DiffItem {
  subject: "entry" | "word" | "flow" | "canned";
  id: string;
  title: string;
  action: "added" | "changed" | "removed";
  fields: DiffField[];
}

export interface DiffLine {
  mark: "same" | "added" | "removed" | "gap";
  text: string;
}

export interface DiffList {
  next?: string;
  items: DiffItem[];
}

/** With `conflict`, the live item has changed since this was drafted: keep or discard it before publishing. */
export interface DraftChange {
  subject: "entry" | "word" | "flow" | "canned";
  id: string;
  title: string;
  action: "added" | "changed" | "removed";
  fields: DiffField[];
  revision: string;
  authors: string[];
  updated_at: number;
  conflict: boolean;
  shared?: SharedPhrasing[];
}

export interface DraftChanges {
  next?: string;
  items: DraftChange[];
}

/** `revision` is the summary's, so that nobody publishes a change that they have not seen. */
export interface DraftPublish {
  revision: string;
  note?: string;
  parts?: ("knowledge" | "flow" | "side_flows")[];
}

/** `live` is false while a large change is still being indexed; the earlier version answers until then. */
export interface DraftPublished {
  knowledge_version: number;
  flow_version: string;
  live: boolean;
}

export interface DraftSeen {
  revision: string;
}

/** While `experiment`, which is a name, is running, the main flow cannot be published. `flow`: the main flow has changed. `model`: one is connected. */
export interface DraftSummary {
  revision: string;
  entries: number;
  words: number;
  flow: boolean;
  side_flows: number;
  conflicts: number;
  experiment?: string;
  model: boolean;
}

/** In seconds, to two significant figures. */
export interface Durations {
  count: number;
  median?: number;
  p90?: number;
}

/** What an entry is about to be asked by. A new one has no `id`. */
export interface EntryClaim {
  id?: string;
  phrasings: string[];
  where?: string[];
}

/** Refused with `conflict` when `revision` is no longer the entry's. `topics` and `where` stay if left out. */
export interface EntryEdit {
  question: string;
  similar?: string[];
  answer?: string;
  answer_en?: string;
  category?: string;
  keywords?: string[];
  needs_person?: boolean;
  valid_from?: string;
  valid_until?: string;
  topics?: string[];
  where?: string[];
  revision: string;
}

export interface EntryExport {
  format?: "xlsx" | "csv" | "jsonl";
  language?: "zh" | "en";
  of?: "draft" | "live" | "template";
}

export interface EntryFields {
  question: string;
  similar?: string[];
  answer?: string;
  answer_en?: string;
  category?: string;
  keywords?: string[];
  needs_person?: boolean;
  valid_from?: string;
  valid_until?: string;
  topics?: string[];
  where?: string[];
}

/** `revision` is a dry run's: with it, the import does exactly what that showed, or is refused. */
export interface EntryImport {
  name: string;
  dry_run?: boolean;
  replace?: boolean;
  drop_learnt?: boolean;
  skip_bad_rows?: boolean;
  language?: "zh" | "en";
  revision?: string;
}

/** The lists hold only their first items. */
export interface EntryImportReport {
  revision: string;
  added: number;
  changed: number;
  removed: number;
  unchanged: number;
  skipped: number;
  changes: DiffItem[];
  warnings: string[];
  kept: number;
  kept_phrasings: string[];
}

export interface EntryList {
  next?: string;
  items: EntryView[];
  total: number;
  categories: string[];
}

export interface EntryPhrasings {
  phrasings: string[];
}

export interface EntryQuery {
  cursor?: string;
  limit?: number;
  q?: string;
  category?: string;
  show?: "all" | "drafted" | "stale" | "not_in_force";
}

export interface EntrySuggestions {
  entry_id: string;
  question: string;
  answer: string;
  phrasings: SuggestedPhrasing[];
}

export interface EntryView {
  id: string;
  revision: string;
  question: string;
  similar: string[];
  answer: string;
  answer_en: string;
  category: string;
  keywords: string[];
  needs_person: boolean;
  valid_from?: string;
  valid_until?: string;
  topics?: string[];
  where: string[];
  passage: boolean;
  source: string;
  updated_at?: number;
  stale: boolean;
  in_force: boolean;
  draft?: "added" | "changed" | "removed";
  shared?: SharedPhrasing[];
}

export interface Erased {
  conversations: number;
}

/** Sent to all staff. Whatever a client holds of them must go. */
export interface ErasedConversations {
  session_ids: string[];
}

/** In an acknowledgement's or a response's `error`, and as the data of `connect_error`. */
export interface Error {
  code: string;
  message: string;
  fields?: ErrorField[];
  words?: { [key: string]: string };
}

/** A path such as `policies.0.name`, a problem such as `string_too_long`, and the limit that was passed. */
export interface ErrorField {
  field: string;
  problem: string;
  limit?: string;
}

/** Where the example goes now, and whether it will start the request once it is learnt. `now` is `own` for this very request, and `guess` when the bot only offers `rival` as a choice. */
export interface ExampleFate {
  text: string;
  now: "nothing" | "own" | "request" | "entry" | "guess" | "person" | "goods" | "talk";
  rival?: string;
  taken: boolean;
}

/** `count` includes the examples that were not tried. */
export interface ExampleFates {
  items: ExampleFate[];
  count: number;
}

export interface ExamplesTrial {
  source: string;
  language: "zh" | "en";
  request?: string;
  examples: string;
}

export interface Excerpt {
  before: string;
  found: string;
  after: string;
}

/** A value and its 95% interval, which holds however often the results are looked at. */
export interface ExperimentEstimate {
  value: number;
  low: number;
  high: number;
}

export interface ExperimentList {
  next?: string;
  items: ExperimentView[];
}

/** The difference is the variant's value less the control's. */
export interface ExperimentMeasure {
  name: "resolved" | "confirmed" | "handoffs" | "rating";
  control: ExperimentSample;
  variant: ExperimentSample;
  difference?: ExperimentEstimate;
  finding: "too_early" | "no_clear_difference" | "variant_better" | "variant_worse";
}

/** `variant` is a flow version, such as the draft's. `share` percent of customers get it, and nothing is concluded before each side has `sample` customers who asked something. */
export interface ExperimentNew {
  name: string;
  variant: string;
  share?: number;
  sample?: number;
}

export interface ExperimentResults {
  experiment: ExperimentView;
  control: ExperimentSide;
  variant: ExperimentSide;
  measures: ExperimentMeasure[];
}

/** `count` of `of` for a rate. For the rating, `of` is the number of ratings. */
export interface ExperimentSample {
  count?: number;
  of: number;
  estimate?: ExperimentEstimate;
}

/** `counted` is its customers who asked something. Those whom the bot resolved are `confirmed` or `assumed`. */
export interface ExperimentSide {
  conversations: number;
  counted: number;
  confirmed: number;
  assumed: number;
}

export interface ExperimentView {
  id: string;
  name: string;
  control: string;
  variant: string;
  share: number;
  sample: number;
  author: string;
  started_at: number;
  status: "running" | "promoted" | "stopped" | "superseded";
  ended_at?: number;
  ended_by?: string;
}

/** With `private=false` it is fit to hand to the customer: it has nothing that staff wrote for one another. */
export interface ExportQuery {
  private?: boolean;
}

export interface Feedback {
  seq: number;
  helpful: boolean;
}

export interface FigurePageQuery {
  cursor?: string;
  limit?: number;
  start?: string;
  end?: string;
  days?: number;
  channel?: string;
  language?: "zh" | "en";
  figure?: string;
}

/** The conversations behind a figure, such as `outcome:confirmed`, `reason:misses` or `wait`. */
export interface FigureQuery {
  start?: string;
  end?: string;
  days?: number;
  channel?: string;
  language?: "zh" | "en";
  figure?: string;
}

export interface FileLimits {
  max_upload_bytes: number;
  max_file_bytes: number;
  max_attachments: number;
}

/** Needs no token. `url` is relative to the server's base. */
export interface FileLink {
  url: string;
  expires_at: number;
}

export interface Finding {
  id: string;
  session_id: string;
  position: number;
  at: number;
  kind: FindingKind;
  author: string;
  author_name?: string;
  excerpt: string;
  found: string;
  amount?: number;
  demo: boolean;
  state: FindingState;
  note: string;
  reviewed_by?: string;
  reviewed_at?: number;
}

export interface FindingAuthor {
  id: string;
  name?: string;
  count: number;
}

export type FindingKind = "slow_reply" | "forbidden_word" | "unsourced_promise" | "repeated_answer" | "low_rating" | "judgement";

export interface FindingQuery {
  cursor?: string;
  limit?: number;
  state?: FindingState;
  kind?: FindingKind;
  author?: string;
  language?: "zh" | "en";
}

export interface FindingReview {
  state: FindingState;
  note?: string;
}

export type FindingState = "open" | "confirmed" | "dismissed";

/** The newest first. The counts are of all findings in this state. */
export interface Findings {
  next?: string;
  items: Finding[];
  kinds: { [key: string]: number };
  authors: FindingAuthor[];
}

/** Gives the flow's `data` exactly this value at the path, or with `remove` none. A list is set as a whole. */
export interface FlowChange {
  path: string[];
  value?: JsonValue;
  remove?: boolean;
}

/** Settings, then changes, are written into the text, which otherwise stays as it is, comments included. */
export interface FlowCheck {
  source: string;
  settings?: FlowSetting[];
  changes?: FlowChange[];
}

/** A side flow's name. By default, the main flow. */
export interface FlowChoice {
  flow?: string;
}

/** `live_version` is empty for a side flow that has not been published. */
export interface FlowDraft {
  source: string;
  problems: FlowProblem[];
  warnings?: FlowProblem[];
  graph?: FlowGraph;
  form?: FlowForm;
  data?: { [key: string]: JsonValue };
  outcomes?: { [key: string]: string[] };
  revision: string;
  live_version: string;
  drafted: boolean;
}

/** The target `end` is no node: the run ends there. */
export interface FlowEdge {
  source: string;
  target: string;
  label: string;
  kind: "next" | "parallel" | "failure";
}

export interface FlowEdit {
  source: string;
  settings?: FlowSetting[];
  changes?: FlowChange[];
  revision: string;
}

export interface FlowForm {
  limits: { [key: string]: number };
  teams: string[];
  details: { [key: string]: { [key: string]: string } };
  intents: FlowIntent[];
  requests: FlowRequest[];
  prompts: { [key: string]: FlowPrompt };
  texts: FlowText[];
}

export interface FlowGraph {
  version: string;
  name: string;
  start: string;
  nodes: FlowNode[];
  edges: FlowEdge[];
}

export interface FlowInLanguage {
  source: string;
  language: "zh" | "en";
}

export interface FlowIntent {
  name: string;
  title: { [key: string]: string };
  examples: string[];
}

/** `line` is missing for a node that comes from the flow which this one extends. */
export interface FlowNode {
  name: string;
  type: string;
  pauses: boolean;
  label?: { [key: string]: string };
  line?: number;
}

/** `message` is in English, and `words` has it by language. `path` leads to the value at fault, such as `["nodes", "greet", "next"]`. The value may be missing, or come from the flow that this one extends. */
export interface FlowProblem {
  line: number;
  message: string;
  words: { [key: string]: string };
  path: (string | number)[];
}

export interface FlowPrompt {
  role: string;
  task: string;
  context: string;
  constraints: string[];
}

/** `approval` is missing where the request has no tool that writes, so that it would change nothing. */
export interface FlowRequest {
  name: string;
  title: { [key: string]: string };
  examples: string[];
  intent: string;
  team?: string;
  approval?: boolean;
}

/** Such as the path `["limits", "misses"]` with the value 3. With no value, the setting is `null`. */
export interface FlowSetting {
  path: string[];
  value?: boolean | number | string | string[];
}

export interface FlowText {
  key: string;
  zh: string;
  en: string;
}

export interface FlowTextPreview {
  guest: { [key: string]: string };
  opens_with?: { [key: string]: string };
}

export interface FlowTexts {
  before: string;
  after: string;
}

export interface FlowTypedText {
  key: string;
  zh: string;
  en: string;
}

/** A flow with problems has no graph and no form. One with only warnings can be saved and published. `data` is the flow with what it extends merged in. It is missing only where the text cannot be read at all. */
export interface FlowView {
  source: string;
  problems: FlowProblem[];
  warnings?: FlowProblem[];
  graph?: FlowGraph;
  form?: FlowForm;
  data?: { [key: string]: JsonValue };
  outcomes?: { [key: string]: string[] };
}

export interface Gap {
  id: string;
  count: number;
  kinds: { [key: string]: number };
  last_asked_at: number;
  phrasings: GapPhrasing[];
  entry?: GapEntry;
  agent_answers: string[];
  answered: boolean;
  still_open: number;
  merged: GapMerged[];
  demo: boolean;
}

export interface GapChange {
  state: GapState;
}

export interface GapEntry {
  id: string;
  question: string;
  answer: string;
  picked: number;
  unhelpful: number;
}

export type GapKind = "miss" | "unsure" | "picked" | "unhelpful" | "handoff";

export interface GapMerge {
  into: string;
}

export interface GapMerged {
  id: string;
  text: string;
}

export interface GapPhrasing {
  text: string;
  count: number;
  session_id: string;
  position: number;
  drafted?: boolean;
}

export interface GapQuery {
  cursor?: string;
  limit?: number;
  state?: GapState;
  kind?: GapKind;
  days?: number;
  q?: string;
}

export type GapState = "open" | "fixed" | "ignored";

/** The most asked first. */
export interface Gaps {
  next?: string;
  items: Gap[];
  total: number;
}

/** A guard's name, and the words that it objected to. */
export interface GuardFinding {
  guard: string;
  found: string;
}

/** `done` is worked out from the shop as it is now. */
export interface Guide {
  open?: boolean;
  passed?: ("faq" | "topics" | "trial" | "publish" | "staff" | "connect")[];
  trades?: string[];
  not_needed?: string[];
  tried?: number;
  done: ("faq" | "topics" | "trial" | "publish" | "staff" | "connect")[];
  entries: number;
  unpublished: number;
  staff: number;
  channels: string[];
}

/** What the admins have said. A new install with no demo begins `open`. */
export interface GuideChoices {
  open?: boolean;
  passed?: ("faq" | "topics" | "trial" | "publish" | "staff" | "connect")[];
  trades?: string[];
  not_needed?: string[];
  tried?: number;
}

/** Sent once, to the team. */
export interface HandoffEvent {
  session_id: string;
  reason: string;
  team: string;
  priority: number;
  summary: Summary;
}

export interface Head {
  status: Holder;
  position?: number;
  agent_name?: string;
  left_message?: boolean;
  seq: number;
}

export interface History {
  before?: number;
  limit?: number;
}

/** A flow that came from the settings has no author. */
export interface HistoryItem {
  subject: "knowledge" | "flow" | "canned";
  number: number;
  author?: string;
  note: string;
  at: number;
  added?: number;
  changed?: number;
  removed?: number;
  flow_version?: string;
  flow?: string;
}

export interface HistoryList {
  next?: string;
  items: HistoryItem[];
}

export interface HistoryQuery {
  cursor?: string;
  limit?: number;
  subject?: "knowledge" | "flow" | "canned";
  side_flows?: boolean;
}

export type Holder = "bot" | "queued" | "agent" | "closed";

/** No shift starts on these days. Without `last`, it is one day. */
export interface Holiday {
  first: string;
  last?: string;
  name?: string;
}

export type IdentityKind = "account" | "sender" | "unverified" | "guest";

/** A message's first picture, for clients that do not read its `attachments`. */
export interface Image {
  id: string;
  width: number;
  height: number;
}

export interface ImportProgress {
  stage: "opening" | "reading" | "saving";
  done?: number;
  total?: number;
}

/** The last one has `report` or `error`. */
export interface ImportUpdate {
  progress?: ImportProgress;
  report?: ProductImportReport;
  error?: Error;
}

export type JsonValue = unknown;

export type Kind = "text" | "answer" | "choices" | "ask" | "ticket" | "handoff" | "miss" | "rating" | "offer" | "note";

/** Answers an `offer`. The message waits on the desk, and the customer goes back to the bot. */
export interface LeaveMessage {
  client_id: string;
  text: string;
  contact?: string;
}

export interface LoggedIn {
  token: string;
  staff: Staff;
}

/** `POST /api/v1/login`. `POST /api/v1/logout` revokes the token. */
export interface Login {
  name: string;
  password: string;
}

export interface Message {
  role: Role;
  kind: Kind;
  text: string;
  at: number;
  client_id?: string;
  reply_to?: number;
  sender?: string;
  choices?: Choice[];
  ticket?: TicketCard;
  products?: ProductCard[];
  comparison?: ComparisonRow[];
  attachments?: Attachment[];
  image?: Image;
  source?: string;
  unattended?: boolean;
  helpful?: boolean;
  score?: number;
  seq: number;
}

export interface MessageList {
  next?: string;
  items: StaffMessage[];
}

export interface MessageToTranslate {
  position: number;
  language?: "zh" | "en";
}

export interface MissingTopic {
  id: string;
  count: number;
  phrasings: GapPhrasing[];
  agent_answer?: string;
}

export interface MissingTopicQuery {
  cursor?: string;
  limit?: number;
  days?: number;
}

/** The most asked first. */
export interface MissingTopics {
  next?: string;
  items: MissingTopic[];
  total: number;
}

/** One step of a scripted conversation: the customer writes or presses the button, an agent decides or lets the customer go, the shop finishes a write, or time passes. */
export interface Move {
  say?: string[];
  button?: boolean;
  decide?: Verdict;
  note?: string;
  write?: "ok" | "failed" | "unknown";
  release?: "released" | "closed" | "left_queue";
  wait_hours?: number;
}

export interface NamedDeadline {
  id: string;
  target: DeadlineTarget;
  session_id?: string;
  ticket_id?: string;
  policy?: string;
  team?: string;
  agent_id?: string;
  warn_at: number;
  due_at: number;
  running: boolean;
  name?: string;
}

/** Private. Sending one `client_id` again is harmless. */
export interface NewComment {
  client_id?: string;
  text: string;
}

export interface NewCustomerBlock {
  reason?: string;
}

export interface NewCustomerNote {
  text: string;
}

export interface NewKey {
  name: string;
  role?: StaffRole;
}

/** `request` and the keys of `details` are the flow's names. Sending one `client_id` again starts nothing more. */
export interface NewRequest {
  client_id: string;
  request: string;
  details?: { [key: string]: string };
  text?: string;
}

export interface NewSavedView {
  name: string;
  filter: TicketFilter;
  shared?: boolean;
}

/** `POST /api/v1/staff`, for admins. */
export interface NewStaff {
  name: string;
  password: string;
  role?: StaffRole;
  display_name?: string;
  teams?: string[];
  capacity?: number;
  approval_limit?: string;
}

/** An internal ticket. Sending one `client_id` again gives the same ticket. */
export interface NewTicket {
  client_id?: string;
  title: string;
  description?: string;
  session_id?: string;
  order_id?: string;
  team?: string;
  assignee_id?: string;
  priority?: number;
  due_at?: number;
  tags?: string[];
}

/** No fields. */
export type Nothing = Record<never, never>;

/** One shift. A shift that ends at or before its start runs past midnight, into the next day. */
export interface Opening {
  days: ("mon" | "tue" | "wed" | "thu" | "fri" | "sat" | "sun")[];
  start: string;
  end: string;
}

export interface OrderCard {
  order_id: string;
  title: string;
  status?: string;
  amount?: string;
}

export interface OrderLine {
  title: string;
  amount?: string;
}

export type OrderState = "unpaid" | "paid" | "shipped" | "delivered" | "returning" | "cancelled" | "refunded";

export interface OrderView {
  order_id: string;
  title: string;
  status: string;
  amount: string;
  address?: string;
  carrier?: string;
  tracking_number?: string;
  tracking: TrackingLine[];
  delivered_at?: number;
  items?: OrderLine[];
  notes?: { [key: string]: string };
  owned: boolean;
}

/** The orders that it names, or else the customer's latest. Empty with no shop; refused with `shop_unavailable`. */
export interface Orders {
  orders: OrderView[];
}

/** Asking also subscribes the socket to `other_message` and `read`. `before` is a message's `at`. */
export interface OtherHistory {
  before?: number;
  limit?: number;
}

/** From any conversation of a signed-in customer. `seq` counts within that conversation. */
export interface OtherMessage {
  role: Role;
  kind: Kind;
  text: string;
  at: number;
  client_id?: string;
  reply_to?: number;
  sender?: string;
  choices?: Choice[];
  ticket?: TicketCard;
  products?: ProductCard[];
  comparison?: ComparisonRow[];
  attachments?: Attachment[];
  image?: Image;
  source?: string;
  unattended?: boolean;
  helpful?: boolean;
  score?: number;
  seq: number;
  session_id: string;
  channel: string;
  unread: boolean;
}

export interface OtherPage {
  messages: OtherMessage[];
  more: boolean;
}

export type Outcome = "confirmed" | "left" | "unresolved" | "reviewed" | "handed_off" | "no_question";

export interface OutcomeCounts {
  conversations: number;
  confirmed: number;
  left: number;
  unresolved: number;
  reviewed: number;
  handed_off: number;
  no_question: number;
  resolution_rate?: number;
  confirmed_rate?: number;
  handoff_rate?: number;
  assumed_rate?: number;
}

export interface Page {
  messages: Message[];
  more: boolean;
}

/** What the page says of itself. Never trusted. */
export interface PageContext {
  url?: string;
  title?: string;
  order_id?: string;
  product_id?: string;
  fields?: { [key: string]: string };
}

export interface PageQuery {
  cursor?: string;
  limit?: number;
}

/** Subclasses add `items`. */
export interface Paged {
  next?: string;
}

/** `fork` is the schema of a parallel edge. A flow may replace the choices of `teams`. `texts` is by language. */
export interface Palette {
  types: PaletteType[];
  fork: { [key: string]: JsonValue };
  facts: PaletteFact[];
  choices: { [key: string]: string[] };
  texts: { [key: string]: { [key: string]: string } };
}

/** A `family` is the start of a name, such as `results`. A flow adds its own intents and requests to `values`. */
export interface PaletteFact {
  name: string;
  kind: "text" | "number" | "flag" | "choice" | "family";
  values?: string[];
}

/** `parameters` is a JSON Schema. A property's `x-choices` names the list that its values come from. */
export interface PaletteType {
  name: string;
  built_in: boolean;
  outcomes: string[];
  optional_outcomes: string[];
  parameters: { [key: string]: JsonValue };
  next: { [key: string]: JsonValue };
}

/** `POST /api/v1/password`: one's own. Every other sign-in of the account ends. */
export interface PasswordChange {
  current: string;
  password: string;
}

/** Unknown keys are ignored, so that an older server accepts a newer client. */
export type Payload = Record<never, never>;

export interface Presence {
  away: boolean;
}

export interface Product {
  price?: string;
  member_price?: string;
  stock?: number;
  in_stock?: boolean;
  id: string;
  name: string;
  category?: string;
  promotion?: string;
  description?: string;
  link?: string;
  picture?: string;
  attributes?: { [key: string]: string };
  variants?: Variant[];
}

/** A product as one customer sees it. Its texts are ready to show, in their language. */
export interface ProductCard {
  id: string;
  name: string;
  price?: string;
  list_price?: string;
  in_stock?: boolean;
  promotion?: string;
  note?: string;
  link?: string;
  picture?: string;
}

export interface ProductChange {
  before?: Product;
  after?: Product;
}

/** Each product takes the place of the one with its id, whole. */
export interface ProductEdits {
  put?: Product[];
  remove?: string[];
}

export type ProductEventKind = "asked" | "recommended" | "out_of_stock" | "missing_product" | "missing_fact";

export interface ProductExport {
  format?: "xlsx" | "csv" | "jsonl";
  language?: "zh" | "en";
  template?: boolean;
}

export interface ProductGap {
  kind: ProductEventKind;
  product_id: string;
  name?: string;
  detail: string;
  conversations: number;
  last_at: number;
  session_id: string;
}

export interface ProductImport {
  name: string;
  dry_run?: boolean;
  replace?: boolean;
  skip_bad_rows?: boolean;
  currency?: string;
  language?: "zh" | "en";
  version?: number;
}

export interface ProductImportReport {
  version: number;
  currency: string;
  added: number;
  changed: number;
  removed: number;
  unchanged: number;
  skipped: number;
  columns: { [key: string]: string };
  changes: ProductChange[];
  warnings: string[];
  skipped_rows: string[];
}

export interface ProductList {
  next?: string;
  items: Product[];
  currency?: string;
}

export interface ProductListQuery {
  cursor?: string;
  limit?: number;
  q?: string;
}

export interface ProductReport {
  totals: { [key: string]: number };
  products: ProductUse[];
  gaps: ProductGap[];
}

export interface ProductUpload {
  name: string;
  dry_run?: boolean;
  replace?: boolean;
  skip_bad_rows?: boolean;
  currency?: string;
  language?: "zh" | "en";
  version?: number;
  progress?: boolean;
}

export interface ProductUse {
  id: string;
  name: string;
  counts: { [key: string]: number };
}

/** An approval that was above its reviewer's limit. Its note waits until the same amount is approved. */
export interface Proposal {
  by: string;
  amount?: string;
  note?: string;
}

export interface QualityRules {
  revision: number;
  checks: FindingKind[];
  slow_bot_s: number;
  slow_agent_s: number;
  slow_queue_s: number;
  forbidden_words: string[];
  low_rating: number;
  judge_guidance?: string;
}

export interface QualitySetup {
  revision: number;
  checks: FindingKind[];
  slow_bot_s: number;
  slow_agent_s: number;
  slow_queue_s: number;
  forbidden_words: string[];
  low_rating: number;
  judge_guidance?: string;
  has_model: boolean;
}

/** Answers the `rating` message with this `seq`. */
export interface Rate {
  seq: number;
  score: number;
  comment?: string;
}

/** `session_id` names another of the customer's conversations. */
export interface Read {
  seq: number;
  session_id?: string;
}

export interface ReadMark {
  session_id: string;
  seq: number;
}

export interface Recipient {
  name: string;
  kind: AlertKind;
  teams: string[];
  stages: ("near" | "missed")[];
  language?: "zh" | "en";
  enabled: boolean;
  id: string;
  address: string;
  signed: boolean;
  waiting: number;
  sent_at?: number;
  error?: string;
  error_detail?: string;
}

export interface RecipientChoices {
  name: string;
  kind: AlertKind;
  teams?: string[];
  stages?: ("near" | "missed")[];
  language?: "zh" | "en";
  enabled?: boolean;
}

export interface RecipientList {
  items: Recipient[];
}

/** `POST /api/v1/alerts`, and `PUT /api/v1/alerts/{id}`, where an absent `address` or `secret` is kept. */
export interface RecipientSetup {
  name: string;
  kind: AlertKind;
  teams?: string[];
  stages?: ("near" | "missed")[];
  language?: "zh" | "en";
  enabled?: boolean;
  address?: string;
  secret?: string;
}

/** Of the customer's record, what an agent should see before replying. */
export interface RecordBrief {
  id: string;
  tags: string[];
  last_note?: string;
  blocked: boolean;
}

export interface RelatedTicket {
  ticket_id: string;
  reference: string;
  title: string;
  status: TicketStatus;
  result?: TicketStatus;
  amount?: string;
  created_at: number;
}

/** Sent to whoever snoozed a ticket, when its time has come or it has moved on. */
export interface Reminder {
  ticket_id: string;
  reference: string;
  title: string;
}

export interface ReplayPage {
  next?: string;
  draft_revision: string;
  items: ReplayResult[];
}

/** One page of a replay. A page ends early when it has taken a few seconds. */
export interface ReplayRequest {
  cursor?: string;
  limit?: number;
  of: "conversations" | "cases";
  with_model?: boolean;
}

/** `id` is the conversation's or the case's. Steps are given only where something changed or failed. */
export interface ReplayResult {
  id: string;
  name: string;
  changed: boolean;
  failed: boolean;
  steps: ReplayStep[];
}

/** `expected` is given where the draft's replies are not what a case has saved. */
export interface ReplayStep {
  move: TrialMove;
  live: TrialOutcome;
  draft: TrialOutcome;
  changed: boolean;
  expected?: TrialReply[];
}

export interface ReplyDelivery {
  state: DeliveryState;
  reason?: DeliveryReason;
  detail?: string;
}

export interface ReplyToTranslate {
  text: string;
  language?: "zh" | "en";
}

export interface Report {
  start: string;
  end: string;
  time_zone: string;
  channels: { [key: string]: number };
  totals: OutcomeCounts;
  previous: OutcomeCounts;
  still_open: number;
  messages: { [key: string]: number };
  days: ReportDay[];
  hours: number[];
  reasons: ReportReason[];
  tags: ReportLabel[];
  wrap_ups: ReportLabel[];
  first_response: Durations;
  wait: Durations;
  unanswered: number;
  ratings: ReportRatings;
  sentiments: { [key: string]: number };
  intents: ReportIntent[];
  requests: ReportRequest[];
  most_used: ReportEntries;
  never_used: ReportEntries;
  agents: ReportAgent[];
  model: ReportModel;
}

export interface ReportAgent {
  id: string;
  name: string;
  conversations: number;
  messages: number;
  decisions: number;
  held_s: number;
  mean_reply_s?: number;
  ratings: number;
  mean_rating?: number;
}

export interface ReportDay {
  conversations: number;
  confirmed: number;
  left: number;
  unresolved: number;
  reviewed: number;
  handed_off: number;
  no_question: number;
  resolution_rate?: number;
  confirmed_rate?: number;
  handoff_rate?: number;
  assumed_rate?: number;
  day: string;
  tokens: number;
}

export interface ReportEntries {
  next?: string;
  items: ReportEntry[];
  total: number;
}

export interface ReportEntry {
  id: string;
  question?: string;
  removed_question?: string;
  uses: number;
  unhelpful: number;
}

export interface ReportEntryQuery {
  cursor?: string;
  limit?: number;
  start?: string;
  end?: string;
  days?: number;
  channel?: string;
  language?: "zh" | "en";
  use?: "most" | "never";
}

export interface ReportExportQuery {
  start?: string;
  end?: string;
  days?: number;
  channel?: string;
  language?: "zh" | "en";
}

export interface ReportIntent {
  conversations: number;
  confirmed: number;
  left: number;
  unresolved: number;
  reviewed: number;
  handed_off: number;
  no_question: number;
  resolution_rate?: number;
  confirmed_rate?: number;
  handoff_rate?: number;
  assumed_rate?: number;
  intent: string;
}

export interface ReportLabel {
  name: string;
  conversations: number;
}

export interface ReportModel {
  tokens: number;
  latency: Durations;
  failures: number;
  blocked: number;
}

/** Both days count. Without `start`, the period is the `days` that finish with `end`, which defaults to today. */
export interface ReportQuery {
  start?: string;
  end?: string;
  days?: number;
  channel?: string;
}

export interface ReportRatings {
  count: number;
  mean?: number;
  scores: number[];
}

export interface ReportReason {
  reason: string;
  conversations: number;
}

export interface ReportRequest {
  conversations: number;
  confirmed: number;
  left: number;
  unresolved: number;
  reviewed: number;
  handed_off: number;
  no_question: number;
  resolution_rate?: number;
  confirmed_rate?: number;
  handoff_rate?: number;
  assumed_rate?: number;
  request: string;
  title: string;
}

export interface ReportVisit {
  session_id: string;
  started_at: number;
  closed_at?: number;
  first_position: number;
  last_position: number;
  channel: string;
  opening: string;
  intent?: string;
  requests: string[];
  outcome: Outcome;
  reason?: string;
  rating?: number;
  first_response_s?: number;
  wait_s?: number;
}

export interface ReportVisits {
  next?: string;
  items: ReportVisit[];
  time_zone: string;
}

export interface RequestChanges {
  changes: FlowChange[];
}

/** Only what differs between the two is changed. With no `after`, the request is removed. */
export interface RequestEdit {
  source: string;
  language: "zh" | "en";
  before?: RequestFields;
  after?: RequestFields;
}

/** With no `name`, it is new. With no `tool`, it ends as a ticket. The approval `other` keeps the flow's rule. */
export interface RequestFields {
  name?: string;
  title: string;
  examples?: string;
  details?: DetailFields[];
  team?: string;
  tool?: string;
  arguments?: { [key: string]: string };
  approval?: "always" | "never" | "unless" | "other";
  below?: number;
  tiers?: Tier[];
  states?: OrderState[];
  window_days?: number;
}

export interface RequestForm {
  name: string;
  title: Partial<Record<"zh" | "en", string>>;
  needs: string[][];
  optional: string[];
}

/** `runs` is false for a flow with no step that asks for a request's details. `taught` come with examples. */
export interface RequestForms {
  requests: RequestFields[];
  details: DetailFields[];
  taught: string[];
  tools: WritingTool[];
  order_states: Partial<Record<OrderState, string>>;
  has_shop: boolean;
  runs: boolean;
}

export interface RequestResult {
  ticket?: TicketView;
  told: string;
}

/** Sent to the team. It replaces any earlier review of the same ticket. */
export interface Review {
  session_id: string;
  ticket_id: string;
  pause_id: string;
  reference: string;
  title: string;
  team: string;
  priority: number;
  summary: Summary;
  amount?: string;
  moves_money?: boolean;
  proposal?: Proposal;
  same_order?: RelatedTicket[];
  assignee_id?: string;
  due_at?: number;
  snoozed_until?: number;
  since: number;
}

export interface ReviewClosed {
  session_id: string;
  ticket_id: string;
  pause_id: string;
}

export type Role = "customer" | "bot" | "agent" | "system";

export interface Roster {
  staff: Staff[];
  teams: string[];
}

export interface Said {
  role: Role;
  kind: Kind;
  text: string;
  at: number;
  client_id?: string;
  reply_to?: number;
  sender?: string;
  choices?: Choice[];
  ticket?: TicketCard;
  products?: ProductCard[];
  comparison?: ComparisonRow[];
  attachments?: Attachment[];
  image?: Image;
  source?: string;
  unattended?: boolean;
  helpful?: boolean;
  score?: number;
}

export interface SavedView {
  name: string;
  filter: TicketFilter;
  shared?: boolean;
  id: string;
  owner_id: string;
}

export interface SavedViewList {
  items: SavedView[];
}

/** `text` may be empty only beside a file. */
export interface Send {
  client_id: string;
  text: string;
  attachment_ids?: string[];
  image_id?: string;
}

export interface Sent {
  seq: number;
}

export type Sentiment = "positive" | "neutral" | "negative" | "angry";

export interface Session {
  max_upload_bytes: number;
  max_file_bytes: number;
  max_attachments: number;
  status: Holder;
  position?: number;
  agent_name?: string;
  left_message?: boolean;
  session_id: string;
  token: string;
  seq: number;
  read: number;
  max_message_chars: number;
}

/** A phrasing that another entry has too, apart from case, width and punctuation, and that entry. */
export interface SharedPhrasing {
  text: string;
  entry_id: string;
  question: string;
}

export interface SharedPhrasings {
  items: SharedPhrasing[];
}

/** `place` moves it in the order, which counts from 1. What is left out stays. */
export interface SideFlowEdit {
  revision: string;
  where?: string[];
  place?: number;
}

/** The first that holds for a customer takes their turn, and the main flow if none does. */
export interface SideFlowList {
  items: SideFlowView[];
}

/** It starts as a copy of the draft's flow `copy_of`, which may be `main`, or else as the `shipped` flow. */
export interface SideFlowNew {
  name: string;
  where: string[];
  shipped?: "shop" | "helpdesk";
  copy_of?: string;
}

/** `taken` has those of its rules that never get a customer, since an earlier flow runs there. */
export interface SideFlowView {
  name: string;
  where: string[];
  taken: string[];
  revision: string;
  draft?: "added" | "changed" | "removed";
}

export interface SignedIdentity {
  identity: string;
}

/** One from `allowed_origins` is not `added`, and cannot be removed here. `loaded_at` is the widget's first load. */
export interface Site {
  origin: string;
  added: boolean;
  loaded_at?: number;
}

/** As a person would write it: `shop.example.com`, or the address of any page there. */
export interface SiteAddress {
  address: string;
}

export interface SiteList {
  items: Site[];
}

/** For each target, work takes the first policy that covers it and sets that target. */
export interface SlaPolicy {
  name: string;
  teams: string[];
  tiers: Tier[];
  min_priority: number;
  first_reply_s?: number;
  resolution_s?: number;
  ticket_s?: number;
  business_hours: boolean;
  warn_percent: number;
  escalate_to?: string;
  make_urgent: boolean;
}

/** Everything waiting or with an agent, of every team, and the reviews of this account's teams. */
export interface Snapshot {
  max_upload_bytes: number;
  max_file_bytes: number;
  max_attachments: number;
  staff: Staff[];
  teams: string[];
  me: Staff;
  conversations: Conversation[];
  reviews: Review[];
  deadlines: Deadline[];
  reminders?: Reminder[];
  to_follow_up?: string[];
  now: number;
  overdue_after_s: number;
  assists?: boolean;
  wrap_up_reasons?: string[];
}

export interface Staff {
  id: string;
  name: string;
  display_name: string;
  role: StaffRole;
  teams: string[];
  capacity: number;
  approval_limit?: string;
  disabled: boolean;
  away: boolean;
  connected: boolean;
}

/** `PATCH /api/v1/staff/{id}`, for admins. Only the keys given change; a null `approval_limit` lifts it. */
export interface StaffChange {
  password?: string;
  role?: StaffRole;
  display_name?: string;
  teams?: string[];
  capacity?: number;
  approval_limit?: string;
  disabled?: boolean;
}

/** `GET /api/v1/staff`. */
export interface StaffList {
  items: Staff[];
}

/** Sent for one's own conversations, those waiting for one's teams, and the one that this socket has open. Positions rise but have gaps. A private note has the kind `note` and no `seq`. */
export interface StaffMessage {
  role: Role;
  kind: Kind;
  text: string;
  at: number;
  client_id?: string;
  reply_to?: number;
  sender?: string;
  choices?: Choice[];
  ticket?: TicketCard;
  products?: ProductCard[];
  comparison?: ComparisonRow[];
  attachments?: Attachment[];
  image?: Image;
  source?: string;
  unattended?: boolean;
  helpful?: boolean;
  score?: number;
  session_id: string;
  position: number;
  seq?: number;
  turn?: number;
  subject?: string;
  original?: string;
  delivery?: ReplyDelivery;
}

export interface StaffPage {
  messages: StaffMessage[];
  more: boolean;
}

/** `GET /api/v1/reports/staff`. An agent gets their own figures, and a supervisor those of their teams. */
export interface StaffReport {
  start: string;
  end: string;
  time_zone: string;
  agents: AgentFigures[];
  teams: TeamFigures[];
  missed: NamedDeadline[];
}

export type StaffRole = "agent" | "supervisor" | "admin";

/** A reply needs the conversation to be one's own (else `not_yours`); a note does not. */
export interface StaffSend {
  session_id: string;
  text: string;
  attachment_ids?: string[];
  image_id?: string;
  client_id: string;
  note?: boolean;
}

export interface StaffSent {
  position: number;
  seq?: number;
}

export interface StaffTyping {
  session_id: string;
  on: boolean;
}

export interface Status {
  status: Holder;
  position?: number;
  agent_name?: string;
  left_message?: boolean;
}

/** `PATCH /api/v1/board/agents/{id}`. Only the keys given change. */
export interface Steering {
  away?: boolean;
  capacity?: number;
}

export interface SuggestedPhrasing {
  text: string;
  picked?: number;
  picked_others?: number;
}

export interface Suggestion {
  question: string;
  answer: string;
  stale: boolean;
}

/** By entry, the most picked first. `total` counts phrasings. */
export interface SuggestionList {
  next?: string;
  items: EntrySuggestions[];
  total: number;
}

export interface SuggestionQuery {
  cursor?: string;
  limit?: number;
  entry_id?: string;
}

/** Those accepted join the entry in the draft. Those dismissed are not suggested for it again. */
export interface SuggestionReview {
  accept?: string[];
  dismiss?: string[];
}

export interface Suggestions {
  suggestions: Suggestion[];
}

/** The new suggestions, without those that repeat any entry's phrasings or an earlier suggestion. */
export interface SuggestionsWritten {
  phrasings: string[];
}

/** What a person needs to take over, in the staff's language. */
export interface Summary {
  request: string;
  entities: { [key: string]: string };
  tried: string[];
  suggested_action: string;
  sentiment?: Sentiment;
}

export interface SummaryWanted {
  language?: "zh" | "en";
}

/** The missed messages come again as `message` events, before the acknowledgement. */
export interface Sync {
  after?: number;
}

export interface TagChange {
  add?: string[];
  remove?: string[];
}

/** The most used first. */
export interface TagList {
  items: string[];
}

/** `POST /api/v1/teams` and `DELETE /api/v1/teams/{name}`, for admins. `frontline`, `experts` and `management` exist from the start. */
export interface Team {
  name: string;
}

export interface TeamFigures {
  team: string;
  conversations: number;
  wait: Durations;
  unanswered: number;
  tickets_closed: number;
  ratings: number;
  mean_rating?: number;
  deadlines: Partial<Record<DeadlineTarget, DeadlineCounts>>;
}

/** `GET /api/v1/teams`. */
export interface TeamList {
  items: Team[];
}

/** A ticket as its customer sees it, in the customer's language. */
export interface TicketCard {
  reference: string;
  title: string;
  status: TicketStatus;
  details: { [key: string]: string };
}

/** Only the keys given change. Null clears `assignee_id`, `due_at` and `snoozed_until`, the last with its reminder. An assignee from another team takes the ticket to that team. */
export interface TicketChange {
  team?: string;
  assignee_id?: string;
  priority?: number;
  due_at?: number;
  snoozed_until?: number;
  tags?: string[];
  add_tags?: string[];
  remove_tags?: string[];
  open?: boolean;
}

/** Sent to all staff, so that a list can be fetched again. */
export interface TicketChanged {
  ticket_id: string;
  reminds?: string;
  followed_up_by?: string;
}

export interface TicketComment {
  ticket_id: string;
  session_id?: string;
  reference: string;
  author: string;
  text: string;
}

export interface TicketDecision {
  pause_id: string;
  decision: Verdict;
  note?: string;
  amount?: string;
}

export interface TicketDetail {
  ticket_id: string;
  session_id?: string;
  revision: number;
  pause_id?: string;
  reference: string;
  title: string;
  status: TicketStatus;
  intent: string;
  request?: string;
  team: string;
  priority: number;
  details: { [key: string]: string };
  image_ids: string[];
  files: Attachment[];
  amount?: string;
  asked_amount?: string;
  result?: TicketStatus;
  description?: string;
  internal?: boolean;
  customer_name?: string;
  assignee_id?: string;
  due_at?: number;
  snoozed_until?: number;
  tags?: string[];
  created_at: number;
  updated_at: number;
  closed_at?: number;
  review?: Review;
  may_change: boolean;
  reminded: boolean;
}

export interface TicketEdit {
  team?: string;
  assignee_id?: string;
  priority?: number;
  due_at?: number;
  snoozed_until?: number;
  tags?: string[];
  add_tags?: string[];
  remove_tags?: string[];
  open?: boolean;
  revision?: number;
  title?: string;
  description?: string;
  message?: string;
}

/** A ticket must fit all that is given. */
export interface TicketFilter {
  open?: boolean;
  status?: TicketStatus;
  team?: string;
  assignee?: string;
  tag?: string;
  request?: string;
  internal?: boolean;
  overdue?: boolean;
  snoozed?: boolean;
  session_id?: string;
  customer_id?: string;
  order_id?: string;
  reference?: string;
  q?: string;
  sort?: "created" | "updated" | "due" | "priority";
}

/** What the live flow can be asked for, and its words for details. */
export interface TicketForms {
  requests: RequestForm[];
  others?: { [key: string]: Partial<Record<"zh" | "en", string>> };
  labels: { [key: string]: Partial<Record<"zh" | "en", string>> };
  checks_orders: boolean;
}

export interface TicketFormsQuery {
  session_id?: string;
}

export interface TicketList {
  next?: string;
  items: TicketView[];
}

export interface TicketQuery {
  cursor?: string;
  limit?: number;
  open?: boolean;
  status?: TicketStatus;
  team?: string;
  assignee?: string;
  tag?: string;
  request?: string;
  internal?: boolean;
  overdue?: boolean;
  snoozed?: boolean;
  session_id?: string;
  customer_id?: string;
  order_id?: string;
  reference?: string;
  q?: string;
  sort?: "created" | "updated" | "due" | "priority";
}

export type TicketStatus = "asking" | "review" | "working" | "with_person" | "approved" | "done" | "rejected" | "cancelled" | "closed";

export interface TicketView {
  ticket_id: string;
  session_id?: string;
  revision: number;
  pause_id?: string;
  reference: string;
  title: string;
  status: TicketStatus;
  intent: string;
  request?: string;
  team: string;
  priority: number;
  details: { [key: string]: string };
  image_ids: string[];
  files: Attachment[];
  amount?: string;
  asked_amount?: string;
  result?: TicketStatus;
  description?: string;
  internal?: boolean;
  customer_name?: string;
  assignee_id?: string;
  due_at?: number;
  snoozed_until?: number;
  tags?: string[];
  created_at: number;
  updated_at: number;
  closed_at?: number;
}

export type Tier = "standard" | "vip" | "enterprise";

/** The oldest first. */
export interface Timeline {
  next?: string;
  items: TimelineEvent[];
}

export interface TimelineChange {
  field: string;
  before?: JsonValue;
  after?: JsonValue;
}

export interface TimelineEvent {
  revision: number;
  at: number;
  author?: string;
  decision?: string;
  note?: string;
  comment?: string;
  proposal?: Proposal;
  event?: string;
  changes: TimelineChange[];
}

export interface ToolParameter {
  name: string;
  description: string;
  required: boolean;
}

export interface TopicLink {
  topic: string;
}

/** By entry id, the topics that it borrows from in the draft, whether chosen or automatic. */
export interface TopicLinks {
  links: { [key: string]: string[] };
}

export interface TopicList {
  items: TopicView[];
}

export interface TopicView {
  id: string;
  title: { [key: string]: string };
  phrasings: number;
  examples: { [key: string]: string[] };
}

export interface TraceStep {
  node: string;
  type: string;
  ticket_id?: string;
  read?: { [key: string]: JsonValue };
  decided?: string;
  awaits?: Awaited;
  changed?: { [key: string]: JsonValue };
  ms?: number;
  tokens?: number;
}

export interface TrackingLine {
  at?: number;
  text: string;
}

/** The newest page, the page before a position, or the page after one. */
export interface Transcript {
  session_id: string;
  before?: number;
  after?: number;
  limit?: number;
}

/** To one agent, or back to a team's queue. */
export interface Transfer {
  session_id: string;
  agent_id?: string;
  team?: string;
  note?: string;
}

/** With an `id`, the customer is signed in, and the shop is asked for that customer's real orders. */
export interface TrialCustomer {
  id?: string;
  tier?: Tier;
  locale?: "zh" | "en";
  context_order_id?: string;
  channel?: string;
  page?: string;
  fields?: { [key: string]: string };
}

export interface TrialHandoff {
  reason: string;
  team: string;
}

/** Exactly one thing that happens: the customer writes or presses the button, an agent decides or lets the customer go, the shop finishes a write, or time passes. */
export interface TrialMove {
  say?: string[];
  button?: boolean;
  decide?: Verdict;
  note?: string;
  write?: "ok" | "failed" | "unknown";
  release?: "released" | "closed" | "left_queue";
  wait_hours?: number;
}

/** The text is read as a first message is. `intent`, `request` and `details` replace what is found in it. */
export interface TrialNodeRun {
  flow?: string;
  target?: "draft" | "live";
  customer?: TrialCustomer;
  node: string;
  text?: string;
  intent?: string;
  request?: string;
  details?: { [key: string]: string };
}

export interface TrialOutcome {
  replies: TrialReply[];
  tickets: TrialTicket[];
  writes: TrialWrite[];
  handoff?: TrialHandoff;
}

export interface TrialReply {
  kind: Kind;
  text: string;
  choices: string[];
  entry_id?: string;
}

export interface TrialStart {
  target?: "draft" | "live";
  customer?: TrialCustomer;
}

export interface TrialStarted {
  id: string;
}

export interface TrialTicket {
  title: string;
  status: TicketStatus;
  team: string;
}

export interface TrialTurn {
  replies: TrialReply[];
  tickets: TrialTicket[];
  writes: TrialWrite[];
  handoff?: TrialHandoff;
  flow_version: string;
  flow?: string;
  intent?: string;
  trace: TraceStep[];
  awaits: ("decision" | "write" | "release")[];
}

/** What would have been sent to the shop. `arguments` is JSON. */
export interface TrialWrite {
  tool: string;
  arguments: string;
}

export interface TurnBlock {
  guard: string;
  found: string;
}

export interface TurnCandidate {
  id: string;
  question: string;
  score: number;
}

/** One thing that a message was taken to mean. The `interpret` step has the whole of it. */
export interface TurnCommand {
  command: string;
  intent?: string;
  request?: string;
  details?: { [key: string]: string };
  question?: string;
  choice?: string;
  wrong?: string[];
  solved?: boolean;
  score?: number;
  act?: string;
}

export interface TurnLookup {
  question: string;
  decision: string;
  confidence: number;
  candidates: TurnCandidate[];
}

export interface TurnMeaning {
  text: string;
  commands: TurnCommand[];
  refused?: string[];
}

export interface TurnReply {
  kind: Kind;
  text: string;
  entry_id?: string;
}

/** A run of a flow. Its steps carry its `ticket_id`. */
export interface TurnRun {
  ticket_id: string;
  flow_version: string;
  request?: string;
}

export interface TurnTrace {
  session_id: string;
  turn: number;
  at: number;
  heard: string[];
  inputs: string[];
  replies: TurnReply[];
  intent?: string;
  layer?: string;
  confidence?: number;
  meanings: TurnMeaning[];
  runs: TurnRun[];
  request_titles?: { [key: string]: { [key: string]: string } };
  lookups: TurnLookup[];
  blocks: TurnBlock[];
  blocked_drafts: string[];
  flags: string[];
  flow_version: string;
  flow?: string;
  knowledge_version?: number;
  steps: TraceStep[];
  ms: number;
  tokens: number;
}

/** The oldest first. */
export interface TurnTraces {
  next?: string;
  items: TurnTrace[];
}

export interface Typing {
  on: boolean;
}

export interface Unread {
  count: number;
}

/** One colour, size or pack of a product. With no price or stock of its own, it has the product's. */
export interface Variant {
  price?: string;
  member_price?: string;
  stock?: number;
  in_stock?: boolean;
  id?: string;
  options: { [key: string]: string };
  link?: string;
  picture?: string;
}

export type Verdict = "approve" | "reject" | "escalate" | "request_info";

export interface Webhook {
  url: string;
  events: ("message.created" | "handoff.requested" | "ticket.created" | "ticket.updated" | "ticket.commented")[];
  enabled?: boolean;
  id: string;
  created_at: number;
  secret?: string;
}

export interface WebhookList {
  next?: string;
  items: Webhook[];
}

/** The `data` of `message.created`. */
export interface WebhookMessage {
  role: Role;
  kind: Kind;
  text: string;
  at: number;
  client_id?: string;
  reply_to?: number;
  sender?: string;
  choices?: Choice[];
  ticket?: TicketCard;
  products?: ProductCard[];
  comparison?: ComparisonRow[];
  attachments?: Attachment[];
  image?: Image;
  source?: string;
  unattended?: boolean;
  helpful?: boolean;
  score?: number;
  session_id: string;
  position: number;
  seq?: number;
  turn?: number;
  subject?: string;
  original?: string;
  delivery?: ReplyDelivery;
  channel: string;
  thread?: string;
}

export interface WebhookSetup {
  url: string;
  events: ("message.created" | "handoff.requested" | "ticket.created" | "ticket.updated" | "ticket.commented")[];
  enabled?: boolean;
}

/** `GET /api/v1/widget`. */
export interface WidgetConfig {
  color: string;
  position: "left" | "right";
  avatar?: string;
  title: Partial<Record<"zh" | "en", string>>;
  greeting: Partial<Record<"zh" | "en", string>>;
  suggestions: Partial<Record<"zh" | "en", string[]>>;
}

/** The address of the page that asks. Suggestions whose entries are limited to other places are left out. */
export interface WidgetPage {
  page?: string;
}

export interface WordEdit {
  text: string;
  synonyms?: string[];
  product?: boolean;
  revision: string;
}

export interface WordFields {
  text: string;
  synonyms?: string[];
  product?: boolean;
}

export interface WordList {
  next?: string;
  items: WordView[];
  total: number;
}

export interface WordQuery {
  cursor?: string;
  limit?: number;
  q?: string;
}

export interface WordView {
  id: string;
  revision: string;
  text: string;
  synonyms: string[];
  product: boolean;
  draft?: "added" | "changed" | "removed";
}

/** A make-up working day (调休), which has another weekday's shifts. */
export interface Workday {
  day: string;
  like: "mon" | "tue" | "wed" | "thu" | "fri" | "sat" | "sun";
}

/** One of the desk's `wrap_up_reasons`, or else it is refused with `unknown_reason`. */
export interface WrapUp {
  reason?: string;
}

export interface WritingTool {
  name: string;
  description: string;
  parameters: ToolParameter[];
}

export type _Counts = Record<never, never>;

export type _Strict = Record<never, never>;

export interface AgentEvents {
  snapshot: Snapshot;
  conversation: Conversation;
  erased: ErasedConversations;
  handoff: HandoffEvent;
  review: Review;
  review_changed: Review;
  review_closed: ReviewClosed;
  ticket: TicketView;
  ticket_changed: TicketChanged;
  reminder: Reminder;
  message: StaffMessage;
  delivery: DeliveryChanged;
  typing: StaffTyping;
  roster: Roster;
  deadline: Deadline;
  deadline_passed: DeadlinePassed;
}

export interface AgentCalls {
  sync: [Nothing, Snapshot];
  claim: [About, Nothing];
  release: [About, Nothing];
  close: [Close, Nothing];
  transfer: [Transfer, Nothing];
  send: [StaffSend, StaffSent];
  decide: [Decide, DecisionTaken];
  typing: [StaffTyping, Nothing];
  presence: [Presence, Nothing];
  open: [About, Detail];
  history: [Transcript, StaffPage];
  browse: [Browse, ConversationPage];
  which_erased: [ConversationIds, ErasedConversations];
  suggest: [About, Suggestions];
  orders: [About, Orders];
}

export interface ChatEvents {
  session: Session;
  message: Message;
  status: Status;
  typing: Typing;
  head: Head;
  other_message: OtherMessage;
  read: ReadMark;
}

export interface ChatCalls {
  send: [Send, Sent];
  handoff: [Action, Nothing];
  leave_queue: [Action, Nothing];
  leave_message: [LeaveMessage, Sent];
  sync: [Sync, Head];
  history: [History, Page];
  other_history: [OtherHistory, OtherPage];
  read: [Read, Nothing];
  typing: [Typing, Nothing];
  feedback: [Feedback, Nothing];
  click: [Click, Nothing];
  rate: [Rate, Nothing];
  context: [PageContext, Nothing];
  logout: [Nothing, Nothing];
}
