import { z } from "zod";
import { Id, isoTime, newSecret } from "#kernel";
import { type Change, operation } from "#runtime";
import { announce, presentItem, requireManaged, saveItem } from "#workspace/items";
import { file } from "./kind.ts";
import { LINK_LIFETIMES, publicUrl, signedLink } from "./signing.ts";

const MAX_AT_ONCE = 200;
const Ids = z.array(Id).min(1).max(MAX_AT_ONCE).describe(`Up to ${MAX_AT_ONCE} files of yours`);
const common = { who: "member", effect: "write", toolset: "workspace" } as const;

async function* managed(change: Change, ids: string[]) {
  for (const id of new Set(ids)) yield requireManaged(change, file, id);
}

const Link = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  expires_at: z.string().nullable(),
  untrusted: z.boolean(),
});

export const shareFiles = operation({
  ...common,
  name: "share_files",
  summary: "Get links with which anyone can download files of yours: for an hour, a day, a week, or until taken back.",
  http: "POST /files/share",
  sensitive: true,
  input: z.object({
    ids: Ids,
    lasts: z.enum(["hour", "day", "week", "forever"]).default("week").describe("Default week"),
  }),
  output: z.object({ links: z.array(Link) }),
  async run(change, { ids, lasts }) {
    const links: z.input<typeof Link>[] = [];
    for await (const item of managed(change, ids)) {
      const named = { id: item.id, name: item.title, untrusted: (await presentItem(change, item)).untrusted };
      announce(change, file, "shared", item);
      if (lasts === "forever") {
        const isPublic = item.data.public_token !== null;
        const published = isPublic
          ? item
          : await saveItem(change, file, item, { data: { public_token: newSecret("pub") } });
        links.push({ ...named, url: publicUrl(change, published) as string, expires_at: null });
      } else {
        const { url, expiresAt } = signedLink(change, item, LINK_LIFETIMES[lasts]);
        links.push({ ...named, url, expires_at: isoTime(expiresAt) });
      }
    }
    return { links };
  },
});

export const unshareFiles = operation({
  ...common,
  name: "unshare_files",
  summary: "Take back the links to files of yours. Which members can see them does not change.",
  http: "POST /files/unshare",
  destructive: true,
  input: z.object({ ids: Ids, only_public: z.boolean().default(false).describe("Leave links that expire working") }),
  output: z.object({ ids: z.array(z.string()) }),
  async run(change, { ids, only_public }) {
    const changed = [];
    for await (const item of managed(change, ids)) {
      const link_round = item.data.link_round + (only_public ? 0 : 1);
      changed.push((await saveItem(change, file, item, { data: { public_token: null, link_round } })).id);
    }
    return { ids: changed };
  },
});
