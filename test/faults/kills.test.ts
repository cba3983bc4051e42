import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { LONG, runCli, scaled } from "#test";
import { moments, prepareSite } from "./servers.ts";
import { startWorkload } from "./workload.ts";

test("a server killed at random moments loses nothing that it acknowledged", LONG, async () => {
  const site = await prepareSite();
  const workload = startWorkload(site);
  const kills = moments(scaled(3, 100), 600);
  for (const moment of kills) {
    const server = await site.start();
    await workload.progress();
    await sleep(moment);
    await site.kill(server);
  }
  await site.start();
  await workload.verify(`${kills.length} kills on SQLite`);
});

test("commands that write beside a busy server all succeed, and its readers see each write", LONG, async () => {
  const site = await prepareSite();
  await site.start();
  const workload = startWorkload(site);
  await workload.progress();

  const sent = [];
  async function sendInTurn(from) {
    for (let count = 0; count < scaled(1, 20); count++) {
      const text = `${from} typed ${count}`;
      const { code, stderr } = await runCli(["send", "--from", from, "--to", "reader", "--note", text], site);
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      sent.push({ sender: from, text });
    }
  }
  await Promise.all(["owner", "silent"].map(sendInTurn));

  await workload.verify(`${sent.length} commands beside a server`);
  const stored = await site.sql("select sender, text from messages where text like '% typed %' order by sender, seq");
  expect(stored).toEqual(sent.sort((a, b) => a.sender.localeCompare(b.sender)));
});
