import { z } from "zod";
import { decide, findReview } from "#bus/reviews";
import { conflict, forbidden, invalid, Name } from "#kernel";
import { operation, type View } from "#runtime";
import { announce, ItemRef, requireItem } from "#workspace/items";
import { closeTask } from "./assigning.ts";
import { FIRST_GATE, updateCard } from "./cards.ts";
import { follow } from "./following.ts";
import { AS_IDEA, featureRequest, isOnGitHub } from "./kind.ts";
import { presentRequest, ShownRequest } from "./schema.ts";

const common = { who: "person", effect: "write", toolset: "workspace", output: ShownRequest } as const;

function requireAsAdmin(view: View, id: string) {
  if (!view.actor.isAdmin) throw forbidden("Only an administrator can move a feature request.");
  return requireItem(view, featureRequest, id);
}

export const approveFeatureRequest = operation({
  ...common,
  name: "approve_feature_request",
  summary: "Approve an idea. It becomes a task for the assignee in that room, or without one a GitHub issue.",
  http: "POST /feature-requests/:id/approve",
  input: z.object({ id: ItemRef, version: z.int(), assignee: Name.optional(), room: Name.optional() }),
  async run(change, { id: ref, version, assignee, room }) {
    if (!assignee !== !room) throw invalid("Give both assignee and room, or neither.");
    const { id } = await requireAsAdmin(change, ref);
    const review = await findReview(change.db, FIRST_GATE, id);
    if (!review) throw conflict("This feature request was already approved.");
    const payload = assignee ? JSON.stringify({ assignee, room }) : null;
    await decide(change, { ...review, payload }, { decision: "approve", version });
    return presentRequest(change, await requireItem(change, featureRequest, id));
  },
});

export const moveFeatureRequest = operation({
  ...common,
  name: "move_feature_request",
  summary: "Move a card back to the ideas, or to shipped. Its task is closed. Nothing changes on GitHub.",
  http: "POST /feature-requests/:id/move",
  input: z.object({ id: ItemRef, status: z.enum(["idea", "shipped"]) }),
  async run(change, { id, status }) {
    const before = await requireAsAdmin(change, id);
    if (before.data.status === status) throw conflict("This feature request is already in that lane.");
    const request = await updateCard(change, before, status === "idea" ? AS_IDEA : { status, error: null });
    await closeTask(change, before, "Withdrawn: an administrator moved its feature request. Stop work on it.");
    return presentRequest(change, request);
  },
});

export const syncFeatureRequest = operation({
  ...common,
  name: "sync_feature_request",
  summary: "Have a card compared with GitHub now, and whatever failed there tried again.",
  http: "POST /feature-requests/:id/sync",
  who: "admin",
  input: z.object({ id: ItemRef }),
  async run(change, { id }) {
    const request = await requireItem(change, featureRequest, id);
    if (!isOnGitHub(request)) throw conflict("This feature request has no work under way on GitHub.");
    follow(change, request.id);
    announce(change, featureRequest, "sync_requested", request);
    return presentRequest(change, request);
  },
});
