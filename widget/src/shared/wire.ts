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

/** Newest first. `query` looks in messages, customers' names and ticket references. */
export interface Browse {
  status?: "bot" | "closed";
  query?: string;
  before?: number;
  limit?: number;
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

/** Refused with `bad_token`, `bad_identity`, `wrong_identity` (the token is another user's) or `rate_limited`. */
export interface ChatAuth {
  token?: string;
  after?: number;
  tail?: number;
  identity?: string;
  locale?: string;
}

/** Picking a choice sends its text. */
export interface Choice {
  text: string;
  order?: OrderCard;
}

/** A row in a queue. Of two copies, the higher `revision` is the newer. Sent to all staff when one changes while waiting or with an agent, and when it enters or leaves those states. */
export interface Conversation {
  session_id: string;
  revision: number;
  status: Holder;
  customer_name?: string;
  tier: Tier;
  channel: string;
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

export interface ConversationPage {
  conversations: Conversation[];
  more: boolean;
}

export interface Decide {
  ticket_id: string;
  pause_id: string;
  decision: Verdict;
  note?: string;
}

/** `escalate` where an approval was above the account's limit. */
export interface DecisionTaken {
  decision: Verdict;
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
  created_at: number;
}

/** In an acknowledgement's or a response's `error`, and as the data of `connect_error`. */
export interface Error {
  code: string;
  message: string;
}

export interface Feedback {
  seq: number;
  helpful: boolean;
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
  seq: number;
}

export interface History {
  before?: number;
  limit?: number;
}

export type Holder = "bot" | "queued" | "agent" | "closed";

/** Its bytes are at `GET /api/v1/uploads/{id}`, for the conversation's token and for staff. */
export interface Image {
  id: string;
  width: number;
  height: number;
}

export type Kind = "text" | "answer" | "choices" | "ask" | "ticket" | "handoff" | "miss" | "rating" | "offer" | "note";

/** Answers an `offer`. The conversation stays in the queue, so that a person replies later. */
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
  image?: Image;
  source?: string;
  helpful?: boolean;
  score?: number;
  seq: number;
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

/** No fields. */
export type Nothing = Record<never, never>;

export interface OrderCard {
  order_id: string;
  title: string;
  status?: string;
  amount?: string;
}

export interface OrderView {
  order_id: string;
  title: string;
  status: string;
  amount: string;
  address?: string;
  carrier?: string;
  tracking_number?: string;
  tracking: TrackingLine[];
  owned: boolean;
}

/** The orders that this conversation names. Empty with no shop; refused with `shop_unavailable`. */
export interface Orders {
  orders: OrderView[];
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
  fields?: { [key: string]: string };
}

/** Unknown keys are ignored, so that an older server accepts a newer client. */
export type Payload = Record<never, never>;

export interface Presence {
  away: boolean;
}

/** Answers the `rating` message with this `seq`. */
export interface Rate {
  seq: number;
  score: number;
  comment?: string;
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
  image?: Image;
  source?: string;
  helpful?: boolean;
  score?: number;
}

/** `text` may be empty only beside an image. */
export interface Send {
  client_id: string;
  text: string;
  image_id?: string;
}

export interface Sent {
  seq: number;
}

export interface Session {
  status: Holder;
  position?: number;
  agent_name?: string;
  session_id: string;
  token: string;
  seq: number;
  max_message_chars: number;
  max_upload_bytes: number;
}

/** Everything waiting or with an agent, of every team, and the reviews of this account's teams. */
export interface Snapshot {
  staff: Staff[];
  teams: string[];
  me: Staff;
  conversations: Conversation[];
  reviews: Review[];
  now: number;
  overdue_after_s: number;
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
  image?: Image;
  source?: string;
  helpful?: boolean;
  score?: number;
  session_id: string;
  position: number;
  seq?: number;
  turn?: number;
}

export interface StaffPage {
  messages: StaffMessage[];
  more: boolean;
}

export type StaffRole = "agent" | "admin";

/** A reply needs the conversation to be one's own (else `not_yours`); a note does not. */
export interface StaffSend {
  session_id: string;
  client_id: string;
  text: string;
  image_id?: string;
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
}

export interface Suggestion {
  question: string;
  answer: string;
  stale: boolean;
}

export interface Suggestions {
  suggestions: Suggestion[];
}

/** What a person needs to take over, in the staff's language. */
export interface Summary {
  request: string;
  entities: { [key: string]: string };
  tried: string[];
  suggested_action: string;
}

/** The missed messages come again as `message` events, before the acknowledgement. */
export interface Sync {
  after?: number;
}

/** `POST /api/v1/teams` and `DELETE /api/v1/teams/{name}`, for admins. `frontline`, `experts` and `management` exist from the start. */
export interface Team {
  name: string;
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

export type TicketStatus = "asking" | "review" | "working" | "with_person" | "approved" | "done" | "rejected" | "cancelled" | "closed";

export interface TicketView {
  ticket_id: string;
  session_id: string;
  reference: string;
  title: string;
  status: TicketStatus;
  intent: string;
  request?: string;
  team: string;
  priority: number;
  details: { [key: string]: string };
  image_ids: string[];
  amount?: string;
  created_at: number;
  updated_at: number;
}

export type Tier = "standard" | "vip" | "enterprise";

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

export interface Typing {
  on: boolean;
}

export type Verdict = "approve" | "reject" | "escalate" | "request_info";

/** `GET /api/v1/widget`. */
export interface WidgetConfig {
  color: string;
  position: "left" | "right";
  avatar?: string;
  title: Partial<Record<"zh" | "en", string>>;
  greeting: Partial<Record<"zh" | "en", string>>;
  suggestions: Partial<Record<"zh" | "en", string[]>>;
}

export interface AgentEvents {
  snapshot: Snapshot;
  conversation: Conversation;
  handoff: HandoffEvent;
  review: Review;
  review_changed: Review;
  review_closed: ReviewClosed;
  message: StaffMessage;
  typing: StaffTyping;
  roster: Roster;
}

export interface AgentCalls {
  sync: [Nothing, Snapshot];
  claim: [About, Nothing];
  release: [About, Nothing];
  close: [About, Nothing];
  transfer: [Transfer, Nothing];
  send: [StaffSend, StaffSent];
  decide: [Decide, DecisionTaken];
  typing: [StaffTyping, Nothing];
  presence: [Presence, Nothing];
  open: [About, Detail];
  history: [Transcript, StaffPage];
  browse: [Browse, ConversationPage];
  suggest: [About, Suggestions];
  orders: [About, Orders];
}

export interface ChatEvents {
  session: Session;
  message: Message;
  status: Status;
  typing: Typing;
  head: Head;
}

export interface ChatCalls {
  send: [Send, Sent];
  handoff: [Action, Nothing];
  leave_queue: [Action, Nothing];
  leave_message: [LeaveMessage, Sent];
  sync: [Sync, Head];
  history: [History, Page];
  typing: [Typing, Nothing];
  feedback: [Feedback, Nothing];
  rate: [Rate, Nothing];
  context: [PageContext, Nothing];
  logout: [Nothing, Nothing];
}
