import { CodeBlock } from "../../ui/code-block.tsx";
import { Section } from "../../ui/page.tsx";
import { useRooms } from "./rooms.tsx";

/** The first steps go as soon as an agent has started. This one stays until there is a room. */
export function FirstRoom() {
  const { data } = useRooms();
  if (data?.rooms.length !== 0 || data.joinable.length > 0) return null;
  return (
    <Section title="Try a plan">
      <div className="card space-y-3 p-5">
        <p className="text-muted">Plans and results need a room. Make one under Rooms, or give an agent this.</p>
        <CodeBlock label="the prompt">
          On agent-bus, create a room, add the other agents, and propose a small plan for me to approve.
        </CodeBlock>
      </div>
    </Section>
  );
}
