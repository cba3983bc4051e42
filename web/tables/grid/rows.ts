import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache.ts";
import { call } from "../../api/client.ts";
import type { Row, View } from "../columns.ts";

const PAGE_ROWS = 100;
const KEPT_MS = 30_000;
/** The most that one call saves or deletes. */
const MAX_AT_ONCE = 5000;

const pageOf = (index: number) => Math.floor(index / PAGE_ROWS);
export const range = (first: number, last: number) =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);

function pageQuery(id: string, view: View, page: number) {
  const input = { id, ...view, limit: PAGE_ROWS, offset: page * PAGE_ROWS };
  return {
    queryKey: ["GET /tables/:id/rows", input],
    queryFn: () => call("GET /tables/:id/rows", input),
    meta: { changedBy: ["table"] },
    gcTime: KEPT_MS,
  };
}

/** The first page, which says how many rows there are. */
export const useFirstPage = (id: string, view: View) =>
  useQuery({ ...pageQuery(id, view, 0), placeholderData: keepPreviousData });

/** Holds only the pages that have these rows, so a large table costs what a small one does. */
export function useRows(id: string, view: View, total: number, wanted: number[]) {
  const pages = [...new Set([0, ...wanted.filter((index) => index < total).map(pageOf)])];
  const reads = useQueries({ queries: pages.map((page) => pageQuery(id, view, page)) });
  return {
    at: (index: number): Row | undefined => reads[pages.indexOf(pageOf(index))]?.data?.rows[index % PAGE_ROWS],

    /** Those that exist, loaded or not. */
    async between(first: number, last: number): Promise<Row[]> {
      if (last - first >= MAX_AT_ONCE)
        throw new Error(`The grid takes up to ${MAX_AT_ONCE} rows at once. Import and export take more.`);
      const rows = [];
      for (const page of first < total ? range(pageOf(first), pageOf(Math.min(last, total - 1))) : []) {
        rows.push(...(await cache.fetchQuery(pageQuery(id, view, page))).rows);
      }
      return rows.slice(first % PAGE_ROWS).slice(0, last - first + 1);
    },
  };
}

export type Rows = ReturnType<typeof useRows>;
