import { Link } from "@tanstack/react-router";
import { useRead, write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { StatusIcon } from "../bus/tasks/status.tsx";
import { ItemFormPage } from "../items/parts.ts";
import { MemberName } from "../ui/avatar.tsx";
import { ExternalLink } from "../ui/external-link.tsx";
import { Markdown } from "../ui/markdown.tsx";
import type { Todo } from "./arranging.ts";
import { TodoFields, todoIn } from "./fields.tsx";
import { todo } from "./index.ts";

export default function TodoPage({ id }: { id: string }) {
  const read = useRead("GET /todos/:id", { id }, { changedBy: ["todo", "task", "collection"] });
  return (
    <ItemFormPage
      kind={todo}
      read={read}
      save={(values, version) => write("PATCH /todos/:id", { id, version, ...todoIn(values) })}
    >
      {(from) => (
        <>
          <TodoFields todo={from} />
          {read.data && <ItsTask todo={read.data} />}
        </>
      )}
    </ItemFormPage>
  );
}

function ItsTask({ todo: { task, assignee } }: { todo: Todo }) {
  const me = useMe();
  if (!task || !assignee) return null;
  const mayOpen = me.is_admin || [assignee, task.creator].includes(me.name);
  return (
    <section aria-label="Its task" className="space-y-2 rounded-lg bg-wash p-3">
      <p className="flex items-center gap-2">
        <StatusIcon status={task.status} />
        <span>
          {mayOpen ? (
            <Link to={`/tasks/${task.code}`} className="link">
              {task.code}
            </Link>
          ) : (
            task.code
          )}{" "}
          is {task.status}, with <MemberName name={assignee} />
        </span>
      </p>
      {task.result && <Markdown>{task.result}</Markdown>}
      {task.link && <ExternalLink href={task.link}>{task.link}</ExternalLink>}
    </section>
  );
}
