import { z } from "zod";
import { invalid, JsonObject, Text, tooLong } from "#kernel";
import { operation } from "#runtime";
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
  Title,
  Version,
} from "#workspace/items";
import { artifact, TYPES, VISIBILITIES } from "./kind.ts";
import { ListedArtifact, presentArtifact, presentArtifacts, WholeArtifact } from "./schema.ts";
import { saveState } from "./state.ts";

const MAX_CONTENT_CHARS = 500_000;
const common = { who: "member", toolset: "workspace" } as const;

/** In any letter case. An unknown value counts as absent, and the result shows what holds. */
const Choice = <const Option extends string>(options: readonly [Option, ...Option[]]) =>
  z
    .preprocess((given: Option) => (typeof given === "string" ? given.trim().toLowerCase() : given), z.enum(options))
    .optional()
    .catch(undefined);

const Fields = z.object({
  title: Title,
  content: Text.max(MAX_CONTENT_CHARS).describe(`Up to ${MAX_CONTENT_CHARS} characters`),
  type: Choice(TYPES).describe("markdown is a new artifact's default"),
  language: z.string().trim().max(40).optional().describe("Of code, up to 40 characters"),
  visibility: Choice(VISIBILITIES).describe(
    "private (a new artifact's default), workspace, or unlisted or public, which anyone can read at its view_url",
  ),
  state: JsonObject.optional().describe("Replaces what an interactive page has saved"),
  ...Filing,
});

export const createArtifact = operation({
  ...common,
  name: "create_artifact",
  summary:
    "Save a document, code, text or an HTML page for people and agents. HTML runs in a sandbox without localStorage. " +
    'To keep state, it calls parent.postMessage({type: "artifact:ready"}, "*"), gets the message ' +
    '{type: "artifact:state", data} ({} at first), and posts {type: "artifact:save", data} on each change.',
  http: "POST /artifacts",
  effect: "write",
  creates: true,
  argumentAliases: { data: "state", body: "content" },
  input: Fields,
  output: WholeArtifact,
  async run(change, { title, content, type = "markdown", language = null, visibility, state, ...filing }) {
    const item = await createItem(change, artifact, { title, body: content, data: { type, language }, visibility });
    if (state) await saveState(change, item, state);
    await fileItem(change, artifact, item, filing);
    return presentArtifact(change, item);
  },
});

function replaceOnce(content: string, find: string, replacement: string): string {
  const [before, after, ...further] = content.split(find);
  if (after === undefined) throw invalid("find is not in the content. Read the artifact again, and copy it exactly.");
  if (further.length > 0)
    throw invalid(`find occurs ${further.length + 1} times. Add the text around the one to change.`);
  const result = before + replacement + after;
  if (result.trim() === "") throw invalid("That would leave the artifact empty. Delete it instead.");
  if (result.length > MAX_CONTENT_CHARS) throw tooLong(`An artifact holds at most ${MAX_CONTENT_CHARS} characters.`);
  return result;
}

export const updateArtifact = operation({
  ...common,
  name: "update_artifact",
  summary:
    "Change an artifact in place, with new content or with find and replace. What you leave out stays as it is, and the earlier text is kept.",
  http: "PATCH /artifacts/:id",
  effect: "write",
  argumentAliases: { data: "state", body: "content" },
  input: z.object({
    id: ItemRef,
    ...Fields.partial().shape,
    find: z.string().optional().describe("Text that occurs exactly once in the content"),
    replace: z.string().optional().describe("What takes its place. Without it, the text is removed"),
    clear: Clear("language"),
    version: Version,
  }),
  output: WholeArtifact,
  async run(change, { id, title, content, type, visibility, find, replace, clear, state, version, ...rest }) {
    if (find !== undefined && content !== undefined) throw invalid("Give either content or find, not both.");
    if (find === undefined && replace !== undefined) throw invalid("replace needs find. Give the text to replace.");
    let item = await requireItem(change, artifact, id);
    const body = find === undefined ? content : replaceOnce(item.body, find, replace ?? "");
    const language = clear.includes("language") ? null : rest.language;

    const isStateAlone = state && [title, body, type, language, visibility, version].every((f) => f === undefined);
    if (!isStateAlone)
      item = await editItem(change, artifact, item, { title, body, data: { type, language }, visibility, version });
    if (state) await saveState(change, item, state);
    await fileItem(change, artifact, item, rest);
    return presentArtifact(change, item);
  },
});

export const getArtifact = operation({
  ...common,
  name: "get_artifact",
  summary: "Read one artifact whole, with its version and what an interactive page has saved.",
  http: "GET /artifacts/:id",
  effect: "read",
  argumentAliases: { title: "id" },
  input: z.object({ id: ItemRef }),
  output: WholeArtifact,
  run: async (view, { id }) => presentArtifact(view, await requireItem(view, artifact, id)),
});

export const listArtifacts = operation({
  ...common,
  name: "list_artifacts",
  summary: "List documents, code and pages, latest change first.",
  http: "GET /artifacts",
  effect: "read",
  argumentAliases: { title_contains: "q" },
  input: z.object({
    ...Listing,
    type: Choice(TYPES),
    include: Choice(["content"]).describe("Adds each one's content"),
  }),
  output: z.object({ artifacts: z.array(ListedArtifact), ...Page }),
  async run(session, { type, include, ...input }) {
    const { query } = await matchingItems(session, [artifact], input);
    const ordered = (type ? query.where("facet", "=", type) : query)
      .select(LISTED_COLUMNS)
      .$if(include === "content", (listed) => listed.select("body"))
      .orderBy("seq", "desc");
    const { rows, ...page } = await pageOfItems(session, artifact, ordered, input, presentArtifacts);
    return { artifacts: rows, ...page };
  },
});
