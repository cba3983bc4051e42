import { useState } from "react";
import type { Input, Output, Route } from "../api/client.ts";
import { useList } from "../api/operations.ts";
import type { ItemKind } from "../feature.ts";
import { useAddress } from "../ui/address.ts";
import { useSettled } from "../ui/settled.ts";
import type { Item } from "./kind.ts";

type Read = Extract<Route, `GET ${string}`>;

function useFilter() {
  const [search, change] = useAddress<"collection" | "trash">();
  const [text, setText] = useState("");
  return {
    text,
    setText,
    q: useSettled(text.trim()),
    collections: typeof search.collection === "string" ? search.collection.split(",").filter(Boolean) : [],
    setCollections: (ids: string[]) => change({ collection: ids.join(",") || undefined }),
    inTrash: search.trash === true,
    setInTrash: (inTrash: boolean) => change({ trash: inTrash || undefined }),
  };
}

interface Options<R extends Read, Row> {
  rows(page: Output<R>): Row[];
  /** Kinds of event that change the list, besides its own kind's and collections'. */
  changedBy?: readonly string[];
}

/** One kind's list, kept current and narrowed by the page's filter. Its operation takes `Listing` and answers `Page`. */
export function useItems<R extends Read, Row extends Omit<Item, "collections">>(
  kind: ItemKind,
  route: R,
  input: Input<R>,
  { rows, changedBy = [] }: Options<R, Row>,
) {
  const filter = useFilter();
  const { q, collections } = filter;
  const list = useList(
    route,
    { ...(q && { q }), ...(collections.length > 0 && { collections }), ...input },
    {
      rows,
      next: (page, pages) =>
        (page as { more?: boolean }).more === true && ({ offset: pages.flatMap(rows).length } as object),
      changedBy: [kind.name, "collection", ...changedBy],
      keepPrevious: true,
    },
  );
  return { kind, filter, list };
}

export type Items<Row extends Omit<Item, "collections">> = ReturnType<typeof useItems<Read, Row>>;
