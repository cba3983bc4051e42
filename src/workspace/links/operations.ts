import { z } from "zod";
import { HttpUrl } from "#kernel";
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
  Sharing,
  Title,
  Version,
} from "#workspace/items";
import { hostTitle, link } from "./kind.ts";
import { MAX_DESCRIPTION_CHARS, replacePicture, requestPreview } from "./preview.ts";
import { LinkShape, presentLink, presentLinks } from "./schema.ts";

const common = { who: "member", toolset: "workspace" } as const;
const AWAITED = { preview: "pending", preview_error: null } as const;
const BARE_HOST = /^[\p{L}\d-]+(\.[\p{L}\d-]+)+(:\d+)?([/?#]|$)/u;

/** Also as people type or paste one: `example.com/a`, `<https://example.com>`. */
const Address = z
  .string()
  .trim()
  .max(2000)
  .transform((typed) => typed.replace(/^<(.*)>$/, "$1"))
  .transform((typed) => (BARE_HOST.test(typed) ? `https://${typed}` : typed))
  .pipe(HttpUrl)
  .transform((url) => new URL(url).href);

const Fields = z.object({
  url: Address.describe("Up to 2000 characters"),
  title: Title.optional().describe("In place of the page's own, up to 300 characters"),
  description: z.string().max(MAX_DESCRIPTION_CHARS).optional().describe(`Likewise, up to ${MAX_DESCRIPTION_CHARS}`),
  notes: z.string().max(4000).optional().describe("Why it matters, up to 4000 characters"),
  visibility: Sharing,
  ...Filing,
});

export const saveLink = operation({
  ...common,
  name: "save_link",
  summary: "Bookmark a web page. Its title, description and picture are fetched a moment later.",
  http: "POST /links",
  effect: "write",
  creates: true,
  input: Fields,
  output: LinkShape,
  async run(change, { url, title, description = "", notes = "", visibility, ...filing }) {
    const own = { has_own_title: title !== undefined, has_own_description: description !== "" };
    const data = { url, description, notes, ...own, ...AWAITED, image: null, icon: null, screenshot: null };
    const item = await createItem(change, link, { title: title ?? hostTitle(url), data, visibility });
    await fileItem(change, link, item, filing);
    requestPreview(change, item);
    return presentLink(change, item);
  },
});

/** A field that the page fills until a member writes it. A form sends it back unchanged, which is not writing it. */
function authored(now: { text: string; isOwn: boolean }, given: string | undefined, isCleared: boolean) {
  if (isCleared) return { text: now.text, isOwn: false };
  return given === undefined || given === now.text ? now : { text: given, isOwn: true };
}

export const updateLink = operation({
  ...common,
  name: "update_link",
  summary: "Change a bookmark. What you leave out stays as it is. A cleared title or description is the page's again.",
  http: "PATCH /links/:id",
  effect: "write",
  input: z.object({
    id: ItemRef,
    ...Fields.partial().shape,
    refresh: z.boolean().default(false).describe("Fetch its preview again"),
    clear: Clear("title", "description", "notes", "screenshot"),
    version: Version,
  }),
  output: LinkShape,
  async run(change, { id, clear, refresh, visibility, version, ...given }) {
    const before = await requireItem(change, link, id);
    const old = before.data;
    const { url = old.url } = given;
    const isMoved = url !== old.url;
    const title = authored({ text: before.title, isOwn: old.has_own_title }, given.title, clear.includes("title"));
    const description = authored(
      { text: old.description, isOwn: old.has_own_description },
      given.description,
      clear.includes("description"),
    );
    const isRenewed = isMoved || old.has_own_title > title.isOwn || old.has_own_description > description.isOwn;
    const dropped = [
      ...(isMoved ? (["image", "icon"] as const) : []),
      ...(isMoved || clear.includes("screenshot") ? (["screenshot"] as const) : []),
    ];

    const item = await editItem(change, link, before, {
      title: isRenewed && !title.isOwn ? hostTitle(url) : title.text,
      data: {
        url,
        description: isRenewed && !description.isOwn ? "" : description.text,
        notes: clear.includes("notes") ? "" : given.notes,
        has_own_title: title.isOwn,
        has_own_description: description.isOwn,
        ...((isRenewed || refresh) && AWAITED),
        ...Object.fromEntries(dropped.map((place) => [place, null])),
      },
      visibility,
      version,
    });
    for (const place of dropped) await replacePicture(change, before, place, null);
    if (isRenewed || refresh) requestPreview(change, item);
    await fileItem(change, link, item, given);
    return presentLink(change, item);
  },
});

export const getLink = operation({
  ...common,
  name: "get_link",
  summary: "Read one bookmark, with its preview.",
  http: "GET /links/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: LinkShape,
  run: async (view, { id }) => presentLink(view, await requireItem(view, link, id)),
});

export const listLinks = operation({
  ...common,
  name: "list_links",
  summary: "List bookmarks, latest change first.",
  http: "GET /links",
  effect: "read",
  input: z.object(Listing),
  output: z.object({ links: z.array(LinkShape), ...Page }),
  async run(session, input) {
    const { query } = await matchingItems(session, [link], input);
    const ordered = query.select(LISTED_COLUMNS).orderBy("seq", "desc");
    const { rows, ...page } = await pageOfItems(session, link, ordered, input, presentLinks);
    return { links: rows, ...page };
  },
});
