import { Bot } from "lucide-react";
import { Commands } from "../../ui/commands.tsx";
import { useAgents } from "./roster.ts";

export default function AgentCommands({ query }: { query: string }) {
  const commands = (useAgents() ?? []).map(({ name }) => ({ label: name, icon: Bot, to: `/agents/${name}` }));
  return <Commands title="Agents" matching={query} commands={commands} />;
}
