import { directSent } from "#bus/conversations";
import { findMember } from "#bus/members";
import { fileReview, findReview, onDecision } from "#bus/reviews";
import { taskAlerted } from "#bus/tasks";
import { BusError, HOUR, MINUTE, SECOND } from "#kernel";
import { type Change, on, type View } from "#runtime";
import { headSeq, seqAtTime } from "#storage";
import { pauseOrResume } from "./pausing.ts";
import { countWakeUps, type Pair, reviewIdOf } from "./wake-ups.ts";

const FLOOR_LIFE_MS = 10 * MINUTE;

const isCapped = ({ settings, actor }: View) =>
  settings.PAIR_CAP > 0 && settings.RATE_LIMIT_MAX > 0 && (actor.via === "key" || actor.via === "cli");

/** Keeps two agents from waking each other for ever, in whichever threads and rooms they do it. */
export function createPairCap() {
  /** Each wake-up takes a number of the sequence, on any server. So up to this number a pair cannot be at the cap. */
  const safeUpTo = new Map<string, number>();
  let floor = { seq: 0, foundAt: Number.NEGATIVE_INFINITY };

  /** Call it once the wake-up is stored. Returns its refusal, if it is one too many. */
  async function judge(change: Change, recipient: string, seq: number): Promise<BusError | undefined> {
    const { db, actor, now, settings } = change;
    const pair = { sender: actor.name, recipient };
    const subject = `${pair.sender} ${recipient}`;
    if (seq <= (safeUpTo.get(subject) ?? 0)) return undefined;

    if (now - floor.foundAt > FLOOR_LIFE_MS) floor = { seq: await seqAtTime(db, "events", now - HOUR), foundAt: now };
    const { count, oldestAt } = await countWakeUps(change, pair, floor.seq);
    // From the committed head, not from `seq`: this transaction may yet be undone, and its numbers used again.
    safeUpTo.set(subject, (await headSeq(db)) + settings.PAIR_CAP - count - 1);

    if (count === settings.PAIR_CAP && !(await findReview(db, "pair_cap", subject))) await ask(change, pair, subject);
    if (count <= settings.PAIR_CAP) return undefined;
    const retryAfterSeconds = Math.ceil((oldestAt + HOUR - now) / SECOND);
    return new BusError(
      "rate_limited",
      `You have woken ${recipient} ${settings.PAIR_CAP} times within an hour, which looks like a loop, and nothing was changed. Stop and tell your user. A person can lift this, or it eases in ${retryAfterSeconds} s.`,
      { retryAfterSeconds },
    );
  }

  return [
    on(directSent, async (change, sent) => {
      const { message, recipient } = sent;
      if (!isCapped(change) || message.via === "server" || recipient.type === "person") return;
      const refusal = await judge(change, recipient.name, message.seq);
      if (refusal && message.about === null) throw refusal;
      // A status note must not keep its task from being finished. It arrives quietly instead.
      if (refusal) sent.wakes = false;
    }),
    on(taskAlerted, async (change, { task, member, reason, seq }) => {
      if (!isCapped(change) || task.plan_id !== null || (reason !== "assigned" && reason !== "reopened")) return;
      if ((await findMember(change.db, member))?.type === "person") return;
      const refusal = await judge(change, member, seq);
      if (refusal) throw refusal;
    }),
    // Either decision starts the count afresh.
    onDecision("pair_cap", async (change, { requested_by }, { decision }) => {
      const sender = await findMember(change.db, requested_by);
      if (decision === "pause" && sender) await pauseOrResume(change, [sender], true);
    }),
  ];
}

function ask(change: Change, pair: Pair, subject: string) {
  const { sender, recipient } = pair;
  return fileReview(change, {
    id: reviewIdOf(pair),
    kind: "pair_cap",
    subject,
    title: `${sender} woke ${recipient} ${change.settings.PAIR_CAP} times in an hour`,
    detail: `They may be in a loop. Further messages and tasks from ${sender} to ${recipient} are refused until you decide, or the hour has passed.`,
    choices: [
      { decision: "resume", label: "Let them go on" },
      ...(change.actor.isHuman ? [] : [{ decision: "pause", label: `Pause ${sender}` }]),
    ],
  });
}
