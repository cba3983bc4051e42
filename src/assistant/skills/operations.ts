import { z } from "zod";
import { Text } from "#kernel";
import { operation, type View } from "#runtime";
import {
  Clear,
  createItem,
  editItem,
  Filing,
  fileItem,
  type Item,
  ItemRef,
  ItemShape,
  LISTED_COLUMNS,
  Listing,
  matchingItems,
  Page,
  pageOfItems,
  presentItem,
  presentItems,
  requireItem,
  Sharing,
  Title,
  Version,
} from "#workspace/items";
import { Mode, skill } from "./kind.ts";

const common = { who: "member", toolset: "assistant" } as const;
const MAX_INSTRUCTION_CHARS = 50_000;

const ListedSkill = ItemShape.extend({ name: z.string(), description: z.string(), mode: Mode });
const Skill = ListedSkill.extend({ instructions: z.string() });

const Fields = z.object({
  name: Title,
  instructions: Text.max(MAX_INSTRUCTION_CHARS).describe(
    `What the agent should do, up to ${MAX_INSTRUCTION_CHARS} characters`,
  ),
  description: z.string().trim().max(500).optional().describe("When to use it, up to 500 characters"),
  mode: Mode.optional().describe(
    "reply (the default) answers in the conversation; artifact makes a document of the answer",
  ),
  visibility: Sharing,
  ...Filing,
});

const present = async (view: View, item: Item<z.output<typeof skill.data>>) => ({
  ...(await presentItem(view, item)),
  name: item.title,
  instructions: item.body,
});

export const createSkill = operation({
  ...common,
  name: "create_skill",
  summary: "Save instructions as a skill, which a message to a hosted agent calls up by starting with / and its name.",
  http: "POST /skills",
  effect: "write",
  creates: true,
  input: Fields,
  output: Skill,
  async run(change, { name, instructions, description = "", mode = "reply", visibility, ...filing }) {
    const item = await createItem(change, skill, {
      title: name,
      body: instructions,
      data: { description, mode },
      visibility,
    });
    await fileItem(change, skill, item, filing);
    return present(change, item);
  },
});

export const updateSkill = operation({
  ...common,
  name: "update_skill",
  summary: "Change a skill. What you leave out stays as it is.",
  http: "PATCH /skills/:id",
  effect: "write",
  input: z.object({ id: ItemRef, ...Fields.partial().shape, clear: Clear("description"), version: Version }),
  output: Skill,
  async run(change, { id, name, instructions, description, mode, clear, visibility, version, ...filing }) {
    const data = { description: clear.length > 0 ? "" : description, mode };
    const before = await requireItem(change, skill, id);
    const item = await editItem(change, skill, before, { title: name, body: instructions, data, visibility, version });
    await fileItem(change, skill, item, filing);
    return present(change, item);
  },
});

export const getSkill = operation({
  ...common,
  name: "get_skill",
  summary: "Read a skill's instructions, by its id or name.",
  http: "GET /skills/:id",
  effect: "read",
  argumentAliases: { name: "id" },
  input: z.object({ id: ItemRef }),
  output: Skill,
  run: async (view, { id }) => present(view, await requireItem(view, skill, id)),
});

export const listSkills = operation({
  ...common,
  name: "list_skills",
  summary: "List your skills and the shared ones in alphabetical order, without their instructions.",
  http: "GET /skills",
  effect: "read",
  input: z.object(Listing),
  output: z.object({ skills: z.array(ListedSkill), ...Page }),
  async run(session, input) {
    const { query } = await matchingItems(session, [skill], input);
    const ordered = query.select(LISTED_COLUMNS).orderBy("folded_title").orderBy("id");
    const { rows, ...page } = await pageOfItems(session, skill, ordered, input, async (view, found) =>
      (await presentItems(view, found)).map((each) => ({ ...each, name: each.title })),
    );
    return { skills: rows, ...page };
  },
});
