import { fileReview, onDecision, tellRequester, withdrawReview } from "#bus/reviews";
import { conflict, forbidden, newId } from "#kernel";
import { type Change, on } from "#runtime";
import { archiveItem, itemDestroying, itemSaved } from "#workspace/items";
import { assign, type Builder, judgeWork, tellBuilder } from "./assigning.ts";
import { FIRST_GATE, findRequest, SECOND_GATE, updateCard } from "./cards.ts";
import { follow } from "./following.ts";
import { type FeatureRequest, featureRequest, isOnGitHub, isUnderWay } from "./kind.ts";
import { recordVerdict } from "./merge-gate.ts";
import { connected } from "./repository.ts";

const CHOICES = [
  { decision: "approve", label: "Approve" },
  { decision: "decline", label: "Decline", takes_note: true },
];

async function handOver(change: Change, request: FeatureRequest, builder: Builder | null) {
  if (builder) return { task: await assign(change, request, builder) };
  if (!(await connected.get(change.db)))
    throw conflict("GitHub is not connected. Give the work to a member, or connect it under Settings.");
  follow(change, request.id);
  const nothingYet = { asked_at: null, issue: null, pull: null, verdict: null, comment: null };
  return { github: { marker: newId("ask"), active_at: change.now, ...nothingYet } };
}

function checkMayDelete({ actor }: Change, request: FeatureRequest) {
  if (request.data.status !== "idea" && !actor.isAdmin)
    throw forbidden("This feature request was approved, so only an administrator can delete it.");
  if (isUnderWay(request))
    throw conflict("Work on this feature request is under way. Move it back to the ideas first.");
}

export const gates = [
  // Here and not in the operations, because the trash serves every kind.
  on(itemSaved, async (change, { before, item }) => {
    if (item.kind !== featureRequest.name) return;
    const request = item as FeatureRequest;
    const { id: subject, title, version, owner, archived_at, data } = request;
    if (archived_at !== null && !before?.archived_at) checkMayDelete(change, request);
    if (archived_at !== null || data.status !== "idea") return withdrawReview(change, FIRST_GATE, subject);
    const about = { kind: FIRST_GATE, subject, title, detail: data.description || null };
    await fileReview(change, { ...about, version, requested_by: owner, choices: CHOICES });
  }),
  on(itemDestroying, async (change, item) => {
    if (item.kind !== featureRequest.name) return;
    checkMayDelete(change, item as FeatureRequest);
    await withdrawReview(change, FIRST_GATE, item.id);
  }),

  // The payload is the builder, if the approval named one.
  onDecision(FIRST_GATE, async (change, { subject, payload }, { decision, note }) => {
    const request = await findRequest(change.db, subject);
    if (!request) return;
    if (decision === "approve") {
      const work = await handOver(change, request, JSON.parse(payload ?? "null"));
      await updateCard(change, request, { status: "approved", approved_by: change.actor.name, ...work });
    } else await archiveItem(change, featureRequest, request);
    const text = `${decision === "approve" ? "Approved" : "Declined"} your feature request "${request.title}" (${subject}).`;
    await tellRequester(change, request.owner, { text, note });
  }),

  onDecision(SECOND_GATE, async (change, { subject, payload }, { decision, note }) => {
    const request = await findRequest(change.db, subject);
    if (!request) return;
    const isApproved = decision === "approve";
    if (isOnGitHub(request)) {
      await recordVerdict(change, request, JSON.parse(payload ?? '""'), isApproved, note);
      return follow(change, subject);
    }
    if (!isApproved) await tellBuilder(change, request, note);
    await judgeWork(change, request, isApproved);
  }),
];
