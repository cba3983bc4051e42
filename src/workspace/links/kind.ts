import { z } from "zod";
import { defineKind, type Item } from "#workspace/items";

/** A stored image. Pages load none from other sites. */
const Picture = z.object({ id: z.string(), path: z.string() }).nullable();

export const PREVIEW_STATES = ["pending", "ready", "failed"] as const;

const Data = z.object({
  url: z.string(),
  description: z.string(),
  notes: z.string(),
  /** A member wrote it, so no preview replaces it. */
  has_own_title: z.boolean(),
  has_own_description: z.boolean(),
  preview: z.enum(PREVIEW_STATES),
  preview_error: z.string().nullable(),
  image: Picture,
  icon: Picture,
  screenshot: Picture,
});
export type LinkData = z.output<typeof Data>;
export type Link = Item<LinkData>;

/** A bookmark. Until its page has been read, its title is its host. */
export const link = defineKind({
  name: "link",
  noun: "link",
  idPrefix: "lnk",
  data: Data,
  render: ({ data }) => [data.url, data.description, data.notes].filter(Boolean).join("\n"),
});

export const hostTitle = (url: string) => new URL(url).host.replace(/^www\./, "");
