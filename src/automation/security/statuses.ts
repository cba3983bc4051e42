import { fileIdea } from "#assistant/feature-requests";
import { fileReview, onDecision, withdrawReview } from "#bus/reviews";
import type { Change } from "#runtime";
import type { Risk } from "./checks/risk.ts";
import { allFindings, announce, type FindingRow, rankOf, requireFinding, storeFinding, UNDECIDED } from "./store.ts";

const REVIEW = "security_finding";

const textOf = ({ detail, remedy }: Risk) => `${detail}\n\n${remedy}`;

/** A scheduled scan has nobody watching, so what is serious waits in Needs you for as long as it is open. */
async function save(change: Change, finding: FindingRow) {
  const { key, title, status, severity } = finding;
  await storeFinding(change.db, finding);
  if (status !== "open" || severity !== "high") return withdrawReview(change, REVIEW, key);
  await fileReview(change, {
    ...{ kind: REVIEW, subject: key, title, detail: textOf(finding) },
    choices: [
      { decision: "promote", label: "Put it on the features board" },
      { decision: "dismiss", label: "Accept the risk", takes_note: true },
    ],
  });
}

async function move(
  change: Change,
  before: Omit<FindingRow, "status" | "changed_at">,
  to: Pick<FindingRow, "status"> & Partial<FindingRow>,
) {
  const finding = { ...before, ...UNDECIDED, ...to, changed_at: change.now };
  await save(change, finding);
  announce(change, finding.status === "open" ? "opened" : finding.status, finding);
  return finding;
}

export const reopen = (change: Change, finding: FindingRow) => move(change, finding, { status: "open" });

export const dismiss = (change: Change, finding: FindingRow, note?: string) =>
  move(change, finding, { status: "dismissed", note: note || null, decided_by: change.actor.name });

/** Only files an idea. The board's own approvals decide whether anything is built. */
export async function promote(change: Change, finding: FindingRow) {
  const { id } = await fileIdea(change, finding.title, textOf(finding));
  return move(change, finding, { status: "promoted", feature_request_id: id, decided_by: change.actor.name });
}

export const carryOutDecisions = onDecision(REVIEW, async (change, { subject }, { decision, note }) => {
  const finding = await requireFinding(change.db, subject);
  await (decision === "promote" ? promote(change, finding) : dismiss(change, finding, note));
});

/** Brings the findings into line with a scan. A decision stands until its risk is gone, or has become worse. */
export async function reconcile(change: Change, risks: readonly Risk[]) {
  const known = new Map((await allFindings(change.db)).map((finding) => [finding.key, finding]));
  const current = new Map(risks.map((risk) => [risk.key, risk]));
  const tally = { opened: 0, fixed: 0 };
  for (const risk of current.values()) {
    const before = known.get(risk.key);
    if (!before || before.status === "fixed" || rankOf(risk) < rankOf(before)) {
      await move(change, { ...risk, ...UNDECIDED, found_at: change.now }, { status: "open" });
      tally.opened++;
    } else if (Object.entries(risk).some(([field, value]) => before[field as keyof Risk] !== value)) {
      await save(change, { ...before, ...risk });
    }
  }
  for (const finding of known.values()) {
    if (finding.status === "fixed" || current.has(finding.key)) continue;
    await move(change, finding, { status: "fixed", feature_request_id: finding.feature_request_id });
    tally.fixed++;
  }
  return tally;
}
