import { Pause, Play } from "lucide-react";
import { useMe } from "../../api/session.ts";
import { Commands } from "../../ui/commands.tsx";
import { useAgents } from "../members/roster.ts";
import { pauseAll, resumeAll } from "./pausing.tsx";

export default function PauseCommands({ query }: { query: string }) {
  const agents = useAgents() ?? [];
  const commands = [
    ...(agents.some(({ paused }) => !paused) ? [{ label: "Pause all agents", icon: Pause, run: pauseAll }] : []),
    ...(agents.some(({ paused }) => paused) ? [{ label: "Resume all agents", icon: Play, run: resumeAll }] : []),
  ];
  return useMe().is_admin && <Commands title="Oversight" matching={query} commands={commands} />;
}
