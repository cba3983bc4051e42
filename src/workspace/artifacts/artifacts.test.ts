import { describe, expect, test } from "vitest";
import { startBus, until } from "#test";
import { PNG } from "../../../test/support/images.ts";

async function withRunbook(fields = {}) {
  const bus = await startBus({ toolsets: ["bus", "workspace"] });
  const made = await bus.codex.call("create_artifact", { title: "Runbook", content: "restart the walrus", ...fields });
  return { ...bus, made, id: made.id };
}

const history = async (client, id) => (await client.call("list_artifact_versions", { id })).versions;

test("a script creates, lists, replaces and deletes artifacts over REST", async () => {
  const { codex } = await startBus({ toolsets: ["bus", "workspace"] });
  const rest = async (method, path, body) => {
    const response = await codex.send(method, `/api/artifacts${path}`, body);
    return { status: response.status, ...(await response.json()) };
  };
  const code = await rest("POST", "", { title: "Deploy", content: "ls\r\n", type: "Code", language: "sh" });
  expect(code).toMatchObject({ status: 201, type: "code", content: "ls\r\n", public_slug: null, share_url: null });
  const notes = await rest("POST", "", {
    title: "Notes",
    content: "hi",
    type: "poem",
    visibility: 7,
    collection: "Ops",
  });
  expect(notes).toMatchObject({ type: "markdown", visibility: "private", language: null, collections: ["Ops"] });

  const titles = async (query) => (await rest("GET", query)).artifacts.map(({ title }) => title);
  expect(await titles("")).toEqual(["Notes", "Deploy"]);
  expect(await titles("?type=code")).toEqual(["Deploy"]);
  expect(await titles("?q=OTE&collection=ops")).toEqual(["Notes"]);
  expect((await rest("GET", "")).artifacts[0]).not.toHaveProperty("content");
  expect((await rest("GET", "?include=content")).artifacts[0]).toMatchObject({ content: "hi", chars: 2 });

  expect(await rest("PUT", `/${code.id}`, { language: null })).toMatchObject({ language: null, content: "ls\r\n" });
  expect(await rest("DELETE", `/${notes.id}`)).toMatchObject({ deleted: true, id: notes.id });
  expect(await titles("")).toEqual(["Deploy"]);
  expect(await titles("?archived=true")).toEqual(["Notes"]);
});

test("a visibility that is no text counts as absent", async () => {
  expect((await withRunbook({ visibility: { toString: 1 } })).made).toMatchObject({ visibility: "private" });
});

test("blank or overlong content is refused, and the artifact stays as it was", async () => {
  const { codex, id } = await withRunbook();
  expect(await codex.outcome("create_artifact", { title: "Empty", content: "" })).toBe("invalid");
  expect(await codex.outcome("update_artifact", { id, content: " \n" })).toBe("invalid");
  expect(await codex.outcome("update_artifact", { id, content: "x".repeat(500_001) })).toBe("too_long");
  expect(await codex.call("get_artifact", { title: "runbook" })).toMatchObject({
    content: "restart the walrus",
    version: 1,
  });
});

test("find and replace changes the one place that matches, and takes its text literally", async () => {
  const { codex, id } = await withRunbook({ content: "one two two" });
  const edit = (fields) => codex.attempt("update_artifact", { id, ...fields });
  expect((await edit({ find: "two", replace: "2" })).detail).toMatch(/occurs 2 times/);
  expect((await edit({ find: "three", replace: "3" })).detail).toMatch(/not in the content/);
  expect((await edit({ find: "one two two" })).detail).toMatch(/empty/);
  expect((await edit({ replace: "all" })).code).toBe("invalid");
  expect((await edit({ find: "one", replace: "$& 1" })).result.content).toBe("$& 1 two two");
  expect((await edit({ find: "$& ", replace: "" })).result.content).toBe("1 two two");
});

