import { setTimeout as sleep } from "node:timers/promises";
import { connect, median, newData, type Scenario } from "../support/index.ts";

export default (async (report) => {
  const times = [];
  const sizes = [];
  for (let round = 0; round < 5; round++) {
    // New data and a password, which is the slowest start: it migrates, and hashes.
    const data = newData({ OWNER_PASSWORD: "a password for the benchmark" });
    const startedAt = performance.now();
    const server = await data.serve();
    await connect(server.url).get("/health");
    times.push(performance.now() - startedAt);
    await sleep(2000);
    sizes.push(server.memoryMb());
    await server.stop();
  }
  report("From launch to the first answer", median(times), { unit: "ms", atMost: 1000 });
  report("Memory when idle", median(sizes), { unit: "MB", atMost: 120 });
}) satisfies Scenario;
