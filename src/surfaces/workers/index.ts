import type { z } from "zod";
import {
  authenticateWorker,
  claimJob,
  completeJob,
  heartbeat,
  openInput,
  releaseJob,
  reportFailure,
  type Visit,
} from "#automation/workers";
import { unauthorized, wellFormed } from "#kernel";
import { Claim, Failure, Waiting } from "#kernel/worker-jobs";
import { type Services, validate } from "#runtime";
import { download } from "#surfaces/files";
import {
  bearerToken,
  bodyOf,
  type Http,
  type HttpContext,
  jsonResponse,
  limitsOwnBody,
  readJson,
} from "#surfaces/http";

const LEASE = "/api/worker/leases/:lease{lease_[0-9a-f]{26}}";

const read = async <Shape extends z.ZodType>(c: HttpContext, shape: Shape) =>
  validate(shape, (await readJson(c)) ?? {}, []);

/** All that a worker's key opens. Workers are not members, so these are not operations. */
export function mountWorkers(http: Http, services: Services): void {
  const route =
    (answer: (c: HttpContext, visit: Visit, lease: string) => Promise<unknown>) => async (c: HttpContext) => {
      const token = bearerToken(c);
      const worker = token && (await authenticateWorker(services, token));
      if (!worker) throw unauthorized("That is no worker's key, or it was revoked. `agent-bus worker add` makes one.");
      const answered = await answer(c, { services, worker, signal: c.req.raw.signal }, c.req.param("lease") ?? "");
      return answered instanceof Response ? answered : jsonResponse({ ok: true });
    };

  http.post(
    "/api/worker/claim",
    route(async (c, visit) => {
      const claim = await read(c, Claim);
      return jsonResponse({ assignment: await claimJob(visit, { ...claim, program: wellFormed(claim.program) }) });
    }),
  );
  http.post(
    `${LEASE}/heartbeat`,
    route(async (c, visit, lease) => heartbeat(visit, lease, (await read(c, Waiting)).wait_seconds)),
  );
  http.get(
    `${LEASE}/input`,
    route(async (c, visit, lease) => download(c, services, await openInput(visit, lease))),
  );
  http.put(
    `${LEASE}/output`,
    limitsOwnBody(route((c, visit, lease) => completeJob(visit, lease, bodyOf(c, services.blobs.maxBytes)))),
  );
  http.post(
    `${LEASE}/failure`,
    route(async (c, visit, lease) => {
      const failure = await read(c, Failure);
      await reportFailure(visit, lease, { ...failure, reason: wellFormed(failure.reason) });
    }),
  );
  http.post(
    `${LEASE}/release`,
    route((_, visit, lease) => releaseJob(visit, lease)),
  );
}
