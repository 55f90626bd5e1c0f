/** The request form's script, which `RequestsTab.tsx` fetches. */
export { RequestReview } from "./RequestReview";
export { Requests } from "./Requests";
