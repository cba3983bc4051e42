import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { KINDS } from "#app";
import { SERVER, TOOLSETS } from "#kernel";
import { headSeq } from "#storage";
import { startBus, until } from "#test";
import { MAKERS } from "../../test/support/makers.ts";
import { enrol } from "../bus/members/enrolment.ts";
import { isFileable } from "./items/filing.ts";
import { visibilitiesOf } from "./items/kind.ts";

// The rule, written out by hand. A stranger is an agent without the workspace toolset.
const SEES = {
  personal: ["maker"],
  private: ["maker", "administrator"],
  unlisted: ["maker", "administrator"],
  workspace: ["maker", "administrator", "member"],
  public: ["maker", "administrator", "member"],
};
const EDITS = { ...SEES, public: ["maker", "administrator"] };
const MANAGES = { ...SEES, workspace: ["maker", "administrator"], public: ["maker", "administrator"] };

/** One item of the kind for each visibility and one in the trash, all made by codex and filed in a shared collection. */
async function sceneFor(kind) {
  const bus = await startBus({ toolsets: [...TOOLSETS] });
  const { codex, claude, owner } = bus;
  await bus.app.services.write(SERVER, (change) => enrol(change, { name: "pat", type: "person", toolsets: TOOLSETS }));
  const ownersKey = bus.withToken((await bus.admin("create_key", { agent: "owner" })).token);
  const stranger = await bus.register("stranger");
  const commandLine = {
    attempt: (name, input) =>
      bus.admin(name, input).then(
        (result) => ({ code: "ok", result }),
        ({ code }) => ({ code }),
      ),
  };
  const callers = [
    ["maker", "over MCP", codex],
    ["maker", "over REST", codex.over("rest")],
    ["member", "over MCP", claude],
    ["member", "over REST", claude.over("rest")],
    ["member", "in a browser", await bus.signIn("pat")],
    ["member", "with an administrator's key", ownersKey],
    ["administrator", "in a browser", owner],
    ["administrator", "on the command line", commandLine],
    ["stranger", "over MCP", stranger],
    ["stranger", "over REST", stranger.over("rest")],
  ].map(([role, way, client]) => ({ role, who: `${role} ${way}`, client }));

  const box = await codex.call("create_collection", { name: "Box", visibility: "workspace" });
  const since = await headSeq(bus.app.services.db);
  async function make(visibility, title) {
    await codex.call(...MAKERS[kind.name](title));
    const { id } = (await codex.call("list_items", { kind: kind.name, q: title })).items[0];
    await codex.call("share_items", { ids: [id], visibility });
    if (isFileable(kind)) await codex.call("add_to_collection", { collection: box.id, id });
    return { id, title, visibility };
  }
  const items = [];
  for (const visibility of visibilitiesOf(kind)) items.push(await make(visibility, `walrus ${visibility}x`));
  const trashed = await make(visibilitiesOf(kind).at(-1), "walrus trashedx");
  await codex.call("archive_items", { ids: [trashed.id] });
  return { bus, callers, box, since, items, trashed };
}

const seenBy = (role, items) => items.filter(({ visibility }) => SEES[visibility].includes(role));
const idsOf = (rows = []) => rows.map(({ id }) => id).sort();
const refusalOf = (role, visibility) =>
  role === "stranger" || SEES[visibility].includes(role) ? "forbidden" : "not_found";

/** The operations under the same path as the one that makes the kind. */
function operationsOf(bus, kind) {
  const { operations } = bus.app.dispatcher;
  const rootOf = ({ http }) => http.split("/")[1];
  const root = rootOf(operations.find(({ name }) => name === MAKERS[kind.name]("")[0]));
  return operations.filter((operation) => rootOf(operation) === root && operation.who === "member");
}

/** What the event stream has carried by the time that it brings the event `last`. */
async function streamed(client, since, last) {
  const caller = new AbortController();
  onTestFinished(() => caller.abort());
  const path = `${client.cookie ? "/chat/api" : "/api"}/events?since=${since}`;
  const { body } = await client.send("GET", path, undefined, { signal: caller.signal });
  const lines = [];
  createInterface(Readable.fromWeb(body))
    .on("line", (line) => lines.push(line))
    .on("error", () => {});
  await until(() => lines.some((line) => line.includes(last)));
  return lines.join();
}

test("every kind of item has a maker in test/support/makers.ts", () => {
  expect(Object.keys(MAKERS).sort()).toEqual(KINDS.map(({ name }) => name).sort());
});

