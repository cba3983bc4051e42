import type { Output } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { Avatar, MemberName } from "../../ui/avatar.tsx";
import { ExternalLink } from "../../ui/external-link.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { Release } from "../claims/release.tsx";
import { useMemberNames } from "../members/roster.ts";
import { ResultList } from "../results/result-list.tsx";
import { AssigneeSelect, StatusSelect } from "./controls.tsx";
import type { Task } from "./status.tsx";
import { TaskFacts } from "./task-facts.tsx";

export default function TaskPage({ id }: { id: string }) {
  const query = useRead("GET /tasks/:id", { id }, { changedBy: ["task"] });
  return (
    <Page title={query.data?.task.code ?? "Task"} parent={{ label: "Tasks", to: "/tasks" }}>
      <Loaded query={query}>{(data) => <Details {...data} />}</Loaded>
    </Page>
  );
}

type State = Pick<Task, "status" | "assignee">;

function changeFrom(before: State | undefined, { status, assignee }: State): string {
  if (!before) return assignee ? `opened it for ${assignee}` : "opened it for anyone to claim";
  if (before.assignee !== assignee) return assignee ? `assigned it to ${assignee}` : "released it";
  return before.status === status ? "reported on it" : `marked it ${status}`;
}

function Details({ task, history }: Output<"GET /tasks/:id">) {
  const members = useMemberNames();
  return (
    <>
      <div className="space-y-4">
        <div>
          <h2 className="text-xl font-semibold tracking-tight">{task.title}</h2>
          <TaskFacts task={task} />
        </div>
        <div className="flex flex-wrap items-center gap-2">
          <AssigneeSelect task={task} />
          <StatusSelect task={task} />
          <Release task={task} />
        </div>
      </div>
      {task.text && (
        <Section title={`What ${task.creator} asked`}>
          <div className="card p-4">
            <Markdown members={members}>{task.text}</Markdown>
          </div>
        </Section>
      )}
      {(task.result || task.link) && (
        <Section title="Result">
          <div className="card space-y-2 p-4">
            {task.result && <Markdown>{task.result}</Markdown>}
            {task.link && <ExternalLink href={task.link} />}
          </div>
        </Section>
      )}
      <ResultList of={{ task_id: task.id }} />
      <Section title="History">
        <List>
          {history.map(({ actor, status, assignee, at }, index) => (
            <Row
              // biome-ignore lint/suspicious/noArrayIndexKey: the steps have no id, and keep their order
              key={index}
              lead={<Avatar name={actor} size="small" />}
              title={
                <span className="font-normal">
                  <MemberName name={actor} /> {changeFrom(history[index - 1], { status, assignee })}
                </span>
              }
            >
              <Time at={at} />
            </Row>
          ))}
        </List>
      </Section>
    </>
  );
}
