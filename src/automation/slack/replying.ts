import { fire, firingEnded } from "#automation/automations";
import { OUTSIDE_CAUSE, SECOND, truncate } from "#kernel";
import { ADMINS, type Change, type JobRun, job, on, RetryLater } from "#runtime";
import { type Heard, SLACK } from "./binding.ts";
import { asFailure, callSlack, SlackFailure } from "./client.ts";
import { type Connection, findConnection } from "./connection.ts";
import { decode } from "./messages.ts";
import { asMrkdwn, MAX_POST_CHARS, post } from "./posting.ts";
import { repliesOf } from "./transcript.ts";

/** The reason is for the binding's owner: it may name what the channel should not know of. */
const APOLOGY = "I could not answer that. An administrator can see why in agent-bus.";

interface Reply extends Pick<Heard, "channel" | "ts" | "thread_ts"> {
  automation_id: string;
  markdown: string;
}

export const replyWhenDone = on(firingEnded, (change, { automation, firing }) => {
  // A line of the log without a key is about a reply, not a message.
  if (automation.trigger_type !== SLACK || automation.action_type !== "run_agent" || firing.is_trial || !firing.key)
    return;
  const { channel, ts, thread_ts, is_mention }: Heard = JSON.parse(firing.payload);
  if (firing.status !== "ok" && !is_mention) return;
  const markdown = firing.status === "ok" ? truncate(firing.outcome, MAX_POST_CHARS) : APOLOGY;
  const reply = { automation_id: automation.id, channel, ts, thread_ts, markdown };
  change.schedule(replying, reply, { lane: `slack reply ${channel}` });
});

async function logFailure(change: Change, { automation_id, channel, ts }: Reply, outcome: string) {
  const about = "Posting an answer in Slack";
  await fire(change, automation_id, {
    about,
    payload: { channel, ts },
    cause: OUTSIDE_CAUSE,
    ending: { status: "error", outcome },
  });
}

/** Slack gives an emoji back as its `:name:`, so only the words are compared. */
const startOf = (mrkdwn = "") =>
  decode(mrkdwn)
    .replace(/:[\w+-]+:|.\uFE0F?\u20E3|\p{Extended_Pictographic}/gu, "")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .slice(0, 200);

/** Slack takes no idempotency key, so a retry looks for the answer first. It splits a long one, whose start is enough. */
async function isPosted({ services }: JobRun, connection: Connection, { channel, ts, thread_ts }: Reply, text: string) {
  const later = await callSlack(services, connection, (slack) =>
    repliesOf(slack, { channel, ts: thread_ts, oldest: ts }),
  );
  return later.some(
    (each) => each.user === connection.bot_user_id && each.ts !== thread_ts && startOf(each.text) === startOf(text),
  );
}

export const replying = job<Reply>({
  kind: "slack.reply",
  maxAttempts: 10,
  giveUp: logFailure,
  async run(run, reply) {
    const { services, actor, attempt } = run;
    const { channel, thread_ts, automation_id } = reply;
    const connection = await findConnection(services);
    if (!connection)
      return services.write(actor, (change) => logFailure(change, reply, "Slack was disconnected first."));

    const text = await asMrkdwn(reply.markdown);
    const found = attempt > 1 && (await isPosted(run, connection, reply, text).catch(asFailure));
    // A look that may work later is waited for. Where the thread can never be read, twice is better than not at all.
    const isDue = found === false || (found instanceof SlackFailure && found.code === "invalid");
    const outcome = isDue ? await post(services, connection, { channel, thread_ts, text }).catch(asFailure) : found;
    if (!(outcome instanceof SlackFailure)) {
      const event = { subject: automation_id, audience: [ADMINS], data: { channel } };
      return services.write(actor, async ({ emit }) => void emit("slack.replied", event));
    }
    if (outcome.code === "invalid")
      return services.write(actor, (change) => logFailure(change, reply, outcome.message));
    throw outcome.retryAfterSeconds ? new RetryLater(outcome.message, outcome.retryAfterSeconds * SECOND) : outcome;
  },
});
