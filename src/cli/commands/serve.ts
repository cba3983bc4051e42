import { once } from "node:events";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { print } from "../output.ts";

/** After `npm start` in a clone, `agent-bus` is on nobody's path. */
const AS_TYPED = process.env.npm_package_name === manifest.name ? "npm run admin --" : "agent-bus";

/** From this limit up, V8 lets the heap reach four times what is in use. Below it, V8 is stricter than doubling. */
const ROOMY_HEAP_BYTES = 2 ** 31;

function collectGarbageSooner() {
  if (getHeapStatistics().heap_size_limit >= ROOMY_HEAP_BYTES) setFlagsFromString("--heap-growing-percent=100");
}

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("run the server")
    .option("--port <number>", "default: PORT, or 43123")
    .option("--host <address>", "default: HOST, or 127.0.0.1")
    .action(async ({ port, host }, command) => {
      const [{ loadSettings }, { startServer }, { noteAddress }] = await Promise.all([
        import("../settings.ts"),
        import("../server.ts"),
        import("../listening.ts"),
      ]);
      const server = await startServer(loadSettings(command, { PORT: port, HOST: host }));
      // Only now, because a changed flag voids the code cache of Node's own modules.
      collectGarbageSooner();
      const stopRequested = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);

      const { settings } = server.app.services;
      const { PUBLIC_URL: url, DATABASE_URL, AGENT_BUS_DATA_DIR } = settings;
      const removeNote = await noteAddress(settings);
      const setup_url = await server.setupLink();
      print(command, { url, mcp_url: `${url}/mcp`, setup_url }, () =>
        [
          `agent-bus is listening on ${server.localUrl}`,
          `  Web app  ${url}/chat`,
          `  MCP      ${url}/mcp`,
          `  Data     ${DATABASE_URL ? "PostgreSQL" : AGENT_BUS_DATA_DIR}`,
          ...(setup_url ? [`Choose your password at this one-time link: ${setup_url}`] : []),
          `Next, connect an agent from another terminal: ${AS_TYPED} connect codex`,
        ].join("\n"),
      );

      await stopRequested;
      await removeNote();
      await server.stop();
    });
}
