import { expect, onTestFinished, test } from "vitest";
import { BusError } from "#kernel";
import { newLocation } from "#test";
import { createDb } from "./db.ts";
import { unavailable } from "./engine.ts";
import { openEngine } from "./location.ts";
import { headSeq } from "./sequence.ts";
import { upgrade } from "./upgrade.ts";
import { WriteQueue } from "./write-queue.ts";

/** A queue on a real engine. `beforeCommit` runs inside each transaction, after all of its writes. */
async function openQueue({ beforeCommit = () => {} } = {}) {
  const location = await newLocation();
  const engine = await openEngine(location);
  await upgrade(engine, location);
  const transact = (work) =>
    engine.transact(async (connection) => {
      const result = await work(connection);
      await beforeCommit();
      return result;
    });
  const queue = new WriteQueue({ ...engine, transact });
  onTestFinished(() => queue.close().then(engine.close));
  const db = createDb(engine.dialect, engine.reader);
  const keys = async () =>
    (await db.selectFrom("lockouts").select("key").orderBy("key").execute()).map(({ key }) => key);
  return { queue, db, keys };
}

/** A write that stores one row and gives its place in the sequence. */
const put =
  (key) =>
  async ({ db, nextSeq }) => {
    const seq = nextSeq();
    await db.insertInto("lockouts").values({ key, failures: 0, ends_at: 0 }).execute();
    return seq;
  };

const settle = async (writes) => (await Promise.allSettled(writes)).map(({ value, reason }) => value ?? reason);

test("writes that wait together share one commit, and are numbered in order", async () => {
  let commits = 0;
  const { queue, db } = await openQueue({ beforeCommit: () => commits++ });
  expect(await Promise.all(["a", "b", "c"].map((key) => queue.write(put(key))))).toEqual([1, 2, 3]);
  expect([commits, await headSeq(db)]).toEqual([1, 3]);
});

test("a write that throws or breaks a constraint leaves nothing, not even a gap, and spoils no other", async () => {
  const { queue, keys } = await openQueue();
  const refusal = new Error("changed its mind");
  const halfDone = (transaction) => put("b")(transaction).then(() => Promise.reject(refusal));
  const writes = [put("a"), halfDone, put("a"), put("c")].map((work) => queue.write(work));
  expect(await settle(writes)).toEqual([1, refusal, expect.any(Error), 2]);
  expect(await keys()).toEqual(["a", "c"]);
});

test("a write that finds some other service unavailable spoils no other, but a fault of the database does", async () => {
  const { queue, keys } = await openQueue();
  const around = (error, before, after) =>
    settle([put(before), () => Promise.reject(error), put(after)].map((work) => queue.write(work)));
  const [noModel, fault] = [new BusError("unavailable", "No model is set."), unavailable("the disk is full")];
  expect(await around(noModel, "a", "b")).toEqual([1, noModel, 2]);
  expect(await around(fault, "c", "d")).toEqual([fault, fault, fault]);
  expect(await keys()).toEqual(["a", "b"]);
});

test("before the commit nobody is answered, and no reader sees the rows", async () => {
  const seen = [];
  const { queue, keys, db } = await openQueue({ beforeCommit: async () => seen.push(await keys(), await headSeq(db)) });
  await Promise.all(["a", "b"].map((key) => queue.write(put(key)).then(() => seen.push(key))));
  expect(seen).toEqual([[], 0, "a", "b"]);
});

test("when a commit fails every write in it is refused, and the queue goes on", async () => {
  const faults = [unavailable("the disk is full")];
  const [fault] = faults;
  const { queue, keys } = await openQueue({ beforeCommit: () => faults.length > 0 && Promise.reject(faults.pop()) });
  expect(await settle(["a", "b"].map((key) => queue.write(put(key))))).toEqual([fault, fault]);
  expect([await queue.write(put("c")), await keys()]).toEqual([1, ["c"]]);
});

test("closing finishes the writes that wait, and refuses later ones", async () => {
  const { queue, keys } = await openQueue();
  const waiting = queue.write(put("a"));
  await queue.close();
  expect([await keys(), await waiting]).toEqual([["a"], 1]);
  await expect(queue.write(put("b"))).rejects.toMatchObject({ code: "unavailable" });
});
