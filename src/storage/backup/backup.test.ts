import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { newLocation, postgresSuite, scratchFolder, sqlOn, startBus, texts, until } from "#test";
import { backUp, restore } from "./index.ts";

const ENGINE = process.env.TEST_ENGINE;
const archiveIn = () => join(scratchFolder(), "bus.backup");
const mailOf = async (client) => texts(await client.call("read_inbox", { since: 0, limit: 100, peek: true }));

async function backedUpBus(options) {
  const bus = await startBus();
  await bus.codex.call("send_message", { to: "claude", text: "keep me" });
  return { bus, ...(await backUp(bus.env, archiveIn(), options)) };
}

/** Changes an archive's text and packs it again, so that gzip's own checksum holds. */
const rewrite = (file, change) => writeFileSync(file, gzipSync(change(gunzipSync(readFileSync(file)).toString())));

function movingBetween(from, to) {
  test("keys, mail, rooms, tasks, search and sealed secrets work as before, and the sequence goes on", async () => {
    const bus = await startBus({ engine: from });
    const awkward = 'line\u2028break "quoted" \\ 👩‍👩‍👧 \'); drop table messages; --';
    await bus.codex.call("send_message", { to: "claude", text: awkward, idempotency_key: "once" });
    const { seq } = await bus.codex.call("send_room_message", { room: "general", text: "@claude review this" });
    const sealed = bus.app.services.sealer.seal("a secret");
    const { file } = await backUp(bus.env, archiveIn());

    const target = await newLocation(to);
    expect(await restore(target, file)).toMatchObject({ sealing_key: "restored" });
    await bus.restart({ PORT: "0", DATABASE_URL: "", ...target });

    await bus.codex.call("send_message", { to: "claude", text: awkward, idempotency_key: "once" });
    expect(await mailOf(bus.claude)).toEqual([awkward]);
    expect((await bus.claude.call("list_my_tasks")).tasks).toHaveLength(1);
    await until(async () => (await bus.claude.call("search", { query: "quoted" })).hits.length === 1);
    expect(bus.app.services.sealer.unseal(sealed)).toBe("a secret");
    expect((await bus.claude.call("send_room_message", { room: "general", text: "back" })).seq).toBeGreaterThan(seq);
  });

  test("a table that no migration makes comes back with its rows, keys, defaults and numbering", async () => {
    const bus = await startBus({ engine: from });
    const [serial, bytes] = from === "sqlite" ? ["integer", "blob"] : ["bigint generated always as identity", "bytea"];
    await sqlOn(
      bus.env,
      `create table "user ""table""" (id ${serial} primary key, code text not null unique, price double precision,
         done boolean default false, note text default 'it''s new', day date, photo ${bytes}, big bigint)`,
      `create table children (parent bigint references "user ""table""" (id) on delete cascade, owner text references members)`,
      "create index children_by_owner on children (owner, parent)",
      `insert into "user ""table""" (code, price, done, day, photo, big)
         values ('007', 0.1, true, '2026-03-04', ${from === "sqlite" ? "x'00ff'" : "'\\x00ff'"}, 9007199254740991)`,
      "insert into children values (1, 'codex')",
    );
    const target = await newLocation(to);
    await restore(target, (await backUp(bus.env, archiveIn())).file);

    const [old, added] = await sqlOn(
      target,
      `insert into "user ""table""" (code) values ('008')`,
      `select id, code, price, cast(done as integer) as done, note, cast(day as text) as day, photo, big
       from "user ""table""" order by id`,
    );
    expect(old).toMatchObject({ id: 1, code: "007", price: 0.1, done: 1, day: "2026-03-04", big: 2 ** 53 - 1 });
    expect([...old.photo]).toEqual([0, 255]);
    expect(added).toMatchObject({ id: 2, done: 0, note: "it's new" });
    await expect(sqlOn(target, `insert into "user ""table""" (code) values ('007')`)).rejects.toThrow(/unique/i);
    await expect(sqlOn(target, "insert into children values (1, 'nobody')")).rejects.toThrow(/foreign key/i);
    expect(
      await sqlOn(target, "drop index children_by_owner", `delete from "user ""table"""`, "select * from children"),
    ).toEqual([]);
  });
}

describe(`from ${ENGINE} to ${ENGINE}`, () => movingBetween(ENGINE, ENGINE));
const OTHER = ENGINE === "sqlite" ? "postgres" : "sqlite";
postgresSuite(`from ${ENGINE} to ${OTHER}`, () => movingBetween(ENGINE, OTHER));

