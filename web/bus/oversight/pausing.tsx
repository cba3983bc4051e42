import { Pause, Play } from "lucide-react";
import { write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Banner } from "../../ui/notice.tsx";
import { type Member, useAgents } from "../members/roster.ts";

export const pauseAll = () => write("POST /agents/pause", {});
export const resumeAll = () => write("POST /agents/resume", {});

export const PauseAll = () =>
  useAgents()?.some(({ paused }) => !paused) && (
    <Button icon={Pause} action={pauseAll}>
      Pause all
    </Button>
  );

export const PauseOne = ({ agent: { name, paused } }: { agent: Member }) => (
  <Button
    icon={paused ? Play : Pause}
    action={() => write(`POST /members/:name/${paused ? "resume" : "pause"}`, { name })}
  >
    {paused ? "Resume" : "Pause"}
  </Button>
);

/** On every page, because a forgotten pause looks like an agent that has stopped working. */
export function PausedBanner() {
  const { is_admin } = useMe();
  const agents = useAgents() ?? [];
  const names = agents.filter(({ paused }) => paused).map(({ name }) => name);
  if (names.length === 0) return null;
  const who =
    names.length === 1 ? `${names[0]} is` : `${names.length === agents.length ? "All" : names.length} agents are`;
  return (
    <Banner icon={Pause} action={is_admin && <Button action={resumeAll}>Resume all</Button>}>
      {who} paused, and can read but not write.
    </Banner>
  );
}
