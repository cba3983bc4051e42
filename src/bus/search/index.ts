import { defineFeature, type Session } from "#runtime";
import { BUS_SOURCES } from "./bus-sources.ts";
import { Indexer } from "./indexing.ts";
import { catchUp, searchOver } from "./operations.ts";
import { scheduleIndexing } from "./scheduling.ts";
import type { SearchSource } from "./source.ts";

export { indexSoon } from "./scheduling.ts";
export { type SearchSource, subjectsOf } from "./source.ts";
export { type QueryTerm, queryTermsOf, termsOf } from "./terms.ts";

/** A later layer makes its own kinds findable by passing their sources here, in `app.ts`. */
export function search(...furtherSources: SearchSource[]) {
  const indexer = new Indexer([...BUS_SOURCES, ...furtherSources]);
  return defineFeature({
    operations: [searchOver(indexer)],
    ...scheduleIndexing(indexer),
    /** For another operation that reads the index. False if it is still behind. */
    catchUp: (session: Session) => catchUp(indexer, session),
  });
}
