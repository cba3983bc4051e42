import { z } from "zod";
import { SECOND } from "#kernel";
import type { Session } from "#runtime";
import { runTopic } from "./lifecycle.ts";
import { liveRuns } from "./store.ts";

export const WaitSeconds = z.number().min(0).default(0).describe("Wait this long for it to end, up to about 25");

/** Resolves once all of these runs have ended, or the time is up. */
export async function untilEnded({ db, services, settings, hangUp }: Session, ids: string[], seconds: number) {
  if (seconds === 0) return;
  const endsAt = performance.now() + Math.min(seconds, settings.WAIT_MAX_SECONDS) * SECOND;
  const wants = ({ type }: { type: string }) => type === "run.ended";
  await services.feed.subscribe({ wants, signal: hangUp() }, async (subscription, listen) => {
    listen(ids.map(runTopic));
    while (await liveRuns(db).where("id", "in", ids).executeTakeFirst())
      if ((await subscription.next(endsAt - performance.now())) !== "news") return;
  });
}
