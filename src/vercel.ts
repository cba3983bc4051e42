import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attachDatabasePool, getDeadline, waitUntil } from "@vercel/functions";
import { type App, openApp } from "#app";
import { BusError, conflict, invalid, messageOf, parseSettings, SECOND } from "#kernel";

/** The `maxDuration` of vercel.json, for a runtime that tells no deadline. */
const FUNCTION_MS = 60 * SECOND;
/** Left for an answer to go out, or for a job that has just begun. */
const MARGIN_MS = 5 * SECOND;
/** A job that is due this soon after a request, such as a first retry, is waited for. */
const LINGER_MS = 15 * SECOND;

async function open() {
  const { env } = process;
  // A function's disk is its own and does not last, so no data, file or generated key can stay there.
  for (const name of ["DATABASE_URL", "AGENT_BUS_SEALING_KEY"]) {
    if (!env[name]?.trim()) throw invalid(`${name} must be set on Vercel.`);
  }
  const domain = env.VERCEL_PROJECT_PRODUCTION_URL;
  const PUBLIC_URL = env.PUBLIC_URL || (domain && `https://${domain}`);
  const app = await openApp(parseSettings(join(tmpdir(), "agent-bus"), { ...env, PUBLIC_URL }));
  // A suspended instance cannot close its idle connections, and would find them dead when it resumes.
  if (app.databasePool) attachDatabasePool(app.databasePool);
  if (!app.services.settings.S3_BUCKET_URL) {
    app.services.blobs.put = () =>
      Promise.reject(conflict("Files cannot be kept here until an administrator sets S3_BUCKET_URL."));
  }
  try {
    return { app, http: await app.serve({ loops: false }) };
  } catch (error) {
    await app.close();
    throw error;
  }
}

async function runJobs({ jobs }: App, until: number) {
  for (;;) {
    await jobs.drain();
    const dueAt = await jobs.nextDueAt();
    if (dueAt === undefined || dueAt > until) return;
    await sleep(Math.max(0, dueAt - Date.now()));
  }
}

/** The reason may name the database's host, so it goes to the log alone. */
function cannotStart(request: Request, reason: unknown) {
  console.error(`agent-bus cannot start: ${messageOf(reason)}`);
  const body =
    new URL(request.url).pathname === "/health"
      ? { ok: false, service: "agent-bus", database: "down" }
      : new BusError("unavailable", "The server cannot start. The function's log says why. Try again shortly.");
  return Response.json(body, { status: 503 });
}

let opening: ReturnType<typeof open> | undefined;

/** The entry point for Vercel, where nothing runs between requests. */
export default {
  async fetch(request: Request): Promise<Response> {
    const endsAt = (getDeadline()?.getTime() ?? Date.now() + FUNCTION_MS) - MARGIN_MS;
    opening ??= open();
    const opened = await opening.catch((reason) => {
      opening = undefined;
      return cannotStart(request, reason);
    });
    if (opened instanceof Response) return opened;
    const { app, http } = opened;

    // To a wait or an event stream this is a hang-up, which ends it with an ordinary result before Vercel cuts it off.
    const ending = new AbortController();
    const end = () => ending.abort();
    request.signal.addEventListener("abort", end);
    setTimeout(end, Math.max(0, endsAt - Date.now())).unref();
    const response = await http.fetch(new Request(request, { signal: ending.signal }), {});

    const jobs = runJobs(app, Math.min(endsAt, Date.now() + LINGER_MS));
    waitUntil(jobs.catch((err) => app.services.log.warn({ err }, "cannot run jobs; the next request tries again")));
    return response;
  },
};