describe.each(KINDS.map((kind) => [kind.name, kind]))("a %s", (_, kind) => {
  test("is read, listed, found, counted and heard of by exactly those who may see it", async () => {
    const { bus, callers, box, since, items, trashed } = await sceneFor(kind);
    await bus.register("last_to_join");
    const ownReads = operationsOf(bus, kind).filter(({ effect }) => effect === "read");

    for (const { role, who, client } of callers) {
      const read = async (name, input) => (await client.attempt(name, input)).result;
      const seen = seenBy(role, items);
      const hidden = items.filter((item) => !seen.includes(item));

      for (const item of [...items, trashed]) {
        const expected = seen.includes(item) ? "ok" : role === "stranger" ? "forbidden" : "not_found";
        for (const id of [item.id, item.title]) {
          expect((await client.attempt("get_item", { id })).code, `${who} reads ${item.title}`).toBe(expected);
        }
      }
      expect(idsOf((await read("list_items", { q: "walrus" }))?.items), `${who} lists`).toEqual(idsOf(seen));
      const { hits } = await read("search", { query: "walrus" });
      expect(idsOf(hits.filter(({ type }) => type === kind.name)), `${who} searches`).toEqual(idsOf(seen));
      expect(idsOf((await read("list_items", { archived: true }))?.items), `${who} opens the trash`).toEqual(
        MANAGES[trashed.visibility].includes(role) ? [trashed.id] : [],
      );

      if (isFileable(kind) && role !== "stranger") {
        const contents = await read("get_collection", { id: box.id });
        const chars = contents.items.reduce((sum, { title, text }) => sum + title.length + text.length, 0);
        const size = { item_count: seen.length, counts: { [kind.name]: seen.length }, tokens: Math.ceil(chars / 4) };
        expect(idsOf(contents.items), `${who} reads the collection`).toEqual(idsOf(seen));
        expect(idsOf((await read("list_items", { collection: box.id })).items), who).toEqual(idsOf(seen));
        expect((await read("list_collections", { q: "Box" })).collections, who).toMatchObject([size]);
        expect(await read("measure_collections", { collections: [box.id] }), who).toMatchObject(size);
      }

      const changes = JSON.stringify(await read("list_changes", { since, limit: 100 }));
      const events = client.send ? [changes, await streamed(client, since, "last_to_join")] : [changes];
      for (const { id, title } of seen)
        for (const heard of events) expect(heard, `${who} hears of ${title}`).toContain(id);

      // Nothing else that the caller can read gives a hidden item away.
      const answers = [hits, await read("list_activity", { limit: 100 })];
      for (const { name } of ownReads) {
        const inputs = [{}, ...hidden.map(({ id }) => ({ id }))];
        for (const input of inputs) answers.push(await read(name, input));
      }
      const everything = JSON.stringify([answers, events]);
      for (const { id, title } of hidden) {
        expect(everything, `${who} learns of ${title}`).not.toContain(id);
        expect(everything, `${who} learns of ${title}`).not.toContain(title);
      }
    }
  });

  test("is changed, shared, filed and deleted only by those who may", async () => {
    const { bus, callers, box, items, trashed } = await sceneFor(kind);
    const ownWrites = operationsOf(bus, kind).filter(({ effect, http }) => effect !== "read" && http.includes("/:id"));
    const update = ownWrites.find(({ http }) => /^PATCH \/[\w-]+\/:id$/.test(http));
    const versionOf = async (id) => (await bus.codex.call("get_item", { id })).version;

    for (const { role, who, client } of callers) {
      const outcome = async (name, input) => (await client.attempt(name, input)).code;
      for (const { id, title, visibility } of items) {
        const expected = (allowed) => (allowed[visibility].includes(role) ? "ok" : refusalOf(role, visibility));
        const ids = [id];
        expect(await outcome("share_items", { ids, visibility }), `${who} shares ${title}`).toBe(expected(MANAGES));
        expect(await outcome("archive_items", { ids }), `${who} deletes ${title}`).toBe(expected(MANAGES));
        if (expected(MANAGES) === "ok") expect(await outcome("restore_items", { ids }), who).toBe("ok");

        if (isFileable(kind)) {
          for (const name of ["remove_from_collection", "add_to_collection"]) {
            expect(await outcome(name, { collection: box.id, id }), `${who}: ${name} ${title}`).toBe(expected(SEES));
          }
        }

        const [, made] = MAKERS[kind.name](title);
        if (update) expect(await outcome(update.name, { ...made, id }), `${who} edits ${title}`).toBe(expected(EDITS));
        if (expected(EDITS) === "ok") continue;
        const version = await versionOf(id);
        for (const { name } of ownWrites) {
          const code = await outcome(name, { ...made, id });
          if (!SEES[visibility].includes(role)) expect(code, `${who}: ${name} ${title}`).not.toBe("ok");
        }
        expect(await versionOf(id), `${who} changed ${title}`).toBe(version);
      }

      if (MANAGES[trashed.visibility].includes(role)) continue;
      for (const name of ["restore_items", "destroy_items"]) {
        const expected = role === "stranger" ? "forbidden" : "not_found";
        expect(await outcome(name, { ids: [trashed.id] }), `${who}: ${name}`).toBe(expected);
      }
    }
  });
});
