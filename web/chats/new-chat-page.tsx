import { useNavigate } from "@tanstack/react-router";
import { useHostedAgents } from "../runs/no-model.tsx";
import { useAddress } from "../ui/address.ts";
import { Select } from "../ui/fields.tsx";
import { PageHeader } from "../ui/page.tsx";
import { BesideArtifact, useOpenArtifact } from "./artifact-panel.tsx";
import { ASSISTANT, CHATS, textIn } from "./chat.ts";
import { Opening } from "./opening.tsx";

export default function NewChatPage() {
  const [search, choose] = useAddress<"agent" | "collections">();
  const panel = useOpenArtifact();
  const navigate = useNavigate();
  const agents = useHostedAgents().data?.agents.map(({ name }) => name) ?? [];
  const agent = textIn(search.agent) ?? (agents.includes(ASSISTANT) ? undefined : agents[0]) ?? ASSISTANT;
  const choice = agents.length > 1 && (
    <Select
      label="Agent"
      hideLabel
      options={agents}
      value={agent}
      onChange={({ target }) => choose({ agent: target.value })}
    />
  );
  return (
    <BesideArtifact panel={panel}>
      <PageHeader title="New chat" parent={CHATS} actions={choice} />
      <Opening
        agent={agent}
        artifact={panel.id}
        collections={textIn(search.collections)?.split(",")}
        onStarted={(id) => navigate({ to: `/chats/${id}`, search: { artifact: panel.id }, replace: true })}
      >
        {panel.id
          ? "Ask about the open artifact, or say what to change in it."
          : "It can search your workspace, read what you attach, and write documents and pages. Type / for a skill."}
      </Opening>
    </BesideArtifact>
  );
}
