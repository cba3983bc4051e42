import { z } from "zod";
import { armed, defineTrigger, type Occasion } from "#automation/automations";
import { conflict, fence, forbidden, OUTSIDE_CAUSE } from "#kernel";
import type { Db } from "#storage";
import { ModelId } from "#workspace/models";
import { requireConnection } from "./connection.ts";
import { lineOf } from "./transcript.ts";

export const SLACK = "slack";

const Binding = z.strictObject({
  channel_id: z
    .string()
    .trim()
    .regex(/^[CG][A-Z0-9]{2,39}$/, "must be a channel's id, such as C0123456789"),
  /** Only for show. */
  channel_name: z.string().trim().max(80).optional(),
  mode: z.enum(["mention", "ambient"]).default("mention"),
  /** The rest is for ambient mode: when to speak unasked, who decides that, and whether messages go to the inbox. */
  participation_prompt: z.string().trim().max(4000).optional(),
  gate_model: ModelId.optional(),
  capture_messages: z.boolean().optional(),
});
export type Binding = z.output<typeof Binding>;

export const labelOf = ({ channel_id, channel_name }: Binding) => `#${channel_name || channel_id}`;

export async function findBinding(db: Db, channel: string) {
  const automation = await armed(db, SLACK).selectAll().where("trigger_key", "=", channel).executeTakeFirst();
  return automation && { automation, binding: JSON.parse(automation.trigger_config) as Binding };
}

/** A firing's payload. */
export interface Heard {
  channel: string;
  ts: string;
  /** Where an answer belongs. */
  thread_ts: string;
  user: string;
  user_name: string;
  text: string;
  is_mention: boolean;
}

export const quoteOf = ({ user_name, text }: Heard, transcript: string) =>
  [transcript && `Earlier messages:\n${fence(transcript)}`, `The new message:\n${fence(lineOf(user_name, text))}`]
    .filter(Boolean)
    .join("\n\n");

/** Everyone in the channel reads the answer, so the run reads nothing private. */
export function occasionOf(binding: Binding, heard: Heard, transcript = ""): Occasion {
  const why = heard.is_mention ? "Someone mentioned you" : "Nobody asked you, but you may be able to help";
  const task = `${why} in a Slack channel. Your answer is posted in the message's thread, where the whole channel can read it. Keep it short.`;
  return {
    about: `${heard.is_mention ? "A mention" : "A message"} by ${heard.user_name} in ${labelOf(binding)}`,
    payload: heard,
    cause: OUTSIDE_CAUSE,
    prompt: `${task}\n\n${quoteOf(heard, transcript)}`,
    run: { isShared: true },
  };
}

export const slackTrigger = defineTrigger({
  type: SLACK,
  config: Binding,
  isForAdmins: true,
  async arm(change, binding, before) {
    // The bot may be in channels that a member is not.
    if (!change.actor.isAdmin) throw forbidden("Only an administrator can bind a Slack channel, from the web app.");
    await requireConnection(change);
    const other = (await findBinding(change.db, binding.channel_id))?.automation;
    if (other && other.id !== before?.id)
      throw conflict(`The automation ${other.id} already answers in that channel. Change it, or switch it off.`);
    const summary = `On ${binding.mode === "ambient" ? "a message" : "a mention"} in ${labelOf(binding)} on Slack`;
    return { summary, key: binding.channel_id };
  },
  async sample({ actor }, { trigger_config }, given) {
    const binding: Binding = JSON.parse(trigger_config);
    const text = typeof given?.text === "string" ? given.text : "What can you help with?";
    const place = { channel: binding.channel_id, ts: "0.0", thread_ts: "0.0" };
    return occasionOf(binding, { ...place, user: "U0", user_name: actor.name, text, is_mention: true });
  },
});
