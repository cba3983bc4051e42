// The second gate of a card on GitHub.
import { fileReview, findReview } from "#bus/reviews";
import { invalid, plural } from "#kernel";
import type { Change } from "#runtime";
import { SECOND_GATE, updateCard } from "./cards.ts";
import { type Card, type OnGitHub, type Pull, revisionOf } from "./kind.ts";

const CHOICES = [
  { decision: "approve", label: "Squash and merge" },
  { decision: "changes", label: "Request changes", takes_note: true },
];

export const updateOnGitHub = (change: Change, card: Card, github: Partial<OnGitHub>, error = card.data.error) =>
  updateCard(change, card, { github: { ...card.data.github, ...github }, error });

const code = (text: string) => `\`${text.replaceAll("`", "'")}\``;

function describe({ number, url, title, author, sha, base, is_from_fork, additions, deletions, files }: Pull) {
  const source = `${code(author)}${is_from_fork ? ", **from a fork**" : ""}`;
  return `[Pull request #${number}](${url}) by ${source}: ${code(title)}

Merges commit ${code(sha.slice(0, 7))} into ${code(base)}: +${additions} −${deletions} in ${plural(files, "file")}.`;
}

/** Puts the card in the lane that its pull request calls for. A verdict on another revision no longer counts. */
export async function showPull(change: Change, card: Card, pull: Pull | null, isIssueClosed: boolean): Promise<void> {
  const { github } = card.data;
  const verdict = pull && github.verdict?.revision === revisionOf(pull) ? github.verdict : null;
  const isWaiting = pull?.state === "open" && !verdict;
  await updateCard(change, card, {
    status: pull?.state === "merged" ? "shipped" : isWaiting ? "ready" : "approved",
    github: { ...github, pull, verdict: pull?.state === "draft" && verdict?.merge ? null : verdict },
    error: isIssueClosed && !pull ? "The issue was closed without a pull request. Reopen it, or move this card." : null,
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
  const comment = !merge && github.pull ? { number: github.pull.number, text } : github.comment;
  await updateCard(change, card, {
    status: merge ? "ready" : "approved",
    github: { ...github, verdict: { revision, merge }, comment },
    error: null,
  });
}
