import type { WebClient } from "@slack/web-api";
import { truncate, wellFormed } from "#kernel";
import type { Services } from "#runtime";
import { callSlack } from "./client.ts";
import type { Connection } from "./connection.ts";
import { decode, namesOf, usersIn, type Written } from "./messages.ts";

const THREAD_MESSAGES = 30;
const CHANNEL_MESSAGES = 15;
const MESSAGE_CHARS = 1500;
const MAX_PAGES = 10;

interface Said {
  ts?: string;
  user?: string;
  text?: string;
  bot_profile?: { name?: string };
}

/** Slack gives a thread oldest first, so its latest messages are on the last page. */
export async function repliesOf(
  slack: WebClient,
  thread: { channel: string; ts: string; oldest?: string; latest?: string },
) {
  const found = new Map<string | undefined, Said>();
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES && cursor !== ""; page++) {
    const answer = await slack.conversations.replies({ ...thread, limit: 200, cursor });
    // Each page repeats the thread's first message.
    for (const message of answer.messages ?? []) found.set(message.ts, message);
    cursor = answer.response_metadata?.next_cursor ?? "";
  }
  return [...found.values()];
}

async function earlierThan(slack: WebClient, { channel, ts, thread_ts }: Written): Promise<Said[]> {
  if (!thread_ts || thread_ts === ts) {
    const { messages = [] } = await slack.conversations.history({ channel, latest: ts, limit: CHANNEL_MESSAGES });
    return messages.toReversed();
  }
  const thread = await repliesOf(slack, { channel, ts: thread_ts, latest: ts });
  return thread.filter((_, index) => index === 0 || index >= thread.length - THREAD_MESSAGES);
}

/** Further lines are indented, so that nobody can write one in another's name. */
export const lineOf = (name: string, text: string) => `${name}: ${text.replace(/\r\n?|\n/g, "\n  ")}`;

/** What came before a message: its thread's first and latest messages, or else the channel's latest. */
export async function transcriptBefore(services: Services, connection: Connection, message: Written): Promise<string> {
  const earlier = await callSlack(services, connection, (slack) => earlierThan(slack, message));
  const said = earlier.flatMap(({ text, ...rest }) => (text ? [{ ...rest, text: wellFormed(text) }] : []));
  const ids = said.toReversed().flatMap(({ user, text }) => [...(user ? [user] : []), ...usersIn(text)]);
  const names = await namesOf(services, connection, ids);
  const nameOf = ({ user = "", bot_profile }: Said) =>
    user === connection.bot_user_id ? "(you)" : (names.get(user) ?? bot_profile?.name ?? (user || "an app"));
  return said.map((each) => lineOf(nameOf(each), truncate(decode(each.text, names), MESSAGE_CHARS))).join("\n");
}
