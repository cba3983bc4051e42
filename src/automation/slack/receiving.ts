// Slack wants its answer within 3 s. So a request is checked and stored, and a job does the rest.
import { createHmac } from "node:crypto";
import { z } from "zod";
import { DAY, MINUTE, OUTSIDE_CAUSE, SECOND, SERVER, secretsMatch, unauthorized } from "#kernel";
import { prunes, type Services, validate } from "#runtime";
import { findBinding } from "./binding.ts";
import { type Connection, findConnection } from "./connection.ts";
import { hearing } from "./hearing.ts";
import { usersIn, Written } from "./messages.ts";

const REPLAY_WINDOW_MS = 5 * MINUTE;

declare module "#storage" {
  interface Tables {
    /** The events that were taken, for as long as Slack may send them again. */
    slack_events: { id: string; created_at: number };
  }
}

export const pruneEvents = prunes("slack_events", ["id"], (row, { now }) => row("created_at", "<", now - 2 * DAY));

interface Signed {
  timestamp: string | undefined;
  signature: string | undefined;
  /** As it arrived. */
  body: Uint8Array;
}

export function isFromSlack(secret: string, { timestamp = "", signature = "", body }: Signed, now: number): boolean {
  const expected = `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:`).update(body).digest("hex")}`;
  return Math.abs(now - Number(timestamp) * SECOND) <= REPLAY_WINDOW_MS && secretsMatch(signature, expected);
}

const Envelope = z.object({
  type: z.string(),
  challenge: z.string().optional(),
  event_id: z
    .string()
    .regex(/^[!-~]{1,100}$/)
    .optional(),
  event: z.unknown().optional(),
});

/** `parse` is not called for a stranger. Gives the answer's body. */
export async function receiveEvent(services: Services, request: Signed, parse: () => Promise<unknown>) {
  const connection = await findConnection(services);
  if (!connection || !isFromSlack(connection.signing_secret, request, services.clock()))
    throw unauthorized("This needs the signature of the connected Slack app, from within the last five minutes.");

  const { type, challenge, event_id, event } = validate(Envelope, await parse(), []);
  if (type === "url_verification") return { challenge };
  const { data: message } = Written.safeParse(event);
  if (type === "event_callback" && event_id && message) await take(services, connection, event_id, message);
  return { ok: true };
}

async function take(services: Services, { bot_user_id }: Connection, id: string, message: Written) {
  const { binding } = (await findBinding(services.db, message.channel)) ?? {};
  if (!binding || message.user === bot_user_id) return;
  if (message.type === "message") {
    // A mention also comes as an event of its own, which is the one that is answered.
    const isWanted = binding.capture_messages || !usersIn(message.text).includes(bot_user_id);
    if (binding.mode !== "ambient" || !isWanted) return;
  }
  await services.write({ ...SERVER, cause: OUTSIDE_CAUSE }, async (change) => {
    const isNew = await change.db
      .insertInto("slack_events")
      .values({ id, created_at: change.now })
      .onConflict((row) => row.column("id").doNothing())
      .returning("id")
      .executeTakeFirst();
    // Lanes apart, so that a mention never waits for the gate's view of other messages.
    if (isNew) change.schedule(hearing, message, { lane: `slack ${message.type} ${message.channel}` });
  });
}
