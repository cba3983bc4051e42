import { z } from "zod";
import { JsonObject } from "#kernel";
import { defineKind } from "#workspace/items";
import { LINK_LIFETIMES, signedLink } from "./signing.ts";

/** How much of a file's text is its rendering, for `search` and for collections. Its passages hold all of it. */
export const BODY_CHARS = 100_000;

export const Reading = z.object({
  /** `none`: it is neither a PDF nor text. */
  text_status: z.enum(["reading", "searchable", "unreadable", "none"]),
  /** Why all or part of it is not searchable. */
  text_note: z.string().optional(),
  pages: z.int().optional(),
});
export type Reading = z.output<typeof Reading>;

const FileData = Reading.extend({
  blob_id: z.string(),
  mime_type: z.string(),
  size: z.int(),
  sha256: z.string(),
  tags: z.array(z.string()),
  source: JsonObject.optional(),
  /** In its permanent link, while it has one. */
  public_token: z.string().nullable(),
  /** Signed links name this, so raising it takes them all back. */
  link_round: z.int(),
});
export type FileData = z.output<typeof FileData>;

/** Stored bytes, which never change. Its title is the file's name, and its body the start of its text. */
export const file = defineKind({
  name: "file",
  noun: "file",
  idPrefix: "fil",
  data: FileData,
  download: (view, item) => signedLink(view, item, LINK_LIFETIMES.hour).url,
  render({ data, body }) {
    const about = body ? "" : `${data.mime_type}, ${data.size} bytes`;
    const rest = body.length >= BODY_CHARS ? "[It may go on. get_file reads all of it.]" : "";
    return [about, data.tags.join(", "), body, rest].filter(Boolean).join("\n");
  },
});
