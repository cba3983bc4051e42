import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli, scratchFolder, scriptedModel, startAssistant } from "#test";

const caseFor = (text) => ({ name: `Says ${text}`, input: "Greet me", assertions: [{ type: "contains", text }] });

test("eval exits with 1 on a failure, and leaves the work to a server that is running", async () => {
  const { owner, model, cli } = await startAssistant();
  model.otherwise = "Hello\u001b[2J";
  await owner.call("create_eval_suite", { name: "Greetings", cases: ["hello", "goodbye"].map(caseFor) });

  const { code, stdout } = await cli(["eval", "greetings", "--models", "small,large"], {
    env: { LLM_API_KEY: "other" },
  });

  expect(code).toBe(1);
  expect(stdout).toMatch(/FAIL 2. Says goodbye \(small\)\n.*lacks "goodbye".*large +1\/2.*Failed\./s);
  expect(stdout).not.toContain("\u001b");
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill("Bearer sk-scripted"));
});

test("with no server and no data, eval takes its suite from a file and does the work itself", async () => {
  const model = await scriptedModel();
  model.otherwise = "Hello";
  const folder = scratchFolder();
  const file = join(folder, "suite.json");
  const evaluate = (texts, ...flags) => {
    writeFileSync(file, JSON.stringify({ cases: texts.map(caseFor) }));
    return runCli(["eval", "ci", "--file", file, "--json", ...flags], {
      env: { ...model.settings, AGENT_BUS_DATA_DIR: folder },
    });
  };

  expect((await evaluate(["hello"])).json).toMatchObject({ passed: true, runs: [{ passed: 1, cases: 1 }] });
  const { json } = await evaluate(["hello", "goodbye"], "--min-pass-rate", "50");
  expect(json).toMatchObject({ passed: true, runs: [{ passed: 1, cases: 2 }] });
  expect(await evaluate([])).toMatchObject({ code: 1, stderr: expect.stringMatching(/has no cases/) });
});
