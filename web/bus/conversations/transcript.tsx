import { Fragment, type ReactNode } from "react";
import { write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { all } from "../../features.ts";
import { Each } from "../../ui/part.tsx";
import { Loaded } from "../../ui/states.tsx";
import { dayOf } from "../../ui/time.tsx";
import { useMemberNames } from "../members/roster.ts";
import { type Message, type useLog, useTasksFrom } from "./log.ts";
import { MessageView } from "./message-view.tsx";
import { Scrollback } from "./scrollback.tsx";

/** Messages this close together, from one sender, share a heading. */
const RUN_MS = 5 * 60_000;

interface TranscriptProps<Row extends Message> {
  log: ReturnType<typeof useLog<Row>>;
  /** Shown above the first message ever. */
  opening: ReactNode;
  /** A line above one message: where the news begins, or what a search found. */
  marker?: { seq: number | undefined; label: string };
  /** How to send one of the answers that a message offers, while it can be answered. */
  answerTo(message: Message): ((text: string) => Promise<unknown>) | false;
  /** Another text to show for a message, and what goes under it. */
  adorn?(message: Row): { text: string; below: ReactNode };
}

const Divider = ({ isMarker, children }: { isMarker?: boolean; children: string }) => (
  <div
    data-marker={isMarker}
    className={`flex items-center gap-3 pt-4 text-xs font-medium before:flex-1 before:border-t after:flex-1 after:border-t ${isMarker ? "text-bad before:border-bad/40 after:border-bad/40" : "text-muted before:border-line after:border-line"}`}
  >
    {children}
  </div>
);

export function Transcript<Row extends Message>({
  log: { query, loadOlder },
  opening,
  marker,
  answerTo,
  adorn,
}: TranscriptProps<Row>) {
  const me = useMe().name;
  const members = useMemberNames();
  const { messages = [], older } = query.data ?? {};
  const tasks = useTasksFrom(messages);

  function answering(message: Message) {
    const send = answerTo(message);
    const mine = tasks.find((task) => task.message_id === message.message_id && task.assignee === me);
    if (!send || !mine) return send;
    // Otherwise the question would go on waiting in Needs you, and whoever asked it would not be woken.
    return (result: string) =>
      send(result).then(() => write("POST /tasks/:id", { id: mine.id, status: "done", result }));
  }

  if (!query.data) {
    return (
      <div className="mx-auto flex w-full max-w-4xl flex-1 flex-col justify-end p-6">
        <Loaded query={query}>{() => null}</Loaded>
      </div>
    );
  }

  const last = messages.at(-1);
  return (
    <Scrollback loadOlder={older ? loadOlder : undefined} returnToEndFor={last?.from === me ? last.seq : undefined}>
      {!older && opening}
      {messages.map((message, index) => {
        const before = messages[index - 1];
        const day = dayOf(message.created_at);
        const isNewDay = before ? dayOf(before.created_at) !== day : !older;
        const isMarked = message.seq === marker?.seq;
        const { text = message.text, below } = adorn?.(message) ?? {};
        const continues =
          before?.from === message.from &&
          before.about === undefined &&
          Date.parse(message.created_at) - Date.parse(before.created_at) < RUN_MS;
        return (
          <Fragment key={message.seq}>
            {isNewDay && <Divider>{day}</Divider>}
            {isMarked && <Divider isMarker>{marker.label}</Divider>}
            <MessageView
              message={{ ...message, text }}
              continues={continues && !isNewDay && !isMarked}
              members={members}
              tasks={tasks.filter((task) => task.message_id === message.message_id)}
              onAnswer={answering(message)}
            >
              {below}
            </MessageView>
          </Fragment>
        );
      })}
      {last && <Each of={all("afterMessages")} props={{ threadId: last.thread_id }} />}
    </Scrollback>
  );
}
