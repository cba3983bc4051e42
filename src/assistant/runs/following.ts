import { z } from "zod";
import { Id, SECOND } from "#kernel";
import { operation } from "#runtime";
import { prepared } from "#storage";
import { requireRun } from "./access.ts";
import type { Attempt } from "./attempt.ts";
import { runTopic } from "./lifecycle.ts";
import { common } from "./operations.ts";
import { presentRun, Run } from "./schema.ts";
import type { RunRow } from "./store.ts";

/** Text is gathered for this long, so a reader costs a few calls a second however fast the model writes. */
const GATHER_MS = 200;
/** For text that another server is writing, which reaches the database without an event. */
const REREAD_MS = SECOND;

/** The web app gives up on any call after 30 s. */
const LONGEST_WAIT_MS = 20 * SECOND;

const nextCall = prepared((db, p: { id: string }) =>
  db
    .selectFrom("run_steps")
    .select("name")
    .where("run_id", "=", p.id)
    .where("state", "in", ["pending", "started", "waiting"])
    .orderBy("number")
    .limit(1),
);

const cursorOf = ({ status, steps, text }: RunRow) => `${status}.${steps}.${text.length}`;

/** A long poll, which passes proxies that would hold a stream back. */
export const followRun = (attempts: ReadonlyMap<string, Attempt>) =>
  operation({
    ...common,
    name: "follow_run",
    summary: "Read a run with all that its model has written so far. With the last cursor, wait until there is more.",
    http: "GET /runs/:id/follow",
    effect: "read",
    input: z.object({ id: Id, cursor: z.string().max(100).optional() }),
    output: z.object({
      run: Run,
      tool: z.string().nullable().describe("The tool that it is calling or waiting on"),
      cursor: z.string(),
    }),
    async run(session, { id, cursor }) {
      const { services, settings, db } = session;
      const withDraft = (run: RunRow) => ({
        ...run,
        text: (run.status === "running" ? attempts.get(id)?.shownDraft : undefined) ?? run.text,
      });

      const run = await services.feed.subscribe({ signal: session.hangUp() }, async (subscription, listen) => {
        listen([runTopic(id)]);
        const deadline = performance.now() + Math.min(settings.WAIT_MAX_SECONDS * SECOND, LONGEST_WAIT_MS);
        let stored = await requireRun(session, id);
        while (cursor !== undefined && stored.ended_at === null && performance.now() < deadline) {
          const isHere = attempts.has(id);
          const outcome = await subscription.next(isHere || stored.status === "queued" ? GATHER_MS : REREAD_MS);
          if (outcome === "ended") break;
          if (outcome === "news" || !isHere || stored.status !== "running") stored = await requireRun(session, id);
          if (cursorOf(withDraft(stored)) !== cursor) break;
        }
        return withDraft(stored);
      });
      const [call] = run.steps === 0 ? [] : await nextCall(db, { id });
      return { run: presentRun(session, run), tool: call?.name ?? null, cursor: cursorOf(run) };
    },
  });
