import { z } from "zod";
import { lookUntil, type Session } from "#runtime";
import { runTopic } from "./lifecycle.ts";
import { liveRuns } from "./store.ts";

export const WaitSeconds = z.number().min(0).default(0).describe("Wait this long for it to end, up to about 25");

/** Resolves once all of these runs have ended, or the time is up. */
export async function untilEnded({ db, services, hangUp }: Session, ids: string[], seconds: number): Promise<void> {
  await lookUntil(services, {
    seconds,
    signal: hangUp(),
    topics: ids.map(runTopic),
    wants: ({ type }) => type === "run.ended",
    look: () => liveRuns(db).where("id", "in", ids).executeTakeFirst(),
    isSettled: (live) => live === undefined,
  });
}
