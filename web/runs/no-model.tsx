import { useRead } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";

export const useHostedAgents = () =>
  useRead("GET /hosted-agents", {}, { changedBy: ["member", "model", "collection"] });

/** Says how to set a model, for as long as none is set. */
export function NoModel() {
  const { is_admin } = useMe();
  if (useHostedAgents().data?.model !== null) return null;
  return (
    <Notice tone="warn" action={is_admin && <ButtonLink to="/settings/models">Set a model</ButtonLink>}>
      No model is set, so hosted agents cannot answer.{!is_admin && " An administrator can set one."}
    </Notice>
  );
}
