import { Link } from "@tanstack/react-router";
import { ArrowRight, CalendarDays, Check, Coffee, Play } from "lucide-react";
import { useEffect, useState } from "react";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { isTyping } from "../ui/keys.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Keys } from "../ui/navigation.tsx";
import { Empty } from "../ui/states.tsx";
import { focusQueue, type Move } from "./arranging.ts";
import { addDays } from "./days.ts";
import { useDesk } from "./desk.ts";
import { TodoFacts } from "./facts.tsx";

/** 1 does the first, and so on, wherever the focus is outside a field. */
function NumberKeys({ actions }: { actions: (() => void)[] }) {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { key, repeat, altKey, ctrlKey, metaKey } = event;
      if (!(repeat || altKey || ctrlKey || metaKey || isTyping(event))) actions[Number(key) - 1]?.();
    }
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, [actions]);
  return null;
}

export function FocusView() {
  const { todos, today, move } = useDesk();
  const [passed, setPassed] = useState<string[]>([]);
  const all = focusQueue(todos, today);
  const queue = all.filter(({ todo }) => !passed.includes(todo.id));
  if (!queue[0]) {
    const again = all.length > 0 && <Button onPress={() => setPassed([])}>Go through them again</Button>;
    return (
      <Empty icon={Coffee} title={again ? "That was the last one" : "Everything is done"} action={again}>
        What is overdue, due today or blocked comes first here.
      </Empty>
    );
  }
  const { todo, reason } = queue[0];

  async function decide(outcome?: Move) {
    // One that is done leaves by itself, and comes back if that is undone.
    if (outcome?.status !== "done") setPassed([...passed, todo.id]);
    if (outcome && !(await move(todo.id, outcome))) setPassed((ids) => ids.filter((id) => id !== todo.id));
  }
  const choices: { label: string; icon: typeof Check; outcome?: Move }[] = [
    { label: "Done", icon: Check, outcome: { status: "done" } },
    { label: "Start", icon: Play, outcome: { status: "doing" } },
    { label: "Tomorrow", icon: CalendarDays, outcome: { due_date: addDays(today, 1) } },
    { label: "Skip", icon: ArrowRight },
  ];

  return (
    <section aria-label="In focus" className="card mx-auto w-full max-w-2xl md:mt-6">
      <div aria-live="polite" className="min-h-48 space-y-3 p-5 md:p-7">
        <div className="flex items-center justify-between text-xs text-muted">
          <Badge tone={reason === "Overdue" || reason === "Blocked" ? "bad" : "plain"}>{reason}</Badge>
          {queue.length} to go
        </div>
        <h2 className="text-xl font-semibold tracking-tight">
          <Link to={`/todos/${todo.id}`} className="hover:underline">
            {todo.title}
          </Link>
        </h2>
        <TodoFacts todo={todo} />
        {todo.notes && <Markdown>{todo.notes}</Markdown>}
        {todo.task?.result && (
          <blockquote className="border-l-2 pl-3 text-muted">
            <Markdown>{todo.task.result}</Markdown>
          </blockquote>
        )}
      </div>
      <NumberKeys
        actions={choices.map(
          ({ outcome }) =>
            () =>
              void decide(outcome),
        )}
      />
      <div className="grid grid-cols-2 gap-2 border-t p-3 md:grid-cols-4">
        {choices.map(({ label, icon, outcome }, index) => (
          <Button key={label} icon={icon} look={index === 0 ? "primary" : "plain"} onPress={() => void decide(outcome)}>
            {label}
            <span aria-hidden className="opacity-90 *:border-current/30 *:text-current max-md:hidden">
              <Keys>{index + 1}</Keys>
            </span>
          </Button>
        ))}
      </div>
    </section>
  );
}