describe("versions", () => {
  test("each text is kept with its author, and restoring one keeps the text that it replaces", async () => {
    const { codex, claude, id } = await withRunbook();
    await codex.call("update_artifact", { id, visibility: "workspace" });
    await claude.call("update_artifact", { id, title: "Steps", content: "<p>feed it</p>", type: "html" });
    expect(await history(codex, id)).toMatchObject([
      { version: 3, saved_by: "claude", title: "Steps" },
      { version: 1, saved_by: "codex", title: "Runbook" },
    ]);

    expect(await codex.outcome("restore_artifact_version", { id, number: 1, version: 2 })).toBe("conflict");
    expect(await codex.outcome("restore_artifact_version", { id, number: 2 })).toBe("not_found");
    const restored = await codex.call("restore_artifact_version", { id, number: 1 });
    expect(restored).toMatchObject({ title: "Runbook", content: "restart the walrus", type: "markdown", version: 4 });
    expect(await codex.call("get_artifact_version", { id, number: 3 })).toMatchObject({
      content: "<p>feed it</p>",
      untrusted: true,
    });
  });

  test("only the last fifty are kept", async () => {
    const { codex, id } = await withRunbook();
    for (let n = 2; n <= 52; n++) await codex.call("update_artifact", { id, content: `text ${n}` });
    const versions = await history(codex, id);
    expect([versions.length, versions[0].version, versions.at(-1).version]).toEqual([50, 52, 3]);
  });

  test("another member gets only the texts that the workspace was shown", async () => {
    const { codex, claude, owner, id } = await withRunbook({ content: "the key is 1234" });
    await codex.call("update_artifact", { id, content: "ask for the key" });
    await codex.call("share_items", { ids: [id], visibility: "workspace" });
    await codex.call("update_artifact", { id, content: "the key is 5678", visibility: "private" });
    await codex.call("update_artifact", { id, content: "ask again", visibility: "workspace" });

    expect(await history(claude, id)).toMatchObject([{ version: 5 }, { version: 2 }]);
    for (const name of ["get_artifact_version", "restore_artifact_version"])
      for (const number of [1, 4]) expect(await claude.outcome(name, { id, number }), name).toBe("not_found");
    for (const client of [codex, owner]) expect(await history(client, id)).toHaveLength(4);
  });

  test("a reader of a public artifact cannot read what was taken out of it, or change it", async () => {
    const { codex, claude, id } = await withRunbook({ content: "the key is 1234" });
    await codex.call("update_artifact", { id, content: "ask for the key", visibility: "public" });
    expect((await claude.call("get_artifact", { id })).content).toBe("ask for the key");
    for (const name of [
      "list_artifact_versions",
      "get_artifact_version",
      "restore_artifact_version",
      "save_artifact_state",
    ])
      expect(await claude.outcome(name, { id, number: 1 }), name).toBe("forbidden");
    expect(await claude.outcome("set_artifact_password", { id, password: "locked by me" })).toBe("forbidden");
  });
});

describe("a page's state", () => {
  test("saving it makes no version, so an edit that began earlier still goes through", async () => {
    const { codex, owner, id, made } = await withRunbook({ type: "html" });
    await owner.call("save_artifact_state", { id, state: ["milk", null, ""] });
    expect((await codex.call("get_artifact", { id })).state).toEqual(["milk", null, ""]);
    await codex.call("update_artifact", { id, data: { done: true } });
    expect(await history(codex, id)).toHaveLength(1);

    const edited = await codex.call("update_artifact", { id, content: "new", version: made.version });
    expect(edited).toMatchObject({ state: { done: true }, untrusted: true });
  });

  test("too much of it is refused, and the last is kept", async () => {
    const { codex, id } = await withRunbook({ type: "html", state: { n: 1 } });
    expect(await codex.outcome("save_artifact_state", { id, state: "x".repeat(200_000) })).toBe("too_long");
    expect((await codex.call("get_artifact", { id })).state).toEqual({ n: 1 });
  });
});

test("an image is served at its path until its artifact is destroyed, and only editors may add one", async () => {
  const { codex, claude, id, url } = await withRunbook({ visibility: "public" });
  const add = (client, name, bytes) => client.upload(`/artifacts/${id}/images`, name, bytes);
  expect((await add(claude, "a.png", PNG)).status).toBe(403);
  expect((await add(codex, "a.png", "<svg onload=alert(1)/>")).detail).toMatch(/not a PNG/);

  const { path } = await add(codex, "a.png", PNG);
  expect(Buffer.from(await (await fetch(url + path)).arrayBuffer())).toEqual(PNG);
  await codex.call("delete_artifact", { id, permanent: true });
  await until(async () => (await fetch(url + path)).status === 404);
});
