import { expect, test } from "vitest";
import { startBus } from "#test";

const keyNames = async (person) => (await person.call("list_personal_keys")).keys.map(({ name }) => name);

test("a personal key acts under its person's name, but approves nothing and makes no key", async () => {
  const { codex, owner, withToken } = await startBus();
  const key = withToken((await owner.call("create_personal_key", { name: "laptop" })).token);
  const { result } = await codex.call("post_result", { room: "general", kind: "text", payload: { body: "done" } });

  expect(await key.call("whoami")).toMatchObject({ agent: "owner", is_admin: false });
  expect(await key.outcome("approve_result", { id: result.id })).toBe("forbidden");
  expect(await key.outcome("create_personal_key", { name: "next" })).toBe("forbidden");
});

test("each person names, lists and revokes their own keys alone", async () => {
  const { owner, addPerson, withToken } = await startBus();
  const ada = await addPerson("ada");
  await owner.call("create_personal_key", { name: "laptop" });
  const { name, token } = await ada.call("create_personal_key", { name: "Laptop" });
  expect(await ada.outcome("create_personal_key", { name: "laptop" })).toBe("conflict");
  expect(await keyNames(ada)).toEqual(["ada.laptop"]);

  for (const others of ["owner.laptop", "codex"]) {
    const { code, detail } = await ada.attempt("revoke_personal_key", { name: others });
    expect([code, detail]).toEqual(["not_found", expect.stringContaining("Nearest: ada.laptop.")]);
  }
  await ada.call("revoke_personal_key", { name });
  expect(await withToken(token).outcome("whoami")).toBe("unauthorized");
  expect(await keyNames(owner)).toEqual(["owner.laptop"]);
});

test("a person has at most twenty keys", async () => {
  const { owner } = await startBus({ agents: [] });
  const outcomes = await Promise.all(
    Array.from({ length: 21 }, (_, number) => owner.outcome("create_personal_key", { name: `key-${number}` })),
  );
  expect(outcomes.filter((code) => code !== "ok")).toEqual(["conflict"]);
});
