import { z } from "zod";
import { operation, type Services } from "#runtime";
import { callSlack } from "./client.ts";
import { type Connection, requireConnection } from "./connection.ts";

const MAX_PAGES = 10;

/** Those that the bot has been invited to. */
export const channelsOf = (services: Services, connection: Connection) =>
  callSlack(services, connection, async (slack) => {
    const found = [];
    let cursor: string | undefined;
    for (let page = 0; page < MAX_PAGES && cursor !== ""; page++) {
      const types = "public_channel,private_channel";
      const answer = await slack.users.conversations({ types, exclude_archived: true, limit: 200, cursor });
      found.push(...(answer.channels ?? []));
      cursor = answer.response_metadata?.next_cursor ?? "";
    }
    return found
      .map(({ id = "", name = id, is_private = false }) => ({ id, name, is_private }))
      .sort((one, other) => one.name.localeCompare(other.name));
  });

export const listSlackChannels = operation({
  name: "list_slack_channels",
  summary: "List the Slack channels that the bot has been invited to.",
  http: "GET /slack/channels",
  who: "admin",
  effect: "read",
  toolset: "automation",
  unlisted: true,
  input: z.object({}),
  output: z.object({
    channels: z.array(z.object({ id: z.string(), name: z.string(), is_private: z.boolean() })),
    untrusted: z.literal(true),
  }),
  run: async (session) => ({
    channels: await channelsOf(session.services, await requireConnection(session)),
    untrusted: true as const,
  }),
});
