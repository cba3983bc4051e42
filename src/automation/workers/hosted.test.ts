import { expect, test } from "vitest";
import { addWorker, calls, startAssistant } from "#test";

test("a hosted agent is taught the job tools, and waits for a job of the member whom it acts for", async () => {
  const bus = await startAssistant();
  const { codex, model } = bus;
  await codex.upload("/files", "plan.docx", "a plan");
  model.script(calls("create_agent_job", { operation: "office.convert", file: "plan.docx" }), () =>
    calls("get_agent_job", { id: /job_\w+/.exec(model.results()[0])[0], wait_seconds: 25 }),
  );
  const worker = await addWorker(bus);
  const [run] = await Promise.all([
    bus.ask(codex, "Make a PDF of the plan."),
    worker.claim({ wait_seconds: 25 }).then((held) => worker.output(held)),
  ]);

  expect(run.status).toBe("done");
  expect(model.requests[0].messages[0].content).toContain("# Office and media files");
  expect(model.results()[1]).toMatch(/status=completed.*plan\.pdf/s);
  expect((await codex.call("list_files")).files[0]).toMatchObject({ name: "plan.pdf", owner: "codex" });

  await bus.ask(await bus.register("plain", { toolsets: ["bus", "workspace"] }), "Hello.");
  expect(model.requests.at(-1).messages[0].content).not.toContain("# Office and media files");
});
