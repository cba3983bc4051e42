import { z } from "zod";
import { requireMessage } from "#bus/conversations";
import { Id, invalid, isoTime, Limit, PageBudget, preview } from "#kernel";
import { ADMINS, memberTopic, operation } from "#runtime";
import { common, extrasOf, RATINGS } from "./schema.ts";
import { requireOwnChat } from "./store.ts";

declare module "#storage" {
  interface Tables {
    answer_ratings: { message_id: string; member: string; rating: (typeof RATINGS)[number]; seq: number };
  }
}

export const rateAnswer = operation({
  ...common,
  name: "rate_answer",
  summary: "Give an answer in a chat a thumb up or down, or take yours back. A person has one for each answer.",
  http: "PUT /messages/:message_id/rating",
  who: "person",
  effect: "write",
  input: z.object({ message_id: Id, rating: z.enum([...RATINGS, "none"]) }),
  output: z.object({ message_id: z.string(), rating: z.enum([...RATINGS, "none"]) }),
  async run(change, { message_id, rating }) {
    const { db, actor, emit } = change;
    const { message } = await requireMessage(change, message_id);
    const chat = await requireOwnChat(change, message.thread_id);
    if (message.sender !== chat.agent || message.error !== null) throw invalid("Only an agent's answer can be rated.");

    const seq = emit("chat.rated", { subject: message_id, audience: [memberTopic(actor.name), ADMINS] });
    const own = { message_id, member: actor.name };
    await db
      .deleteFrom("answer_ratings")
      .where((row) => row.and(own))
      .execute();
    if (rating !== "none")
      await db
        .insertInto("answer_ratings")
        .values({ ...own, rating, seq })
        .execute();
    return { message_id, rating };
  },
});

const Rated = z.object({
  seq: z.int(),
  rating: z.enum(RATINGS),
  member: z.string(),
  message_id: z.string(),
  chat_id: z.string(),
  preview: z.string(),
  agent: z.string(),
  model: z.string().optional(),
  tools: z.array(z.string()).optional(),
  answered_at: z.string(),
  untrusted: z.literal(true),
});

export const listRatings = operation({
  ...common,
  name: "list_ratings",
  summary:
    "List rated answers, latest first, with the agent, model and tools that made each. While more is true, pass the last seq as before.",
  http: "GET /ratings",
  who: "admin",
  effect: "read",
  input: z.object({ rating: z.enum(RATINGS).optional(), before: z.int().min(0).optional(), limit: Limit }),
  output: z.object({ ratings: z.array(Rated), more: z.boolean() }),
  async run({ db, actor }, { rating, before = Number.MAX_SAFE_INTEGER, limit }) {
    const found = await db
      .selectFrom("answer_ratings")
      .innerJoin("messages", "messages.id", "message_id")
      .selectAll("answer_ratings")
      .select(["thread_id as chat_id", "sender as agent", "text", "metadata", "created_at"])
      .where("rating", "in", rating ? [rating] : RATINGS)
      .where("answer_ratings.seq", "<", before)
      .orderBy("answer_ratings.seq", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, more } = new PageBudget(actor, limit).take(
      found.map(({ text, metadata, created_at, ...row }) => ({
        ...row,
        ...extrasOf({ metadata }),
        preview: preview(text),
        answered_at: isoTime(created_at),
        untrusted: true as const,
      })),
    );
    return { ratings: rows, more };
  },
});
