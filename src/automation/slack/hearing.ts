import { type AutomationRow, findFiringByKey, fire, ownerActor, skipped } from "#automation/automations";
import { SECOND, truncate } from "#kernel";
import { type JobRun, job, RetryLater } from "#runtime";
import { receiveMessage } from "#workspace/incoming";
import { hasSubstance, reasonForSilence } from "./ambient.ts";
import { type Binding, findBinding, type Heard, labelOf, occasionOf, quoteOf } from "./binding.ts";
import { asFailure, SlackFailure } from "./client.ts";
import { type Connection, findConnection } from "./connection.ts";
import { decode, namesOf, usersIn, type Written, withoutMention } from "./messages.ts";
import { transcriptBefore } from "./transcript.ts";

const MAX_TEXT_CHARS = 12_000;
/** Past either, an answer without the earlier messages is better than a late one. */
const CONTEXT = { tries: 3, waitSeconds: 30 };

/** Takes one stored message as far as a firing of its channel's binding. */
export const hearing = job<Written>({
  kind: "slack.hear",
  maxAttempts: 5,
  async run(run, message) {
    const { services, actor } = run;
    const { channel, ts, thread_ts = ts, user } = message;
    const [connection, bound] = [await findConnection(services), await findBinding(services.db, channel)];
    const owner = bound && (await ownerActor(services.db, bound.automation.owner, actor.cause));
    if (!connection || !bound || !owner) return;
    const { automation, binding } = bound;

    const is_mention = message.type === "app_mention";
    const mentioned = usersIn(message.text);
    const isCaptured = !is_mention && binding.capture_messages && message.text.trim() !== "";
    const isCandidate = is_mention || (!mentioned.includes(connection.bot_user_id) && hasSubstance(message.text));
    if (!isCaptured && !isCandidate) return;

    const names = await namesOf(services, connection, [user, ...mentioned]);
    const user_name = names.get(user) ?? user;
    const key = `${channel}:${ts}`;
    const captured = isCaptured
      ? await services.write({ ...owner, via: "server" }, (change) =>
          receiveMessage(change, {
            ...describe(connection, binding, message),
            ...{ external_id: key, from: user_name, text: decode(message.text, names) },
          }),
        )
      : undefined;
    if (!isCandidate || (await findFiringByKey(services.db, automation.id, key))) return;

    const text = truncate(decode(withoutMention(message.text, connection.bot_user_id), names), MAX_TEXT_CHARS);
    const heard: Heard = { channel, ts, thread_ts, user, user_name, text, is_mention };
    const transcript = await contextFor(run, connection, automation, message);
    const silence = !is_mention && (await reasonForSilence(run, binding, owner.name, quoteOf(heard, transcript)));
    const occasion = silence
      ? { ...occasionOf(binding, heard), ending: skipped(silence) }
      : occasionOf(binding, heard, transcript);
    await services.write(actor, (change) => fire(change, automation.id, { ...occasion, key, item: captured?.item.id }));
  },
});

/** A private channel's messages stay with the binding's owner. */
function describe({ team_url }: Connection, binding: Binding, { channel, channel_type, ts, thread_ts }: Written) {
  return {
    source: "slack",
    to: labelOf(binding),
    url: URL.parse(`archives/${channel}/p${ts.replace(".", "")}`, team_url)?.href,
    received_at: Math.floor(Number(ts) * SECOND),
    metadata: { channel, ts, thread_ts },
    visibility: channel_type === "channel" ? "workspace" : "private",
  } as const;
}

async function contextFor(
  { services, attempt }: JobRun,
  connection: Connection,
  automation: AutomationRow,
  message: Written,
) {
  if (message.type === "app_mention" && automation.action_type !== "run_agent") return "";
  const outcome = await transcriptBefore(services, connection, message).catch(asFailure);
  if (!(outcome instanceof SlackFailure)) return outcome;
  const { code, retryAfterSeconds = attempt } = outcome;
  if (code !== "invalid" && attempt < CONTEXT.tries && retryAfterSeconds <= CONTEXT.waitSeconds)
    throw new RetryLater(outcome.message, retryAfterSeconds * SECOND);
  services.log.warn({ automation: automation.id, reason: outcome.message }, "cannot read earlier Slack messages");
  return "";
}
