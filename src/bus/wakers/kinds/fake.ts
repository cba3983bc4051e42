import { z } from "zod";
import { truncate } from "#kernel";
import { defineWaker } from "../waker.ts";

/** A job that needs no outside service, for trying the bus out. */
export const fake = defineWaker({
  kind: "fake",
  agentType: "fake",
  hears: ["request"],
  offer: { label: "Scripted", note: "Answers each request by repeating its start. No model is involved." },
  options: z.object({
    prefix: z.string().trim().max(100).default("fake").meta({ title: "Start of each reply" }),
    reply_after_polls: z.int().min(1).max(1000).default(1).meta({ title: "Polls before it replies" }),
  }),
  retryDelaysMs: [0],
  isRepeatable: true,
  pollEveryMs: 200,
  wake: async ([{ id }]) => id,
  poll: async ({ wake, count }, { options }) =>
    count < options.reply_after_polls
      ? { state: "running" }
      : { state: "replied", text: `${options.prefix}: ${truncate(wake.message?.text ?? "", 200)}` },
});
