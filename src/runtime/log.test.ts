import { expect, test } from "vitest";
import { SERVER } from "#kernel";
import { startBus } from "#test";

test("each call logs one line, with who called what and how it ended, and nothing that they wrote", async () => {
  const { codex, log } = await startBus();
  log.length = 0;
  const { message_id } = await codex.call("send", { to: "claude", text: "a secret", subject: "a secret" });
  await codex.over("rest").attempt("send_message", { to: "a secret", text: "a secret" });
  await codex.attempt("a-secret");
  await codex.send("POST", "/api/send", undefined, { headers: { authorization: "Bearer a-secret" } });

  expect(log).toMatchObject([
    { surface: "mcp", operation: "send_message", caller: "codex", message_id, outcome: "ok" },
    { surface: "rest", operation: "send_message", caller: "codex", outcome: "not_found" },
    { surface: "mcp", caller: "codex", outcome: "not_found" },
  ]);
  expect(JSON.stringify(log)).not.toMatch(/secret|ab_/);
});

test("an unexpected fault is logged without the caller's text, and the caller is told no details", async () => {
  const { codex, log, app } = await startBus();
  await app.services.write(SERVER, ({ db }) => db.schema.dropTable("board_entries").execute());
  const refusal = await codex.attempt("board_put", { key: "k", value: "a secret" });
  expect(refusal).toEqual({ code: "internal", detail: expect.not.stringContaining("board_entries") });
  expect(log.at(-1)).toMatchObject({ level: "error", err: expect.stringContaining("board_entries") });
  expect(JSON.stringify(log)).not.toContain("a secret");
});
