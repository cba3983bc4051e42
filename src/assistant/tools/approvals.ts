import { fileReview, findReview, onDecision, type ReviewRow, tellRequester } from "#bus/reviews";
import { BusError, DAY, forbidden, sha256, tooLong } from "#kernel";
import { type Change, prunes, type Session, type View } from "#runtime";
import type { Flag } from "#storage";

export const TOOL_CALL = "tool_call";
const VERDICT_LIFE_MS = DAY;
const MAX_HELD_EACH = 20;
const MAX_HELD_CHARS = 200_000;

declare module "#storage" {
  interface Tables {
    /** What a person decided about one call, until that call is made again. */
    tool_verdicts: {
      fingerprint: string;
      is_allowed: Flag;
      note: string | null;
      decided_by: string;
      created_at: number;
    };
  }
}

/** Refuses a call until a person has decided this review. A run waits for that, then makes the same call again. */
export class AwaitingReview extends BusError {
  readonly reviewId: string;

  constructor(tool: string, reviewId: string) {
    super(
      "paused",
      `${tool} needs a person's approval, and was not called. It waits for them as ${reviewId}. You get a message when they decide; then call it again with the same arguments.`,
    );
    this.reviewId = reviewId;
  }
}

interface HeldCall {
  tool: string;
  /** As JSON, the way that the tool would get them. */
  arguments: string;
  /** A run goes on by itself, so nobody need be told. */
  isFromRun: boolean;
}

/** Sealed, because arguments may hold a secret. */
export const heldCallOf = ({ sealer }: View, { payload }: ReviewRow): HeldCall =>
  JSON.parse(sealer.unseal(JSON.parse(payload ?? "")));

export type Caller = Pick<Session, "services" | "actor" | "surface" | "upload">;

/** An approval covers one call, by one member, with exactly the arguments that the person saw. */
export async function requireApproval(
  { services, actor, surface, upload }: Caller,
  tool: string,
  input: unknown,
): Promise<void> {
  const file = upload && { name: upload.name, sha256: upload.sha256 };
  const call = {
    tool,
    arguments: JSON.stringify(file ? { input, file } : input, null, 2),
    isFromRun: surface === "run",
  };
  if (call.arguments.length > MAX_HELD_CHARS) {
    throw tooLong(
      `${tool} needs a person's approval, who cannot be shown more than ${MAX_HELD_CHARS} characters. Send less.`,
    );
  }
  const fingerprint = sha256(`${actor.name} ${tool} ${call.arguments}`);

  const outcome = await services.write(actor, async (change) => {
    const verdict = await change.db
      .deleteFrom("tool_verdicts")
      .where("fingerprint", "=", fingerprint)
      .returningAll()
      .executeTakeFirst();
    if (verdict && verdict.created_at > change.now - VERDICT_LIFE_MS) return verdict;
    return (await findReview(change.db, TOOL_CALL, fingerprint)) ?? hold(change, fingerprint, call);
  });
  if ("id" in outcome) throw new AwaitingReview(tool, outcome.id);
  if (!outcome.is_allowed) {
    throw forbidden(
      `${outcome.decided_by} refused this call to ${tool}. Do not try it another way. ${outcome.note ?? ""}`.trim(),
    );
  }
}

async function hold(change: Change, fingerprint: string, call: HeldCall) {
  const { db, actor, sealer } = change;
  const held = await db
    .selectFrom("reviews")
    .select("id")
    .where("kind", "=", TOOL_CALL)
    .where("requested_by", "=", actor.name)
    .execute();
  if (held.length >= MAX_HELD_EACH) {
    throw new BusError(
      "rate_limited",
      `${MAX_HELD_EACH} calls by ${actor.name} already wait for a person. Wait until they have decided some.`,
    );
  }
  return fileReview(change, {
    kind: TOOL_CALL,
    subject: fingerprint,
    title: `Call ${call.tool} for ${actor.name}?`,
    // A person could make the call themselves, and its arguments may be theirs alone.
    person: actor.isHuman ? actor.name : null,
    payload: sealer.seal(JSON.stringify(call)),
    choices: [
      { decision: "allow", label: "Allow once" },
      { decision: "refuse", label: "Refuse", takes_note: true },
    ],
  });
}

export const approvals = [
  onDecision(TOOL_CALL, async (change, review, { decision, note }) => {
    const { db, actor, now } = change;
    const isAllowed = decision === "allow";
    await db
      .insertInto("tool_verdicts")
      .values({
        fingerprint: review.subject,
        is_allowed: isAllowed ? 1 : 0,
        note: note || null,
        decided_by: actor.name,
        created_at: now,
      })
      .execute();
    const { tool, isFromRun } = heldCallOf(change, review);
    if (isFromRun) return;
    const text = isAllowed
      ? `Allowed your call to ${tool}. Make it again, with the same arguments, within a day.`
      : `Refused your call to ${tool}.`;
    await tellRequester(change, review.requested_by, { about: review.id, text, note });
  }),

  prunes("tool_verdicts", ["fingerprint"], (row, { now }) => row("created_at", "<", now - VERDICT_LIFE_MS)),
];
