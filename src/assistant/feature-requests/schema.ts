import { z } from "zod";
import type { View } from "#runtime";
import { ItemShape, type Listed, presentItems } from "#workspace/items";
import { Assigned, Issue, Lane, Pull, type RequestData } from "./kind.ts";

export const ShownRequest = ItemShape.extend({
  description: z.string(),
  screenshots: z.array(z.string()),
  status: Lane,
  approved_by: z.string().nullable(),
  task: Assigned.nullable(),
  result_id: z.string().nullable(),
  github: z
    .object({ issue: Issue.omit({ api_url: true }).nullable(), pull: Pull.nullable(), is_merging: z.boolean() })
    .nullable(),
  error: z.string().nullable().describe("Why GitHub could not be followed, the last time that it was tried"),
});

export async function presentRequests(view: View, requests: readonly Listed<RequestData>[]) {
  return (await presentItems(view, requests)).map(({ github, ...shown }) => ({
    ...shown,
    github: github && { ...github, is_merging: shown.status === "ready" && github.verdict?.merge === true },
    can_edit: shown.can_edit && shown.status === "idea",
    can_manage: shown.status === "idea" ? shown.can_manage : shown.status === "shipped" && view.actor.isAdmin,
    untrusted: shown.untrusted || github !== null,
  }));
}

export const presentRequest = async (view: View, request: Listed<RequestData>) =>
  (await presentRequests(view, [request]))[0] as z.input<typeof ShownRequest>;
