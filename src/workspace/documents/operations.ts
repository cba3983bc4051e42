import { z } from "zod";
import { Text } from "#kernel";
import { operation } from "#runtime";
import type { Db } from "#storage";
import { addFile, Details, file, LinkedFile, presentLinked, storeInline } from "#workspace/files";
import { ItemRef, requireItem } from "#workspace/items";
import { partOf, passageId } from "./store.ts";

/** About what one result may hold. */
const PARTS_AT_ONCE = 9;

async function textFrom(
  db: Db,
  id: string,
  { part = 1, page }: { part?: number | undefined; page?: number | undefined },
) {
  const rows = await db
    .selectFrom("passages")
    .selectAll()
    .where("item_id", "=", id)
    .where("id", ">=", passageId(id, part))
    .$if(page !== undefined, (later) => later.where("page", ">=", page ?? 1))
    .orderBy("id")
    .limit(PARTS_AT_ONCE + 1)
    .execute();
  const heading = (at: number, number: number | null) =>
    number === null || number === rows[at - 1]?.page ? "" : `${at > 0 ? "\n\n" : ""}[Page ${number}]\n`;
  const next = rows[PARTS_AT_ONCE];
  return {
    text: rows
      .slice(0, PARTS_AT_ONCE)
      .map((row, at) => heading(at, row.page) + row.text)
      .join(""),
    next_part: next && partOf(next.id),
  };
}

export const getFile = operation({
  name: "get_file",
  summary:
    "Get a file's details, a link that downloads it without a key, and its text if it is a PDF or a text file. While there is a next_part, pass it as part to read on.",
  http: "GET /files/:id",
  who: "member",
  effect: "read",
  toolset: "workspace",
  input: z.object({
    id: ItemRef,
    part: z.int().min(1).max(999_999).optional().describe("Where to start reading. Default 1"),
    page: z.int().min(1).max(999_999).optional().describe("Or the page of a PDF"),
  }),
  output: LinkedFile.extend({ text: z.string().optional(), next_part: z.int().optional() }),
  async run(session, { id, ...start }) {
    const item = await requireItem(session, file, id);
    const text = item.data.text_status === "searchable" && (await textFrom(session.db, item.id, start));
    return { ...(await presentLinked(session, item)), ...text };
  },
});

export const addNote = operation({
  name: "add_note",
  summary:
    "Save text for search_documents to find later, as a Markdown file. It is private unless you set visibility to workspace.",
  http: "POST /notes",
  who: "member",
  effect: "write",
  toolset: "workspace",
  creates: true,
  sensitive: true,
  argumentAliases: { text: "content", body: "content" },
  input: z.object({
    title: z.string().trim().min(1).max(200).describe("Up to 200 characters"),
    content: Text,
    ...Details.omit({ filename: true, mime_type: true }).shape,
  }),
  output: LinkedFile,
  prepare: (session, { content }) => storeInline(session, Buffer.from(content), "text/markdown"),
  run(change, { title, content: _content, ...details }, stored) {
    const filename = Details.shape.filename.parse(
      `${title.replace(/[/\\]/g, "-").replace(/\s+/g, " ").replace(/\.md$/i, "")}.md`,
    );
    return addFile(change, { ...details, filename }, stored);
  },
});
