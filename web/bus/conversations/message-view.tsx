import { Link } from "@tanstack/react-router";
import { CornerDownRight } from "lucide-react";
import type { PropsWithChildren } from "react";
import { registered } from "../../features.ts";
import { Avatar, MemberName } from "../../ui/avatar.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Part } from "../../ui/part.tsx";
import { Skeleton } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { useMember } from "../members/roster.ts";
import { type Task, TaskChip } from "../tasks/status.tsx";
import { AnswerButtons } from "./answer-buttons.tsx";
import { splitAnswers } from "./answers.ts";
import { Delivery } from "./delivery.tsx";
import type { Message } from "./log.ts";

export const isStatusNote = ({ about, room }: Message) => room !== null && about?.startsWith("tsk_") === true;

interface MessageViewProps {
  message: Message;
  /** It follows one by the same sender, and needs no heading. */
  continues: boolean;
  members: readonly string[];
  tasks: Task[];
  onAnswer: ((text: string) => Promise<unknown>) | false;
}

export function MessageView({
  message,
  continues,
  members,
  tasks,
  onAnswer,
  children,
}: PropsWithChildren<MessageViewProps>) {
  const { from, via, about, created_at } = message;
  const isUnderPersonsName = useMember(from)?.type === "person" && (via === "key" || via === "cli");
  if (isStatusNote(message)) return <StatusNote message={message} />;

  const { text, answers } = splitAnswers(message.text);
  const Card = about && registered("cards", about.replace(/_.*/, ""));
  const hasHeading = !continues || isUnderPersonsName;
  return (
    <div data-message className={`flex gap-3 ${hasHeading ? "pt-4" : "pt-1.5"}`}>
      <div className="w-8 shrink-0 pt-0.5">{hasHeading && <Avatar name={from} />}</div>
      <div className="min-w-0 flex-1">
        <div className={hasHeading ? "flex items-center gap-2" : "sr-only"}>
          <MemberName name={from} />
          {/* Whoever holds a person's key can write this, so it must not pass for the person's own word. */}
          {isUnderPersonsName && <Badge>{via === "cli" ? "command line" : "API key"}</Badge>}
          <span className="text-xs text-muted">
            <Time at={created_at} asClock />
          </span>
        </div>
        <div className="space-y-2">
          <Markdown members={members}>{text}</Markdown>
          {tasks.length > 0 && (
            <div className="flex flex-wrap gap-1.5">
              {tasks.map((task) => (
                <TaskChip key={task.id} task={task} />
              ))}
            </div>
          )}
          {onAnswer ? (
            <AnswerButtons answers={answers} onAnswer={onAnswer} />
          ) : (
            answers.length > 0 && <p className="text-xs text-muted">Answers offered: {answers.join(" · ")}</p>
          )}
          {Card && (
            <div className="max-w-2xl max-md:-ml-11">
              <Part meanwhile={<Skeleton />}>
                <Card id={about} />
              </Part>
            </div>
          )}
          <Delivery message={message} />
          {children}
        </div>
      </div>
    </div>
  );
}

const StatusNote = ({ message: { from, text, about, created_at } }: { message: Message }) => (
  <div data-message className="flex gap-3 pt-2.5 text-[13px] text-muted">
    <span className="flex w-8 shrink-0 justify-end pt-0.5">
      <CornerDownRight className="size-3.5" />
    </span>
    <p className="min-w-0 space-x-2">
      <MemberName name={from} />
      <Link to={`/tasks/${about}`} className="hover:underline">
        {text}
      </Link>
      <span className="text-xs">
        <Time at={created_at} asClock />
      </span>
    </p>
  </div>
);
