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
    <Notice tone="warn" action={is_admin && <ButtonLink to="/settings">Set a model</ButtonLink>}>
      No model is set, so hosted agents cannot answer. An administrator chooses one under Settings, Models, or starts
      the server with OPENROUTER_API_KEY or LLM_BASE_URL.
    </Notice>
  );
}
