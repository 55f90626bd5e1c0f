/** The way to the request form's script, which agents never need. */
import type { DraftChange } from "../../../core/wire";
import { Loaded } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import type { FormProps } from "./useFlow";

const loadForm = () => import("./requests/request-form");

export function RequestsTab(props: FormProps) {
  return <Loaded from={useLoad(loadForm, [])}>{({ Requests }) => <Requests {...props} />}</Loaded>;
}

export function ChangedRequests({ change }: { change: DraftChange }) {
  const form = useLoad(loadForm, [], change.subject === "flow" && change.action !== "removed").value;
  return form ? <form.RequestReview change={change} /> : null;
}
