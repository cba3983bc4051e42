import { z } from "zod";
import { BusError, canonicalName, HOUR, SECOND, Text, unknownName } from "#kernel";
import { ADMINS, type Change, memberTopic, operation, type Services, serverState } from "#runtime";
import { channelsOf } from "./channels.ts";
import { callSlack } from "./client.ts";
import { type Connection, requireConnection } from "./connection.ts";
import { Timestamp } from "./messages.ts";

export const MAX_POST_CHARS = 12_000;
const SENDS_PER_HOUR = 30;

export const asMrkdwn = async (markdown: string) => (await import("./mrkdwn.ts")).toMrkdwn(markdown);

/** No names are linked, and no link is previewed: a preview would have Slack call an address that a model wrote. */
export const post = (
  services: Services,
  connection: Connection,
  message: { channel: string; text: string; thread_ts?: string },
) =>
  callSlack(services, connection, (slack) =>
    slack.chat.postMessage({ ...message, parse: "none", link_names: false, unfurl_links: false, unfurl_media: false }),
  );

/** The times of the last hour's sends, by all members together. */
const sends = serverState<number[]>("slack_sends");

async function reserve({ db, now }: Change): Promise<number> {
  const recent = ((await sends.get(db)) ?? []).filter((at) => at > now - HOUR);
  if (recent.length >= SENDS_PER_HOUR) {
    const retryAfterSeconds = Math.ceil((Math.min(...recent) + HOUR - now) / SECOND);
    const detail = `This workspace may send ${SENDS_PER_HOUR} Slack messages an hour. Try again in ${retryAfterSeconds} s.`;
    throw new BusError("rate_limited", detail, { retryAfterSeconds });
  }
  await sends.set(db, [...recent, now]);
  return now;
}

async function release({ db }: Change, at: number) {
  const recent = (await sends.get(db)) ?? [];
  if (recent.includes(at)) await sends.set(db, recent.toSpliced(recent.indexOf(at), 1));
}

/** Only where someone has invited the bot, and so never to one person. */
async function requireChannel(services: Services, connection: Connection, ref: string) {
  const channels = await channelsOf(services, connection);
  const found = channels.find(({ id, name }) => id === ref || name === canonicalName(ref));
  if (found) return found.id;
  const names = channels.flatMap(({ name, is_private }) => (is_private ? [] : [name]));
  throw unknownName("channel of the bot's", ref, names, "Someone in Slack can invite the bot to another.");
}

export const sendSlackMessage = operation({
  name: "send_slack_message",
  summary: `Post Markdown in a Slack channel that the bot is in. It can ping nobody. The workspace may send ${SENDS_PER_HOUR} an hour.`,
  http: "POST /slack/messages",
  who: "member",
  effect: "external",
  toolset: "automation",
  argumentAliases: { channel_id: "channel", body: "text" },
  input: z.object({
    channel: z.string().trim().min(1).max(100).describe("Its name or id"),
    text: Text.max(MAX_POST_CHARS).describe(`Up to ${MAX_POST_CHARS} characters`),
    thread_ts: Timestamp.optional().describe("Reply in the thread of the message with this ts"),
  }),
  output: z.object({ channel: z.string(), ts: z.string() }),
  async run(session, { channel: ref, text, thread_ts }) {
    const { services, actor } = session;
    const connection = await requireConnection(session);
    const reservedAt = await services.write(actor, reserve);
    try {
      const channel = await requireChannel(services, connection, ref);
      const { ts = "" } = await post(services, connection, { channel, text: await asMrkdwn(text), thread_ts });
      const event = { subject: channel, audience: [memberTopic(actor.name), ADMINS] };
      await services.write(actor, async ({ emit }) => emit("slack.sent", event));
      return { channel, ts };
    } catch (error) {
      // One whose answer was lost may have been posted, and counts.
      if (error instanceof BusError && error.code !== "unavailable")
        await services.write(actor, (change) => release(change, reservedAt));
      throw error;
    }
  },
});
