import { Select } from "../ui/fields.tsx";
import { useHostedAgents } from "./no-model.tsx";

/** The form's field `agent`. */
export function AgentSelect({ chosen = "ai" }: { chosen?: string | undefined }) {
  const names = useHostedAgents().data?.agents.map(({ name }) => name) ?? [];
  return <Select label="Agent" name="agent" options={[...new Set([chosen, ...names])]} defaultValue={chosen} />;
}
