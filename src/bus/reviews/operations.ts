import { z } from "zod";
import { conflict, Id, isoTime, Limit, PageBudget } from "#kernel";
import { operation } from "#runtime";
import { decide } from "./queue.ts";
import { DecisionNote, Review } from "./schema.ts";
import { reviewsFor } from "./store.ts";

export const needsYou = operation({
  name: "needs_you",
  summary: "List what waits for your decision, oldest first. While more is true, pass the last seq as since.",
  http: "GET /needs-you",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ since: z.int().min(0).default(0), limit: Limit }),
  output: z.object({ reviews: z.array(Review), more: z.boolean() }),
  async run(view, { since, limit }) {
    const { query } = await reviewsFor(view);
    const found = await query
      .selectAll()
      .where("seq", ">", since)
      .orderBy("seq")
      .limit(limit + 1)
      .execute();
    const { rows, more } = new PageBudget(view.actor, limit).take(
      found.map((row) => ({
        ...row,
        choices: JSON.parse(row.choices),
        created_at: isoTime(row.created_at),
        untrusted: true as const,
      })),
    );
    return { reviews: rows, more };
  },
});

export const decideReview = operation({
  name: "decide_review",
  summary: "Decide a review of any kind with one of its choices.",
  http: "POST /reviews/:id",
  who: "person",
  effect: "write",
  input: z.object({ id: Id, decision: z.string(), version: z.int(), note: DecisionNote }),
  output: z.object({ id: z.string(), decision: z.string() }),
  async run(change, { id, ...verdict }) {
    const { query } = await reviewsFor(change);
    const review = await query.selectAll().where("id", "=", id).executeTakeFirst();
    if (!review) throw conflict("That no longer waits for you. It was decided or withdrawn.");
    await decide(change, review, verdict);
    return { id, decision: verdict.decision };
  },
});
