import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import type { OutputOf } from "#app";
import { print } from "../output.ts";
import { withCaller } from "../with-app.ts";

type Message = Omit<OutputOf<"get_message">, "progress" | "unanswered"> & { new?: boolean; progress?: string[] };

/** The text is indented, so that it cannot pass for another message's heading. */
function show(message: Message) {
  const route = `${message.from} -> ${message.to ?? `#${message.room}`}`;
  const state = [message.kind, message.delivery, message.new && "new"].filter(Boolean).join(", ");
  const body = [message.text, ...(message.progress ?? []).map((line) => `progress: ${line}`)].join("\n");
  return `${message.created_at}  ${route}  (${state})  ${message.message_id}  ${message.thread_id}\n${body.replace(/^/gm, "    ")}`;
}

export function addMailCommands(program: Command): void {
  program
    .command("send <text...>")
    .description("send a direct message; the text - reads standard input")
    .requiredOption("--to <name>")
    .option("--from <name>", "the sender (default: the owner)")
    .option("--subject <text>")
    .option("--thread <id>", "continue this thread")
    .option("--note", "send a note, which needs no reply")
    .action(async (words: string[], { to, from, subject, thread, note }, command) => {
      const text = words.join(" ") === "-" ? await readAll(process.stdin) : words.join(" ");
      const message = { to, text, subject, thread_id: thread, kind: note ? "note" : "request" } as const;
      const sent = await withCaller(command, (call) => call("send_message", message), from);
      print(command, sent, () => `Sent ${sent.message_id} in thread ${sent.thread_id}.`);
    });

  program
    .command("inbox <name>")
    .description("look at a member's open mail, marking nothing as seen")
    .action(async (name, _options, command) => {
      const page = await withCaller(command, (call) => call("read_inbox", { peek: true, limit: 100 }), name);
      print(command, page, () => {
        const reminders = page.unacknowledged.map(
          (mail) => `seen ${mail.kind} from ${mail.from}  ${mail.message_id}\n    ${mail.preview}`,
        );
        const tasks = page.tasks.map((task) => `task ${task.code} (${task.status})\n    ${task.title}`);
        const total = `${page.unanswered} unanswered${page.more || page.open_not_shown > 0 ? "; there is more than is shown" : ""}.`;
        return [...page.messages.map(show), ...reminders, ...tasks, total].join("\n\n");
      });
    });

  program
    .command("thread <id>")
    .description("print a whole thread")
    .action(async (thread_id, _options, command) => {
      const whole = await withCaller(command, async (call) => {
        const messages: Message[] = [];
        for (let since = 0; ; ) {
          const page = await call("get_thread", { thread_id, since, limit: 100 });
          messages.push(...page.messages);
          if (!page.more) return { thread: page.thread, messages };
          since = page.cursor;
        }
      });
      print(command, whole, () => [whole.thread.subject ?? [], whole.messages.map(show)].flat().join("\n\n"));
    });
}
