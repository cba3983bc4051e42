// A worker is no member. Its key is in a table of its own, so it opens no operation, and no member's key is a worker's.
import { z } from "zod";
import { conflict, isoTime, Name, NewName, newSecret, SECOND, SERVER, sha256, unknownName } from "#kernel";
import { CAPABILITIES, type Capability, type Claim } from "#kernel/worker-jobs";
import { ADMINS, type Change, operation, type Services, toolsetTopic, type View } from "#runtime";
import type { Db } from "#storage";
import { handBack } from "./lifecycle.ts";
import { allJobs, HELD, type WorkerRow } from "./store.ts";

const SEEN_STEP_MS = 30 * SECOND;
/** A step, and the longest that a claim can wait, with some to spare. */
const ONLINE_MS = 90 * SECOND;

const allWorkers = (db: Db) => db.selectFrom("workers").selectAll().orderBy("name");
const isOnline = ({ last_seen_at }: WorkerRow, now: number) => last_seen_at !== null && now - last_seen_at < ONLINE_MS;

const announce = ({ emit }: Change, verb: string, name: string) =>
  emit(`worker.${verb}`, { subject: name, audience: [ADMINS, toolsetTopic("automation")] });

export const workerWith = (db: Db, keyHash: string) =>
  allWorkers(db).where("key_hash", "=", keyHash).executeTakeFirst();

export const authenticateWorker = ({ db }: Services, token: string) => workerWith(db, sha256(token));

export async function countOnline({ db, now }: View, capability: Capability): Promise<number> {
  const workers = await allWorkers(db).where("capability", "=", capability).execute();
  return workers.filter((worker) => isOnline(worker, now)).length;
}

/** Nearly every request of an idle worker writes nothing. */
export async function noteSeen({ write, clock }: Services, worker: WorkerRow, claim?: Claim): Promise<void> {
  const reported = claim && ({ program: claim.program, is_sandboxed: claim.sandboxed ? 1 : 0 } as const);
  const isChanged = reported && (reported.program !== worker.program || reported.is_sandboxed !== worker.is_sandboxed);
  if (!isChanged && clock() - (worker.last_seen_at ?? 0) < SEEN_STEP_MS) return;
  await write(SERVER, async (change) => {
    const values = { ...reported, last_seen_at: change.now };
    await change.db.updateTable("workers").set(values).where("key_hash", "=", worker.key_hash).execute();
    if (!isOnline(worker, change.now)) announce(change, "online", worker.name);
  });
}

const common = { toolset: "automation", unlisted: true } as const;
const Identity = z.object({ name: z.string(), capability: z.enum(CAPABILITIES) });

export const createWorker = operation({
  ...common,
  name: "create_worker",
  summary: "Make the key for a worker. It is shown only this once, and several processes may share it.",
  http: "POST /workers",
  who: "admin",
  effect: "write",
  creates: true,
  sensitive: true,
  input: Identity.extend({ name: NewName }),
  output: Identity.extend({ token: z.string() }),
  async run(change, worker) {
    const token = newSecret("abw");
    const added = await change.db
      .insertInto("workers")
      .values({ ...worker, key_hash: sha256(token), created_at: change.now })
      .onConflict((row) => row.column("name").doNothing())
      .returning("name")
      .executeTakeFirst();
    if (!added) throw conflict(`A worker named ${worker.name} exists. Choose another name, or revoke that one.`);
    announce(change, "created", worker.name);
    return { ...worker, token };
  },
});

export const revokeWorker = operation({
  ...common,
  name: "revoke_worker",
  summary: "End a worker's key. The jobs that it holds go back to the queue.",
  http: "POST /workers/:name/revoke",
  who: "admin",
  effect: "write",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string(), revoked: z.literal(true) }),
  async run(change, { name }) {
    const { db } = change;
    const names = (await allWorkers(db).execute()).map((worker) => worker.name);
    if (!names.includes(name)) throw unknownName("worker", name, names);
    await db.deleteFrom("workers").where("name", "=", name).execute();
    for (const job of await allJobs(db).where("status", "in", HELD).where("worker", "=", name).execute()) {
      await handBack(change, job, "The worker was revoked.");
    }
    announce(change, "revoked", name);
    return { name, revoked: true as const };
  },
});

export const listWorkers = operation({
  ...common,
  name: "list_workers",
  summary: "List the workers, and say which are online.",
  http: "GET /workers",
  who: "member",
  effect: "read",
  input: z.object({}),
  output: z.object({
    workers: z.array(
      Identity.extend({
        online: z.boolean(),
        last_seen: z.string().nullable(),
        program: z.string().nullable(),
        sandboxed: z.boolean().nullable(),
        untrusted: z.boolean(),
      }),
    ),
  }),
  async run({ db, now }) {
    const workers = (await allWorkers(db).execute()).map((worker) => ({
      ...worker,
      online: isOnline(worker, now),
      last_seen: isoTime(worker.last_seen_at),
      sandboxed: worker.is_sandboxed === null ? null : worker.is_sandboxed === 1,
      untrusted: worker.program !== null,
    }));
    return { workers };
  },
});
