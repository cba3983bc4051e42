import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { IS_FULL_RUN, report } from "#test";
import { eventually } from "./servers.ts";

const RETRY_MS = 20;

/** Each sends one message at a time. `hasty` has no idempotency key, and so never repeats a call that failed. */
const SENDERS = {
  steady: { operation: "send_message", input: { to: "reader", kind: "note" } },
  hasty: { operation: "send_message", input: { to: "reader", kind: "note" }, isKeyless: true },
  poster: { operation: "send_room_message", input: { room: "general" } },
  /** Nobody answers, so a job must expire each of these and say so once. */
  asker: { operation: "send_message", input: { to: "silent" }, restMs: 50 },
};
const MAIL = ["read_inbox", { limit: 100, peek: true }];
const POSTS = ["read_room", { limit: 100, room: "general" }];

const brief = ({ message_id, text }) => `${message_id} ${text.trim()}`;

async function readAll(client, [operation, input]) {
  const messages = [];
  for (let page = { cursor: 0, more: true }; page.more; messages.push(...page.messages)) {
    page = await client.call(operation, { ...input, since: page.cursor });
  }
  return messages;
}

/** Senders and readers that go on through any fault, and keep their own record of what they were told. */
export function startWorkload(site, { bytes = 200 } = {}) {
  const acknowledged = Object.fromEntries(Object.keys(SENDERS).map((name) => [name, []]));
  const inDoubt = new Set();
  const surprises = [];
  const heard = { mail: [], posts: [] };
  let isRunning = true;
  let isAbandoned = false;
  onTestFinished(() => {
    [isRunning, isAbandoned] = [false, true];
  });

  /** A dead server and `unavailable` are the only failures that a fault may cause. */
  async function attempt(client, operation, input) {
    const { code, result, detail } = await client.attempt(operation, input).catch(() => ({ code: "unavailable" }));
    if (code !== "ok" && code !== "unavailable") surprises.push(`${operation}: ${code}: ${detail}`);
    if (!result) await sleep(RETRY_MS);
    return result;
  }

  async function send([name, { operation, input, isKeyless, restMs = 0 }]) {
    const client = site.client(name);
    for (let count = 0; isRunning; count++) {
      const label = `${name}-${count}`;
      const message = { ...input, text: label.padEnd(bytes), idempotency_key: isKeyless ? undefined : label };
      let sent = await attempt(client, operation, message);
      while (!sent && !isKeyless && !isAbandoned) sent = await attempt(client, operation, message);
      if (sent) acknowledged[name].push(brief({ ...sent, text: label }));
      else inDoubt.add(label);
      await sleep(restMs);
    }
  }

  async function follow(record, [operation, input], restMs) {
    const client = site.client("reader");
    for (let since = 0; isRunning; ) {
      const page = await attempt(client, operation, { ...input, since });
      if (page?.reset) surprises.push(`${operation} lost its place at ${since}`);
      record.push(...(page?.messages ?? []).map(brief));
      since = page?.cursor ?? since;
      if (!page?.more) await sleep(restMs);
    }
  }

  const running = Promise.all([
    ...Object.entries(SENDERS).map(send),
    follow(heard.mail, ["read_inbox", { limit: 100, wait_seconds: 1 }], 0),
    follow(heard.posts, POSTS, RETRY_MS),
  ]);
  const counts = () => [...Object.values(acknowledged), heard.mail, heard.posts].map((record) => record.length);

  return {
    /** Resolves once every sender and reader has got further. */
    async progress() {
      const before = counts();
      await eventually(() => surprises.length > 0 || counts().every((count, index) => count > before[index]));
      expect(surprises).toEqual([]);
    },

    /** Stops, and holds what is stored against the records. */
    async verify(title) {
      await this.progress();
      isRunning = false;
      await running;
      expect(surprises).toEqual([]);

      const reader = site.client("reader");
      const [mail, posts] = [await readAll(reader, MAIL), await readAll(reader, POSTS)];
      await expectJobsToRun(site);
      const requests = (await readAll(site.client("silent"), MAIL)).filter(({ from }) => from === "asker");
      const stored = [...mail, ...posts, ...requests];

      for (const [name, record] of Object.entries(acknowledged)) {
        const certain = stored.filter(({ from, text }) => from === name && !inDoubt.has(text.trim()));
        expect(certain.map(brief), `what ${name} was told is stored, once and in order`).toEqual(record);
      }
      expect(new Set(stored.map(({ text }) => text)).size, "nothing is stored twice").toBe(stored.length);
      expect(heard.mail, "the reader skipped and repeated no mail").toEqual(
        mail.slice(0, heard.mail.length).map(brief),
      );
      expect(heard.posts, "nor any post").toEqual(posts.slice(0, heard.posts.length).map(brief));

      const notices = await readAll(site.client("asker"), MAIL);
      const [expired, asked] = [
        notices.map((each) => /msg_\w+/.exec(each.text)[0]),
        requests.map((each) => each.message_id),
      ];
      expect(expired.sort(), "each request expired, with one notice").toEqual(asked.sort());
      await expectSoundDatabase(site);
      report(
        `${title}: ${Object.values(acknowledged).flat().length} writes acknowledged, ${asked.length} deadlines met`,
      );
    },
  };
}

/** A job that a dead server held waits for its lease to end. Only the full run sits that out. */
export async function outliveLeases(site) {
  if (IS_FULL_RUN) return;
  await site.sql(
    "update jobs set run_at = 0 where attempts > 0",
    "update wakes set due_at = 0 where state = 'sending'",
  );
}

async function expectJobsToRun(site) {
  await outliveLeases(site);
  await eventually(async () => {
    const [{ count }] = await site.sql(
      `select (select count(*) from messages where kind = 'request' and deadline_at is not null)
         + (select count(*) from jobs where attempts > 0 or run_at <= ${Date.now()}) as count`,
    );
    return count === 0;
  });
}

async function expectSoundDatabase(site) {
  const [log] = await site.sql("select count(*) as events, (select value from sequence) as head from events");
  expect(log.events, "the event log has no gap").toBe(log.head);
  if (site.env.DATABASE_URL) return;
  expect(await site.sql("pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
  expect(await site.sql("pragma foreign_key_check")).toEqual([]);
}
