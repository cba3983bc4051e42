import { expect, test } from "vitest";
import { startBus } from "#test";

const start = () => startBus({ toolsets: ["bus", "workspace"] });
const entry = { term: "SLA", definition: "what we promise", notes: "see the walrus contract", source: "legal" };

test("the glossary is in alphabetical order whatever the case, and a term may be defined twice", async () => {
  const { codex } = await start();
  for (const term of ["beta", "Gamma", "Alpha", "beta"]) await codex.call("create_term", { ...entry, term });
  expect((await codex.call("list_terms")).terms.map(({ term }) => term)).toEqual(["Alpha", "beta", "beta", "Gamma"]);
});

test("a model's null or empty field changes nothing, and clear empties it", async () => {
  const { codex } = await start();
  const { id } = await codex.call("create_term", entry);
  expect(await codex.call("update_term", { id, notes: null, source: "" })).toMatchObject(entry);
  expect(await codex.call("update_term", { id, clear: ["notes"] })).toMatchObject({ ...entry, notes: "" });
  expect(await codex.outcome("update_term", { id, clear: ["definition"] })).toBe("invalid");
});

test("over REST, a null or empty field is emptied and one that is left out stays", async () => {
  const { codex } = await start();
  expect((await codex.send("POST", "/api/terms", entry)).status).toBe(201);
  expect(await (await codex.send("PUT", "/api/terms/SLA", { notes: null })).json()).toMatchObject({
    ...entry,
    notes: "",
  });
  expect(await codex.over("rest").call("update_term", { id: "SLA", source: "" })).toMatchObject({ source: "" });
});

test("search follows a term's definition and notes as they change", async () => {
  const { codex } = await start();
  const { id } = await codex.call("create_term", entry);
  const hits = async (query) => (await codex.call("search", { query })).hits;
  expect(await hits("promise walrus")).toMatchObject([{ id, type: "term", title: "SLA" }]);
  await codex.call("update_term", { id, notes: "see the narwhal contract" });
  expect([(await hits("walrus")).length, (await hits("narwhal")).length]).toEqual([0, 1]);
});

test("a blank or overlong field is refused by name", async () => {
  const { codex } = await start();
  expect((await codex.attempt("create_term", { ...entry, term: " " })).detail).toContain("term must not be empty");
  expect((await codex.attempt("create_term", { ...entry, notes: "x".repeat(4001) })).detail).toContain(
    "notes must be at most 4000",
  );
});
