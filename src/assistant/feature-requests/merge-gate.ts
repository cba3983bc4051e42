// The second gate of a card on GitHub.
import { isDeepStrictEqual } from "node:util";
import { fileReview, findReview } from "#bus/reviews";
import { DAY, invalid, newId, plural } from "#kernel";
import type { Change } from "#runtime";
import { SECOND_GATE, updateCard } from "./cards.ts";
import { type Card, type Pull, revisionOf } from "./kind.ts";

/** Long enough for pending checks. A merge that comes weeks later, when a freeze lifts, is one that nobody expects. */
const APPROVAL_MS = DAY;

const CHOICES = [
  { decision: "approve", label: "Squash and merge" },
  { decision: "changes", label: "Request changes", takes_note: true },
];

const code = (text: string) => `\`${text.replaceAll("`", "'")}\``;

function describe({ number, url, title, author, sha, base, is_from_fork, additions, deletions, files }: Pull) {
  const source = `${code(author)}${is_from_fork ? ", **from a fork**" : ""}`;
  return `[Pull request #${number}](${url}) by ${source}: ${code(title)}

Merges commit ${code(sha.slice(0, 7))} into ${code(base)}: +${additions} −${deletions} in ${plural(files, "file")}.`;
}

/** The verdict that still counts: one on this revision, and no approval that has lapsed or is of what became a draft. */
export function verdictOn({ now }: Change, card: Card, pull: Pull) {
  const { verdict } = card.data.github;
  if (verdict?.revision !== revisionOf(pull)) return null;
  return verdict.merge && (pull.state === "draft" || now >= verdict.at + APPROVAL_MS) ? null : verdict;
}

/** Puts the card in the lane that its pull request calls for. */
export async function showPull(change: Change, card: Card, pull: Pull | null, error: string | null): Promise<void> {
  const { github } = card.data;
  const active_at = isDeepStrictEqual(pull, github.pull) ? github.active_at : change.now;
  const verdict = pull && verdictOn(change, card, pull);
  const isWaiting = pull?.state === "open" && !verdict;
  await updateCard(change, card, {
    status: pull?.state === "merged" ? "shipped" : isWaiting ? "ready" : "approved",
    github: { ...github, pull, verdict, active_at },
    error: pull?.state === "merged" ? null : error,
  });
  if (!isWaiting) return;

  const payload = revisionOf(pull);
  if ((await findReview(change.db, SECOND_GATE, card.id))?.payload === JSON.stringify(payload)) return;
  const about = { kind: SECOND_GATE, subject: card.id, title: card.title, detail: describe(pull) };
  await fileReview(change, { ...about, choices: CHOICES, payload });
}

/** `revision` is the one that the review showed. */
export async function recordVerdict(change: Change, card: Card, revision: string, merge: boolean, note = "") {
  const { github } = card.data;
  if (!merge && !note) throw invalid("Say in the note what should change.");
  const text = `${change.actor.name} asks for changes:\n\n${note}`;
  const comment = !merge && github.pull ? { number: github.pull.number, text, marker: newId("ask") } : github.comment;
  await updateCard(change, card, {
    status: merge ? "ready" : "approved",
    github: { ...github, verdict: { revision, merge, at: change.now }, comment, active_at: change.now },
    error: null,
  });
}
