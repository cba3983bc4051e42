// Slack's messages, as text for a model and for the inbox.
import { z } from "zod";
import { HOUR, preview, wellFormed } from "#kernel";
import type { Services } from "#runtime";
import { asFailure, callSlack, SlackFailure } from "./client.ts";
import type { Connection } from "./connection.ts";

export const Timestamp = z
  .string()
  .regex(/^\d{1,12}\.\d{1,9}$/, "must be a Slack timestamp, such as 1712345678.000100");

const SlackId = z.string().regex(/^\w{1,40}$/);

/** What a person has just written. Bots' messages, edits, deletions and notices of joining do not fit. */
export const Written = z.object({
  type: z.enum(["app_mention", "message"]),
  subtype: z.enum(["thread_broadcast", "file_share", "me_message"]).optional(),
  bot_id: z.null().optional(),
  edited: z.null().optional(),
  channel: SlackId,
  channel_type: z.string().optional(),
  user: SlackId,
  text: z.string().transform(wellFormed),
  ts: Timestamp,
  thread_ts: Timestamp.optional(),
});
export type Written = z.output<typeof Written>;

const TAG = /<([^<>|]*)(?:\|([^<>]*))?>/g;

export const usersIn = (text: string) =>
  [...text.matchAll(TAG)].flatMap(([, target = ""]) => (target.startsWith("@") ? [target.slice(1)] : []));

export const withoutMention = (text: string, user: string) =>
  text
    .replace(TAG, (tag, target) => (target === `@${user}` ? "" : tag))
    .replace(/^[\s,:]+/, "")
    .trimEnd();

export function decode(text: string, names: ReadonlyMap<string, string> = new Map()): string {
  return text
    .replace(TAG, (_, target: string, label?: string) => {
      const id = target.slice(1);
      if (target.startsWith("@")) return `@${names.get(id) ?? label ?? id}`;
      if (target.startsWith("#")) return `#${label || id}`;
      if (target.startsWith("!")) return label ?? `@${id}`;
      return !label || target.endsWith(label) ? (label ?? target) : `${label} (${target})`;
    })
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}

const MAX_NAMES_AT_ONCE = 30;

/** Each server's names, until they are all dropped after an hour. */
const remembered = new WeakMap<Services, { since: number; names: Map<string, string> }>();

/** Display names by id. One that Slack does not give is left out, and the id then stands for it. */
export async function namesOf(services: Services, connection: Connection, ids: readonly string[]) {
  const earlier = remembered.get(services);
  const now = services.clock();
  const memory = earlier && now - earlier.since < HOUR ? earlier : { since: now, names: new Map<string, string>() };
  remembered.set(services, memory);

  for (const id of [...new Set(ids)].filter((each) => !memory.names.has(each)).slice(0, MAX_NAMES_AT_ONCE)) {
    const answer = await callSlack(services, connection, (slack) => slack.users.info({ user: id })).catch(asFailure);
    if (answer instanceof SlackFailure && answer.code !== "invalid") break;
    const user = answer instanceof SlackFailure ? undefined : answer.user;
    memory.names.set(id, preview(wellFormed(user?.profile?.display_name || user?.real_name || user?.name || id), 80));
  }
  return memory.names;
}