test("a backup taken during writes holds one moment: each sender's mail up to some point, with its events", async () => {
  const bus = await startBus();
  let isSending = true;
  const send = (n) => bus.codex.call("send_message", { to: "claude", kind: "note", text: `${n} ${"x".repeat(9000)}` });
  await Promise.all(Array.from({ length: 260 }, (_, n) => send(n)));
  const sending = (async () => {
    for (let n = 260; isSending; n++) await send(n);
  })();
  const stages = new Set();
  const progress = (stage) => stages.add(stage);
  const { file } = await backUp(bus.env, archiveIn(), { progress });
  isSending = false;
  await sending;

  const target = await newLocation();
  await restore(target, file, progress);
  const [counts] = await sqlOn(
    target,
    `select (select count(*) from messages) as messages, (select count(*) from events where type = 'message.sent') as sent,
       (select max(seq) from events) as last, (select value from sequence) as head`,
  );
  expect(counts.messages).toBeGreaterThanOrEqual(260);
  expect(counts).toMatchObject({ sent: counts.messages, last: counts.head });
  expect([...stages]).toEqual(["Copying rows", "Checking", "Restoring"]);
});

test("stored files come back byte for byte, and they and the archive are private", async () => {
  const bus = await startBus();
  const stored = {
    "ab/large.bin": randomBytes(1_200_000),
    "ab/cd/empty": Buffer.alloc(0),
    "é 1.txt": Buffer.from("x"),
  };
  mkdirSync(join(bus.env.AGENT_BUS_DATA_DIR, "files/ab/cd"), { recursive: true });
  for (const [path, bytes] of Object.entries(stored))
    writeFileSync(join(bus.env.AGENT_BUS_DATA_DIR, "files", path), bytes);
  const { file } = await backUp(bus.env, archiveIn());

  const target = await newLocation();
  expect(await restore(target, file)).toMatchObject({ files: 3 });
  for (const [path, bytes] of Object.entries(stored)) {
    const restored = join(target.AGENT_BUS_DATA_DIR, "files", path);
    expect(readFileSync(restored).equals(bytes)).toBe(true);
    expect(statSync(restored).mode & 0o777).toBe(0o600);
  }
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("a damaged archive is refused, and the target stays free for a whole one", async () => {
  const { file } = await backedUpBus();
  const whole = readFileSync(file);
  const flipped = Buffer.from(whole);
  flipped[whole.length >> 1] ^= 1;
  const damages = [
    () => writeFileSync(file, ""),
    () => writeFileSync(file, "just some text"),
    () => writeFileSync(file, whole.subarray(0, -9)),
    () => writeFileSync(file, flipped),
    () => rewrite(file, (text) => text.replace(/^.*keep me.*\n/m, "")),
    () => rewrite(file, (text) => text.replace(/(?<=\n).*\n$/, "")),
    () => rewrite(file, (text) => text.replace('"type":"text"', '"type":"text); drop table members; --"')),
    () => rewrite(file, (text) => text.replace("\n", '\n{"is":"bytes","path":"../escaped","base64":""}\n')),
  ];
  const target = await newLocation();
  for (const damage of damages) {
    damage();
    await expect(restore(target, file)).rejects.toThrow(/is damaged.*Nothing was restored/);
    writeFileSync(file, whole);
  }
  expect((await restore(target, file)).rows).toBeGreaterThan(0);
});

test("a database in use is refused and left alone", async () => {
  const { bus, file } = await backedUpBus();
  await bus.codex.call("send_message", { to: "claude", text: "later" });
  await expect(restore(bus.env, file)).rejects.toThrow(/is in use for other data/);
  expect(await mailOf(bus.claude)).toEqual(["keep me", "later"]);
});

test("an archive from a newer version is refused", async () => {
  const { file } = await backedUpBus();
  rewrite(file, (text) => text.replace('"migrations":[', '"migrations":["999-future",'));
  await expect(restore(await newLocation(), file)).rejects.toThrow(/newer agent-bus/);
});

test("a backup replaces an earlier backup, but no other file", async () => {
  const { bus, file } = await backedUpBus();
  await backUp(bus.env, file);
  writeFileSync(file, "my notes");
  await expect(backUp(bus.env, file)).rejects.toThrow(/is no agent-bus backup/);
  expect(readFileSync(file, "utf8")).toBe("my notes");
});

test("a mistyped data folder gives an error, not an empty backup", async () => {
  const file = archiveIn();
  await expect(backUp(await newLocation(), file)).rejects.toThrow(/nothing to back up/);
  expect(existsSync(file)).toBe(false);
});

test("without its key, a restored server starts only once it is given that key", async () => {
  const { bus, file, holds_sealing_key } = await backedUpBus({ withoutKey: true });
  const key = readFileSync(join(bus.env.AGENT_BUS_DATA_DIR, "sealing.key"), "utf8").trim();
  expect(holds_sealing_key).toBe(false);
  expect(gunzipSync(readFileSync(file)).toString()).not.toContain(key);

  const target = await newLocation();
  await expect(restore({ ...target, AGENT_BUS_SEALING_KEY: "x".repeat(32) }, file)).rejects.toThrow(/is not the key/);
  expect(await restore(target, file)).toMatchObject({ sealing_key: "missing" });
  await expect(bus.restart(target)).rejects.toThrow(/AGENT_BUS_SEALING_KEY does not match/);
  await bus.start({ PORT: "0", AGENT_BUS_SEALING_KEY: key });
  expect(await mailOf(bus.claude)).toEqual(["keep me"]);
});
