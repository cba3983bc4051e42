import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type App, type AppOptions, openApp } from "#app";
import { ownerNeedsPassword } from "#bus/sign-in";
import { HOUR, invalid, localUrl, messageOf, SECOND, type Settings } from "#kernel";
import { inCohorts } from "./cohorts.ts";
import { limitPipelining } from "./pipelining.ts";

/** How long answers that are already on their way may take once the server is stopping. */
const GRACE_MS = 3 * SECOND;

export interface RunningServer {
  app: App;
  localUrl: string;
  /** Where the owner chooses a password, if they have none yet. */
  setupLink(): Promise<string | undefined>;
  /** Ends open waits with an ordinary result, finishes writes, and closes. */
  stop(): Promise<void>;
}

export async function startServer(wanted: Settings, options?: AppOptions): Promise<RunningServer> {
  // Longer than a proxy's usual 60 s, so that the proxy is the one to close an idle connection.
  const keepAliveTimeout = 65 * SECOND;
  // Node's five minutes would cut off a large upload on a slow line.
  const server = createServer({ keepAliveTimeout, requestTimeout: HOUR });
  // The port is taken first: if it is in use, no data has been touched.
  const PORT = await listen(server, wanted);
  const local = localUrl({ ...wanted, PORT });
  const settings = { ...wanted, PORT, PUBLIC_URL: wanted.PUBLIC_URL === localUrl(wanted) ? local : wanted.PUBLIC_URL };

  const opening = open(settings, options);
  let answer: Parameters<typeof getRequestListener>[0] = async (request, env) =>
    (await opening).http.fetch(request, env as never);
  server.on("request", limitPipelining(inCohorts(getRequestListener((request, env) => answer(request, env)))));

  const { app, http } = await opening.catch((error) => {
    server.close().closeAllConnections();
    throw error;
  });
  answer = http.fetch as typeof answer;

  return {
    app,
    localUrl: local,
    async setupLink() {
      if (!(await ownerNeedsPassword(app.services))) return undefined;
      const call = await app.commandLine();
      return (await call("create_password_link", { name: settings.OWNER_NAME })).url;
    },
    async stop() {
      const closed = once(server.close(), "close");
      await app.services.feed.stop();
      const sweep = setInterval(() => server.closeIdleConnections(), 10);
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
      await app.close();
    },
  };
}

async function open(settings: Settings, options?: AppOptions) {
  const app = await openApp(settings, options);
  try {
    return { app, http: await app.serve() };
  } catch (error) {
    await app.close();
    throw error;
  }
}

async function listen(server: Server, { PORT, HOST }: Settings): Promise<number> {
  try {
    // Every waiting agent reconnects at once after a restart.
    await once(server.listen({ port: PORT, host: HOST, backlog: 4096 }), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") {
      throw invalid(
        `Port ${PORT} on ${HOST} is in use, perhaps by another agent-bus. Stop that, or choose another with --port.`,
      );
    }
    throw invalid(`Cannot listen on ${HOST}, port ${PORT} (${messageOf(error)}). Check HOST and PORT.`);
  }
}
