import { parse } from "node:path/posix";
import { z } from "zod";
import { conflict, invalid, notFound } from "#kernel";
import { type Change, operation } from "#runtime";
import { imageAddition, releaseBlobs } from "#workspace/blobs";
import {
  Clear,
  createItem,
  editItem,
  Filing,
  fileItem,
  ItemRef,
  LISTED_COLUMNS,
  Listing,
  matchingItems,
  Page,
  pageOfItems,
  requireItem,
  saveItem,
  Title,
  Version,
} from "#workspace/items";
import { AS_IDEA, type FeatureRequest, featureRequest, Lane } from "./kind.ts";
import { presentRequest, presentRequests, ShownRequest } from "./schema.ts";

const MAX_DESCRIPTION_CHARS = 8000;
const MAX_SCREENSHOTS = 10;
const common = { who: "member", toolset: "workspace" } as const;

const Fields = z.object({
  title: Title,
  description: z
    .string()
    .trim()
    .max(MAX_DESCRIPTION_CHARS)
    .optional()
    .describe(`What is wanted and why, in Markdown. Up to ${MAX_DESCRIPTION_CHARS} characters`),
  ...Filing,
});

/** An approval covers the text that was seen. */
function asIdea(request: FeatureRequest): FeatureRequest {
  if (request.data.status === "idea") return request;
  throw conflict("This feature request was approved as it stands, and can no longer change. File another.");
}

export const fileIdea = (change: Change, title: string, description: string) =>
  createItem(change, featureRequest, { title, data: { ...AS_IDEA, description, screenshots: [] } });

export const createFeatureRequest = operation({
  ...common,
  name: "create_feature_request",
  summary:
    "Put an idea on the team's features board. An administrator decides whether it is built, and you get a note.",
  http: "POST /feature-requests",
  effect: "write",
  creates: true,
  input: Fields,
  output: ShownRequest,
  async run(change, { title, description = "", ...filing }) {
    const request = await fileIdea(change, title, description);
    await fileItem(change, featureRequest, request, filing);
    return presentRequest(change, request);
  },
});

export const updateFeatureRequest = operation({
  ...common,
  name: "update_feature_request",
  summary: "Change a feature request while it is still an idea. What you leave out stays as it is.",
  http: "PATCH /feature-requests/:id",
  effect: "write",
  input: z.object({ id: ItemRef, ...Fields.partial().shape, clear: Clear("description"), version: Version }),
  output: ShownRequest,
  async run(change, { id, title, description, clear, version, ...filing }) {
    const before = asIdea(await requireItem(change, featureRequest, id));
    const data = { description: clear.length > 0 ? "" : description };
    const request = await editItem(change, featureRequest, before, { title, data, version });
    await fileItem(change, featureRequest, request, filing);
    return presentRequest(change, request);
  },
});

export const addScreenshot = imageAddition(
  featureRequest,
  "add_feature_screenshot",
  "POST /feature-requests/:id/screenshots",
  (change, request, path) => {
    const screenshots = [...asIdea(request).data.screenshots, path];
    if (screenshots.length > MAX_SCREENSHOTS)
      throw invalid(`A feature request holds ${MAX_SCREENSHOTS} screenshots. Remove one first.`);
    return saveItem(change, featureRequest, request, { data: { screenshots } });
  },
);

export const removeScreenshot = operation({
  ...common,
  name: "remove_feature_screenshot",
  summary: "Remove one screenshot of a feature request that is still an idea.",
  http: "DELETE /feature-requests/:id/screenshots",
  effect: "write",
  unlisted: true,
  input: z.object({ id: ItemRef, path: z.string() }),
  output: ShownRequest,
  async run(change, { id, path }) {
    const before = asIdea(await requireItem(change, featureRequest, id));
    if (!before.data.screenshots.includes(path)) throw notFound("This feature request has no such screenshot.");
    const screenshots = before.data.screenshots.filter((each) => each !== path);
    const request = await editItem(change, featureRequest, before, { data: { screenshots } });
    await releaseBlobs(change, { id: parse(path).name });
    return presentRequest(change, request);
  },
});

export const getFeatureRequest = operation({
  ...common,
  name: "get_feature_request",
  summary: "Read one feature request, with its task or its issue and pull request.",
  http: "GET /feature-requests/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: ShownRequest,
  run: async (view, { id }) => presentRequest(view, await requireItem(view, featureRequest, id)),
});

export const listFeatureRequests = operation({
  ...common,
  name: "list_feature_requests",
  summary: "List the features board, latest change first and shipped ones last.",
  http: "GET /feature-requests",
  effect: "read",
  input: z.object({ ...Listing, status: Lane.optional() }),
  output: z.object({ feature_requests: z.array(ShownRequest), ...Page }),
  async run(session, { status, ...input }) {
    const { query } = await matchingItems(session, [featureRequest], input);
    const ordered = (status ? query.where("facet", "=", status) : query)
      .select(LISTED_COLUMNS)
      .orderBy((item) => item("facet", "=", "shipped"))
      .orderBy("seq", "desc");
    const { rows, ...page } = await pageOfItems(session, featureRequest, ordered, input, presentRequests);
    return { feature_requests: rows, ...page };
  },
});
