import { z } from "zod";
import { defineKind, type Item } from "#workspace/items";

export const PAGE_KINDS = [
  "concept",
  "decision",
  "process",
  "person",
  "project",
  "terminology",
  "principle",
  "question",
  "profile",
] as const;
export const PageKind = z.enum(PAGE_KINDS);

/** The first that applies is a page's status. */
export const Status = z.enum(["archived", "contradicted", "needs-review", "stale", "confirmed", "compiled"]);
export type Status = z.output<typeof Status>;

export const Relation = z.enum(["related", "part_of", "depends_on", "supports"]);
export const Link = z.object({ key: z.string().max(200), relation: Relation.catch("related") });
export type Link = z.output<typeof Link>;

export const MAX_LABEL_CHARS = 60;
export const Labels = z.array(z.string().trim().min(1).max(MAX_LABEL_CHARS)).max(10);

export const MAX_PAGE_CHARS = 40_000;

/** What names a page. It is as much a source's as the text is. */
export interface Heading {
  key: string;
  title: string;
  page_kind: z.output<typeof PageKind>;
  labels: string[];
}

const PageData = z.object({
  collection_id: z.string(),
  key: z.string(),
  page_kind: PageKind,
  labels: z.array(z.string()),
  status: Status,
  confirmed_by: z.string().nullable(),
  confirmed_at: z.int().nullable(),
  /** Its text has not changed since then. */
  is_as_confirmed: z.boolean(),
  /** How many of its passages rest on a source that its readers may not read. */
  withheld: z.int(),
  /** That number has risen since a person last read the page. */
  has_lost_text: z.boolean(),
  /** It went to the trash because all of it was withheld, and comes back by itself. */
  is_set_aside: z.boolean(),
});
export type PageData = z.output<typeof PageData>;
export type KnowledgePage = Item<PageData>;

const WARNINGS: Partial<Record<Status, string>> = {
  contradicted: "DISPUTED: a source contradicts this page, and no person has decided which is right.",
  "needs-review": "UNDER REVIEW: an update to this page waits for a person, so it may be out of date.",
  stale: "STALE: nothing has borne this page out lately, or some of its evidence is gone.",
};

export const warningOf = ({ status }: Pick<PageData, "status">) => WARNINGS[status];

/** Its title and body are never written directly: pages/composing.ts makes them from its passages. */
export const knowledgePage = defineKind({
  name: "knowledge_page",
  noun: "knowledge page",
  idPrefix: "kpg",
  data: PageData,
  indexed: ({ status }) => ({ facet: status }),
  lead: "Compiled knowledge pages come first: answer from them. The other items are the raw evidence behind them. If a page's status is contradicted, needs-review or stale, say that it is in doubt instead of asserting it.",
  render: ({ data, body }) => [warningOf(data), body].filter(Boolean).join("\n\n"),
});

export const headingOf = ({ title, data: { key, page_kind, labels } }: KnowledgePage): Heading => ({
  key,
  title,
  page_kind,
  labels,
});
