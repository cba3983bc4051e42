import { MessageSquare } from "lucide-react";
import { useRead } from "../../api/operations.ts";
import { excerptOf } from "../../ui/excerpt.ts";
import { CoverLink } from "../../ui/list.tsx";
import { useActivity } from "../activity/events.tsx";
import { splitAnswers } from "../conversations/answers.ts";
import { StatusIcon, useTaskInHand } from "../tasks/status.tsx";
import { MemberAvatar, PresenceLine } from "./presence.tsx";
import type { Member } from "./roster.ts";

export const AgentCards = ({ agents }: { agents: Member[] }) => (
  <ul className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
    {agents.map((agent) => (
      <AgentCard key={agent.name} agent={agent} />
    ))}
  </ul>
);

function useLatestPost(name: string) {
  const post = useActivity().data?.find(({ type, actor }) => type === "room.posted" && actor === name);
  const options = { enabled: post !== undefined, changedBy: [], keepPrevious: true };
  return useRead("GET /messages/:message_id", { message_id: post?.subject ?? "" }, options).data;
}

function AgentCard({ agent: { name, description, status_text } }: { agent: Member }) {
  const task = useTaskInHand(name);
  const post = useLatestPost(name);
  return (
    <li className="card relative min-w-0 space-y-2.5 p-4 text-[13px] hover:border-edge">
      <div className="flex items-center gap-3">
        <MemberAvatar name={name} />
        <div className="min-w-0">
          <h2 className="truncate text-sm font-semibold">
            <CoverLink to={`/agents/${name}`}>{name}</CoverLink>
          </h2>
          <p className="text-xs text-muted">
            <PresenceLine name={name} />
          </p>
        </div>
      </div>
      {(status_text || description) && (
        <p className={`line-clamp-2 ${status_text ? "" : "text-muted"}`}>{status_text ?? description}</p>
      )}
      {task && (
        <p className="flex items-center gap-2">
          <StatusIcon status={task.status} />
          <span className="truncate">
            <span className="text-muted">{task.code}</span> {task.title}
          </span>
        </p>
      )}
      {post && (
        <p className="flex items-center gap-2 text-muted">
          <MessageSquare />
          <span className="truncate">{excerptOf(splitAnswers(post.text).text)}</span>
        </p>
      )}
    </li>
  );
}
