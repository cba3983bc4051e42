import type { z } from "zod";
import type { Toolset } from "#kernel";
import type { View } from "#runtime";
import type { Db } from "#storage";
import type { Listed } from "./store.ts";

/**
 * Who may see an item besides its owner. `personal`: nobody. `private`: administrators. `unlisted`: they, and whoever
 * has its link. `workspace`: every member, who may also edit it. `public`: anyone, to read.
 */
export const VISIBILITIES = ["personal", "private", "unlisted", "workspace", "public"] as const;
export type Visibility = (typeof VISIBILITIES)[number];

/** What a kind decides about one of its items. */
export interface Content<Data> {
  title: string;
  /** Small fields, which every list loads. */
  data: Data;
  /** Long text, which a list leaves out. */
  body: string;
}

/** Fields of `data` that lists filter and sort by. */
export interface Indexed {
  /** One category, such as an artifact's type or a to-do's lane. */
  facet: string | null;
  position: number | null;
  due_date: string | null;
  /** Unique among an owner's items of one kind, outside the trash. */
  key: string | null;
}

/** A kind of item. Access, versions, the trash, collections, search and events come with it. `app.ts` lists them. */
export interface Kind<Data = unknown> {
  /** Starts its events' names (`todo.created`), and is its type in search. */
  name: string;
  /** For people: "to-do". */
  noun: string;
  /** A shorter name that callers also use for it, as in `add_message_to_collection`. */
  alias?: string;
  idPrefix: string;
  /** Defaults to `workspace`. */
  toolset?: Toolset;
  /** The first is a new item's. Defaults to `private` and `workspace`. */
  visibilities?: readonly [Visibility, ...Visibility[]];
  /** Reads what was stored, also by an earlier version: a field added later needs a default. */
  data: z.ZodType<Data>;
  indexed?(data: Data): Partial<Indexed>;
  /** All of it but the title as text: for a model, for search, and for a collection's size. */
  render(item: Content<Data> & { id: string }, db: Db): string | Promise<string>;
  /** Its items come first in a collection, with their facet as `status`. This tells a model how to read them. */
  lead?: string;
  /** For a kind that is more than its text: a short-lived link that gives its bytes without a key. */
  download?(view: View, item: Listed<Data>): string;
}

export const defineKind = <Data>(kind: Kind<Data>): Kind<Data> => kind;

export const toolsetOf = (kind: Kind): Toolset => kind.toolset ?? "workspace";
export const visibilitiesOf = (kind: Kind) => kind.visibilities ?? (["private", "workspace"] as const);
