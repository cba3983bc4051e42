import { allHttpTools } from "#assistant/http-tools";
import { addressOf, servers } from "#assistant/mcp-servers";
import { optionsOf } from "#bus/wakers";
import { isLoopback } from "#kernel";
import { profileOf, ROLES } from "#workspace/models";
import { type Check, type Survey, when } from "./risk.ts";

/** The host of a URL that is read by whoever is on the way. */
function exposedHost(address: unknown) {
  const url = URL.parse(String(address));
  return url?.protocol === "http:" && !isLoopback(url.hostname) ? url.host : undefined;
}

export const plainHttp: Check = async ({ settings: { HOST, PUBLIC_URL } }) => {
  const host = exposedHost(PUBLIC_URL);
  const listensWidely = !isLoopback(HOST) && HOST !== "::1";
  return [
    ...when(host !== undefined, {
      key: `plain_http:${host}`,
      severity: "high",
      title: `The bus is reached over plain HTTP, at ${host}`,
      detail: "Keys, passwords, cookies and messages can be read and changed by anyone on the way.",
      remedy: "Put it behind TLS, and set PUBLIC_URL to the https address.",
      page: null,
    }),
    ...when(host === undefined && listensWidely, {
      key: `open_port:${HOST}`,
      severity: "low",
      title: `The server listens on ${HOST}, without TLS`,
      detail:
        "Whoever can reach that port passes by your proxy. In a container whose port is not published, nobody can.",
      remedy: "Set HOST to 127.0.0.1, or let only the proxy reach the port.",
      page: null,
    }),
  ];
};

/** Each address that the server was told to call. */
async function destinations(survey: Survey) {
  const { db, sealer, settings } = survey;
  const found: { id: string; what: string; url: unknown; page: string | null }[] = [];
  for (const name of ["OWNER_NOTIFY_URL", "S3_BUCKET_URL"] as const)
    found.push({ id: `setting.${name}`, what: name, url: settings[name], page: null });
  for (const { name, url } of await allHttpTools(survey))
    found.push({ id: `tool.${name}`, what: `The tool ${name}`, url, page: "/tools" });
  for (const { label, ...server } of await servers(db).select(["label", "sealed_address"]).execute())
    found.push({
      id: `mcp.${label}`,
      what: `The MCP server ${label}`,
      url: addressOf(sealer, server).url,
      page: "/tools",
    });
  // Roles often share an endpoint, which is then one finding.
  for (const role of ROLES)
    found.push({ id: "model", what: "A model", url: (await profileOf(survey, role))?.baseUrl, page: "/settings" });
  for (const waker of await db.selectFrom("wakers").selectAll().where("origin", "!=", "settings").execute()) {
    const { url, bridge_url, api_base } = optionsOf(survey, waker);
    const { member } = waker;
    found.push({
      id: `waker.${member}`,
      what: `A waker of ${member}`,
      url: url ?? bridge_url ?? api_base,
      page: `/agents/${member}`,
    });
  }
  return found;
}

export const plainHttpCalls: Check = async (survey) =>
  (await destinations(survey)).flatMap(({ id, what, url, page }) => {
    const host = exposedHost(url);
    return when(host !== undefined, {
      key: `plain_http_call:${id}:${host}`,
      severity: "medium",
      title: `${what} is called over plain HTTP, at ${host}`,
      detail: "What is sent there, credentials included, can be read on the way, and the answer can be forged.",
      remedy: "Give it an https address.",
      page,
    });
  });

export const privateHosts: Check = async ({ settings }) =>
  settings.OUTBOUND_ALLOW_HOSTS.map((host) => ({
    key: `private_host:${host}`,
    severity: "low",
    title: `Tools may call ${host}, even at a private address`,
    detail: "Every port of it is open to http_request, to functions and to link previews, whoever asks.",
    remedy: "Take it out of OUTBOUND_ALLOW_HOSTS, unless something needs it.",
    page: null,
  }));
