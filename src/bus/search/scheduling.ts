import { directSent, roomPosted } from "#bus/conversations";
import { SERVER } from "#kernel";
import { type Change, job, on, type Services } from "#runtime";
import { backlog, type Indexer } from "./indexing.ts";

const CATCH_UP = { kind: "search.catch_up" };
/** The most that a search should have to index before it answers, and the least that is worth a job. */
const BACKLOG_EVENTS = 500;

/** A source whose rows are large calls this when it writes one, so that no search has to wait for it. */
export const indexSoon = (change: Change) => change.schedule(CATCH_UP, null, { key: "next" });

export function scheduleIndexing(indexer: Indexer) {
  let scheduledAtSeq = 0;

  /** All that a send pays for the index, but for one job in many hundreds. */
  function noteMessage(change: Change, { seq }: { seq: number }) {
    if (seq - scheduledAtSeq < BACKLOG_EVENTS) return;
    scheduledAtSeq = seq;
    indexSoon(change);
  }

  return {
    reactions: [on(directSent, (change, { message }) => noteMessage(change, message)), on(roomPosted, noteMessage)],
    jobs: [
      job<null>({ ...CATCH_UP, run: async ({ services, signal }) => void (await indexer.catchUp(services, signal)) }),
    ],
    async start({ db, write }: Services) {
      if ((await backlog(db)) >= BACKLOG_EVENTS) await write(SERVER, async (change) => indexSoon(change));
    },
  };
}
