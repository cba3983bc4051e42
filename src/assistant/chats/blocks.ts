import { z } from "zod";
import { callerOf, optionsOf, type RunRow } from "#assistant/runs";
import { asCode, type Block, splitBlocks } from "#kernel/artifact-blocks";
import type { Change } from "#runtime";
import { type Artifact, artifact } from "#workspace/artifacts";
import { collection, createItem, fileItem, findVisible, mayEdit, Title } from "#workspace/items";

const MAX_BLOCKS = 10;

/** A slip in the header is no reason to lose the content. */
const Header = z.object({
  title: Title.catch("Untitled"),
  type: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["markdown", "code", "text", "html"]))
    .catch("markdown"),
  language: z.string().trim().max(40).nullable().catch(null),
});

function headerOf({ header }: Block) {
  try {
    return Header.parse(JSON.parse(header));
  } catch {
    return Header.parse({});
  }
}

/** Models fence code out of habit. */
const unfenced = (content: string) => /^(`{3,})[^\n`]*\n(.*)\n\1$/s.exec(content.trim())?.[2] ?? content;

async function save(change: Change, run: RunRow, block: Block): Promise<Artifact> {
  const { title, ...data } = headerOf(block);
  const body = data.type === "code" || data.type === "html" ? unfenced(block.content) : block.content;
  // Private, it could not be opened by the others who read the answer.
  const visibility = change.actor.company ? "workspace" : "private";
  const item = await createItem(change, artifact, { title, body, data, visibility });
  for (const id of optionsOf(run).inView ?? []) {
    const open = await findVisible(change, collection, id);
    if (open && mayEdit(change.actor, open)) await fileItem(change, artifact, item, { collection: open.id });
  }
  return item;
}

const linkTo = ({ settings }: Change, { id, title }: Artifact) =>
  `[${title.replace(/\s+/g, " ").replace(/[\\[\]`<*_]/g, "\\$&")}](${settings.PUBLIC_URL}/chat/artifacts/${id})`;

/**
 * Saves an answer's `:::artifact` blocks, and puts a link in the place of each. A block is a call to `create_artifact`,
 * so where the run could not make that call unasked, the content stays in the answer.
 */
export async function saveBlocks(change: Change, run: RunRow): Promise<{ text: string; saved: Artifact[] }> {
  const parts = splitBlocks(run.text);
  const hasBlocks = parts.some((part) => typeof part !== "string");
  const actor = hasBlocks && (await callerOf(change.db, run, { name: "create_artifact", toolset: "workspace" }));
  const saved: Artifact[] = [];
  const lines: string[] = [];
  for (const part of parts) {
    if (typeof part === "string") lines.push(part);
    else if (actor && part.isClosed && part.content.trim() !== "" && saved.length < MAX_BLOCKS) {
      const item = await save({ ...change, actor }, run, part);
      saved.push(item);
      lines.push("", linkTo(change, item), "");
    } else lines.push("", "This was not saved as an artifact:", asCode(part), "");
  }
  return { text: lines.join("\n").trim(), saved };
}
