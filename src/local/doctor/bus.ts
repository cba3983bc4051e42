import { isLoopback, localUrl, messageOf, type Settings } from "#kernel";
import { exchange } from "../bus.ts";
import { checkChain, type Finding } from "./finding.ts";

const PATIENCE = { timeoutMs: 5000 };
const RESTART = "Restart the server with these settings.";

export async function checkHealth(url: string, remedy: string): Promise<string> {
  const { json } = await exchange(`${url}/health`, PATIENCE).catch((error) => {
    throw new Error(`${messageOf(error)} ${remedy}`);
  });
  if (json?.service !== "agent-bus") throw new Error(`Something other than agent-bus answers at ${url}. ${remedy}`);
  if (!json.ok) throw new Error(`The bus at ${url} cannot reach its database. Check DATABASE_URL, and the disk.`);
  return `${url} answers`;
}

/** As a client arrives: /health is answered under any host name, but /mcp only under the server's own. */
async function challengeAt(url: string): Promise<string> {
  const { status, headers, json } = await exchange(`${url}/mcp`, { ...PATIENCE, method: "POST", body: {} });
  if (status === 401) return headers["www-authenticate"] ?? "";
  const cause = json?.detail
    ? `${json.detail} ${RESTART}`
    : "A proxy or firewall in front of the bus may be in the way.";
  throw new Error(`${url}/mcp answered HTTP ${status} where a client expects 401. ${cause}`);
}

/** Follows the path of an OAuth client, from the challenge to the server's metadata. */
async function checkDiscovery(url: string): Promise<string> {
  const resourcePath = "/.well-known/oauth-protected-resource";
  if (!(await challengeAt(url)).includes(`resource_metadata="${url}${resourcePath}`)) {
    const remedy = `${RESTART} A proxy must pass the header WWW-Authenticate.`;
    throw new Error(`The 401 from ${url}/mcp does not lead to ${url}${resourcePath}. ${remedy}`);
  }
  const documents = [
    [resourcePath, "resource", `${url}/mcp`],
    ["/.well-known/oauth-authorization-server", "issuer", url],
  ] as const;
  for (const [path, field, expected] of documents) {
    const { status, json } = await exchange(url + path, PATIENCE);
    if (status !== 200)
      throw new Error(`${url}${path} answered HTTP ${status}. Let the proxy pass /.well-known to the bus.`);
    if (json?.[field] !== expected) throw new Error(`${url}${path} does not name ${expected}. ${RESTART}`);
  }
  return "the challenge and both documents agree with PUBLIC_URL";
}

export async function checkBus(loadSettings: () => Settings): Promise<Finding[]> {
  const loaded = await checkChain("bus", { settings: () => `read for ${loadSettings().AGENT_BUS_DATA_DIR}` });
  if (loaded[0]?.state !== "ok") return loaded;

  const settings = loadSettings();
  const { PUBLIC_URL } = settings;
  const { protocol, hostname } = new URL(PUBLIC_URL);
  const isSecure = protocol === "https:" || isLoopback(hostname);
  const links = await checkChain("bus", {
    server: () => checkHealth(localUrl(settings), "Start it with `agent-bus serve`, or set PORT to where it listens."),
    async PUBLIC_URL() {
      await checkHealth(PUBLIC_URL, "Check the tunnel or proxy, or correct PUBLIC_URL.");
      await challengeAt(PUBLIC_URL);
      if (isLoopback(hostname))
        return { note: `${PUBLIC_URL} serves this machine only. Cloud agents need a public one.` };
      if (!isSecure) return { note: `${PUBLIC_URL} is not https, so OAuth and \`connect --url\` refuse it.` };
      return `${PUBLIC_URL} reaches the bus`;
    },
    "OAuth discovery": settings.OAUTH_ENABLED && isSecure && (() => checkDiscovery(PUBLIC_URL)),
  });
  return [...loaded, ...links];
}
