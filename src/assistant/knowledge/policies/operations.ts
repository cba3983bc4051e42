import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { fileReview, findReview, onDecision, tellRequester, withdrawReview } from "#bus/reviews";
import { invalid } from "#kernel";
import { type Change, on, operation, type View } from "#runtime";
import {
  collection,
  findItem,
  type Item,
  ItemRef,
  itemDestroying,
  type Kind,
  requireEditable,
  requireItem,
} from "#workspace/items";
import { reviewerOf } from "../conflicts/store.ts";
import { tell } from "../events.ts";
import { PAGE_KINDS } from "../kind.ts";
import { followHorizon } from "../pages/ageing.ts";
import { common } from "../schema.ts";
import { isLooser, PolicyFields, type PolicyPatch, patched, policyOf } from "./policy.ts";

const POLICY_REVIEW = "compile_policy";

const Shown = z.object({
  collection_id: z.string(),
  policy: PolicyFields,
  review_id: z.string().nullable().describe("Of a looser policy that waits for a person"),
  untrusted: z.literal(true),
});

/** As code, so that no guard's words are drawn as Markdown. */
const quoted = (value: unknown) =>
  `\`${
    [value]
      .flat()
      .join(", ")
      .replace(/[`\s]+/g, " ") || "none"
  }\``;

export function policies(sourceKinds: readonly Kind[]) {
  const everyKind = sourceKinds.map(({ name }) => name);
  const fullPolicy = async ({ db }: View, id: string) => ({ source_kinds: everyKind, ...(await policyOf(db, id)) });

  const present = async (view: View, { id }: Item) => ({
    collection_id: id,
    policy: await fullPolicy(view, id),
    review_id: (await findReview(view.db, POLICY_REVIEW, id))?.id ?? null,
    untrusted: true as const,
  });

  async function request(change: Change, home: Item, patch: PolicyPatch, requested_by: string) {
    const before = await fullPolicy(change, home.id);
    const next = patched(before, patch);
    const changes = PolicyFields.keyof()
      .options.filter((field) => !isDeepStrictEqual(before[field], next[field]))
      .map((field) => `- ${field}: from ${quoted(before[field])} to ${quoted(next[field])}`);
    if (changes.length === 0) return withdrawReview(change, POLICY_REVIEW, home.id);
    await fileReview(change, {
      ...{ kind: POLICY_REVIEW, subject: home.id, payload: patch, requested_by },
      title: `Loosen the compile policy of ${home.title}?`,
      detail: changes.join("\n"),
      person: await reviewerOf(change.db, home),
      choices: [
        { decision: "allow", label: "Change the policy" },
        { decision: "refuse", label: "Refuse", takes_note: true },
      ],
    });
  }

  async function apply(change: Change, home: Item, patch: PolicyPatch) {
    const before = await policyOf(change.db, home.id);
    const next = patched(before, patch);
    const row = { collection_id: home.id, policy: JSON.stringify(next) };
    await change.db
      .insertInto("knowledge_policies")
      .values(row)
      .onConflict((conflict) => conflict.column("collection_id").doUpdateSet(row))
      .execute();
    await tell(change, home, "policy_set", { subject: home.id, collection_id: home.id });
    if (next.stale_after_days !== before.stale_after_days) await followHorizon(change, home.id);

    // A request that still waits describes a change from the old policy.
    const waiting = await findReview(change.db, POLICY_REVIEW, home.id);
    if (waiting) await request(change, home, JSON.parse(waiting.payload ?? "{}"), waiting.requested_by);
  }

  const operations = [
    operation({
      ...common,
      name: "get_compile_policy",
      summary: "Read what a collection's compiler may do unattended.",
      http: "GET /compile-policies/:collection",
      effect: "read",
      unlisted: true,
      input: z.object({ collection: ItemRef }),
      output: Shown.extend({ available_source_kinds: z.array(z.string()), available_page_kinds: z.array(z.string()) }),
      run: async (view, input) => ({
        ...(await present(view, await requireItem(view, collection, input.collection))),
        available_source_kinds: everyKind,
        available_page_kinds: [...PAGE_KINDS],
      }),
    }),
    operation({
      ...common,
      name: "set_compile_policy",
      summary:
        "Set what may happen to a collection's knowledge pages unattended. What you leave out stays as it is. A stricter policy applies at once; a looser one waits for a person, and applied is false.",
      http: "PATCH /compile-policies/:collection",
      effect: "write",
      input: z.object({ collection: ItemRef.describe("Its name or id"), ...PolicyFields.partial().shape }),
      output: Shown.extend({ applied: z.boolean() }),
      async run(change, { collection: ref, ...patch }) {
        const home = await requireEditable(change, collection, ref);
        if (patch.source_kinds?.some((name) => !everyKind.includes(name)))
          throw invalid(`source_kinds takes any of: ${everyKind.join(", ")}.`);
        const before = await fullPolicy(change, home.id);
        const applied = change.actor.isPerson || !isLooser(patched(before, patch), before);
        await (applied ? apply(change, home, patch) : request(change, home, patch, change.actor.name));
        return { ...(await present(change, home)), applied };
      },
    }),
  ] as const;

  const reactions = [
    onDecision(POLICY_REVIEW, async (change, review, { decision, note }) => {
      const home = await findItem(change.db, collection, review.subject);
      const isAllowed = decision === "allow";
      if (home && isAllowed) await apply(change, home, JSON.parse(review.payload ?? "{}"));
      const text = `${isAllowed ? "Made" : "Refused"} your change to the compile policy of ${review.subject}.`;
      await tellRequester(change, review.requested_by, { about: review.id, text, note });
    }),
    on(itemDestroying, async (change, { kind, id }) => {
      if (kind === collection.name) await withdrawReview(change, POLICY_REVIEW, id);
    }),
  ];
  return { operations, reactions };
}
