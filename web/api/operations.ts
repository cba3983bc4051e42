import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { refreshAll } from "./cache.ts";
import { call, hasCode, type Input, type Output, type Route } from "./client.ts";

type Read = Extract<Route, `GET ${string}`>;

interface ReadOptions {
  changedBy?: readonly string[];
  isFixed?: boolean;
  /** For what changes without an event, such as presence. */
  everyMs?: number;
  enabled?: boolean;
  /** Shows the last input's result until the new one is there. */
  keepPrevious?: boolean;
}

const queryOptions = ({ changedBy, isFixed, everyMs, enabled }: ReadOptions) => ({
  meta: { changedBy, isFixed },
  refetchInterval: everyMs,
  enabled,
});

/** A read that stays current. */
export function useRead<R extends Read>(route: R, input: Input<R>, options: ReadOptions = {}) {
  return useQuery<Output<R>>({
    ...queryOptions(options),
    queryKey: [route, input],
    queryFn: () => call(route, input),
    placeholderData: options.keepPrevious ? keepPreviousData : undefined,
  });
}

interface Paging<R extends Read, Row> extends ReadOptions {
  rows(page: Output<R>): Row[];
  /** What to add to the input for the page after this one, if there is one. */
  next(page: Output<R>, pagesSoFar: Output<R>[]): Partial<Input<R>> | false;
}

/** A list that stays current, and grows by `fetchNextPage`. Its data is the rows of all pages so far. */
export function useList<R extends Read, Row>(route: R, input: Input<R>, { rows, next, ...options }: Paging<R, Row>) {
  return useInfiniteQuery({
    ...queryOptions(options),
    queryKey: [route, input, "pages"],
    queryFn: ({ pageParam }) => call(route, { ...input, ...pageParam }),
    initialPageParam: {},
    getNextPageParam: (page, pages): object | undefined => next(page, pages) || undefined,
    select: ({ pages }) => pages.flatMap(rows),
    placeholderData: options.keepPrevious ? keepPreviousData : undefined,
  });
}

/** For a call that waits for a model or an outside service, which the server gives up on sooner. */
export const SLOW_CALL_MS = 90_000;

/** Resolves once the page shows the outcome. A refusal refreshes it too: often the page was behind. */
export async function write<R extends Exclude<Route, Read>>(
  route: R,
  input: Input<R>,
  timeoutMs?: number,
): Promise<Output<R>> {
  try {
    const output = await call(route, input, undefined, timeoutMs);
    await refreshAll();
    return output;
  } catch (error) {
    if (!hasCode(error, "unreachable")) void refreshAll();
    throw error;
  }
}
