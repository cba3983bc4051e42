import { z } from "zod";
import { operation } from "#runtime";
import {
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
  Sharing,
  Version,
} from "#workspace/items";
import { file } from "./kind.ts";
import { Filename, FileShape, LinkedFile, presentFiles, presentLinked, Tags } from "./schema.ts";

export const listFiles = operation({
  name: "list_files",
  summary: "List files, latest change first. To find one by what it says, use search_documents.",
  http: "GET /files",
  who: "member",
  effect: "read",
  toolset: "workspace",
  input: z.object(Listing),
  output: z.object({ files: z.array(FileShape), ...Page, max_upload_bytes: z.int() }),
  async run(session, input) {
    const { query } = await matchingItems(session, [file], input);
    const ordered = query.select(LISTED_COLUMNS).orderBy("seq", "desc");
    const { rows, ...page } = await pageOfItems(session, file, ordered, input, async (view, found) =>
      z.array(FileShape).parse(await presentFiles(view, found)),
    );
    return { files: rows, ...page, max_upload_bytes: session.services.blobs.maxBytes };
  },
});

export const updateFile = operation({
  name: "update_file",
  summary: "Rename, tag, file or share a file. Its content never changes: make a new one for that.",
  http: "PATCH /files/:id",
  who: "member",
  effect: "write",
  toolset: "workspace",
  sensitive: true,
  argumentAliases: { name: "filename" },
  input: z.object({
    id: ItemRef,
    filename: Filename.optional(),
    tags: Tags,
    visibility: Sharing,
    ...Filing,
    version: Version,
  }),
  output: LinkedFile,
  async run(change, { id, filename: title, tags, visibility, version, ...filing }) {
    const item = await editItem(change, file, await requireItem(change, file, id), {
      title,
      data: { tags },
      visibility,
      version,
    });
    await fileItem(change, file, item, filing);
    return presentLinked(change, item);
  },
});
