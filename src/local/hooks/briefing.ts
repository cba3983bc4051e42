import type { OutputOf } from "#app";
import { messageOf } from "../../kernel/errors.ts";
import { callBus } from "../bus.ts";
import type { Connection } from "../connections.ts";

/** The client waits for a hook, so a bus that hangs may cost it no more than this. */
export const HOOK_PATIENCE = { timeoutMs: 1500 };

/** Counts, codes and names only. Others' words reach the model through the tools, where they are marked. */
function whatIsOpen(briefing: OutputOf<"get_briefing">): string {
  const listed = (label: string, items: string[]) => (items.length > 0 ? [`${label}: ${items.join(", ")}.`] : []);
  const { unseen_mail, requests_to_you, requests_from_you, tasks, changes_requested, rooms } = briefing;
  return [
    ...(unseen_mail > 0 ? [`Unseen messages: ${unseen_mail}.`] : []),
    ...listed(
      "Requests that wait for your reply",
      requests_to_you.map((each) => `${each.message_id} from ${each.from}`),
    ),
    ...listed(
      "Your tasks",
      tasks.map(({ code, status }) => `${code} (${status})`),
    ),
    ...listed(
      "Your results that need changes",
      changes_requested.map(({ id }) => id),
    ),
    ...listed(
      "Your unanswered requests",
      requests_from_you.map((each) => `${each.message_id} to ${each.to}`),
    ),
    ...listed(
      "Rooms with unread posts",
      rooms.filter(({ unread }) => unread > 0).map(({ name }) => name),
    ),
    ...(briefing.paused ? [briefing.next] : []),
  ].join("\n");
}

/** `text` is for the model, and `warning` for its user. */
export async function briefingFor(connection: Connection): Promise<{ text: string; warning?: string }> {
  const who = `[agent-bus] On agent-bus you are ${connection.agent}.`;
  try {
    const open = whatIsOpen(await callBus(connection, "GET /briefing", {}, HOOK_PATIENCE));
    return {
      text: open ? `${who}\n${open}\nCall get_briefing for the details.` : `${who} Nothing is open for you there.`,
    };
  } catch (error) {
    return {
      text: `${who} ${messageOf(error)} Carry on without it, and call get_briefing when you next need it.`,
      warning: `agent-bus: ${messageOf(error)} If its tools are missing once it is back, restart this client.`,
    };
  }
}
