import { z } from "zod";
import { forgetPolicies, POLICIES } from "#assistant/tools";
import { HttpUrl, invalid, isoTime, Name } from "#kernel";
import { operation, type Sealer } from "#runtime";
import { announce, fetchListing, relistLater } from "./listing.ts";
import { localName } from "./offering.ts";
import { type Address, addressOf, findServer, requireServer, type ServerRow, servers, toolsOf } from "./store.ts";

const MAX_SERVERS = 50;

const common = { who: "admin", toolset: "assistant" } as const;

const Label = Name.pipe(
  z
    .string()
    .max(24)
    .regex(/^[a-z][a-z0-9]*([_-][a-z0-9]+)*$/, "must be letters and digits, with single - or _ between them"),
);

const Server = z.object({
  label: z.string(),
  host: z.string(),
  has_token: z.boolean(),
  token_header: z.string().nullable(),
  policy: z.enum(POLICIES),
  tools: z.array(z.string()),
  listed_at: z.string(),
  error: z.string().nullable().describe("Why its tools could not be listed since then"),
  untrusted: z.literal(true),
});

function present(sealer: Sealer, server: ServerRow): z.input<typeof Server> {
  const { token, tokenHeader } = addressOf(sealer, server);
  return {
    ...server,
    has_token: token !== undefined,
    token_header: tokenHeader ?? null,
    tools: toolsOf(server).map(({ name }) => localName(server.label, name)),
    listed_at: isoTime(server.listed_at),
    untrusted: true,
  };
}

/** A token goes only where it was given for. */
function mergeAddress(
  before: Address | undefined,
  { url = before?.url, token, tokenHeader }: Partial<Address>,
): Address {
  if (url === undefined) throw invalid("A new server needs its url.");
  const kept = before && new URL(before.url).origin === new URL(url).origin ? before : undefined;
  if (token !== undefined) return { url, token, tokenHeader };
  return { url, token: kept?.token, tokenHeader: tokenHeader ?? kept?.tokenHeader };
}

export const saveMcpServer = operation({
  ...common,
  name: "save_mcp_server",
  summary: "Connect an outside MCP server, or change one, and list its tools. What you leave out stays as it is.",
  http: "PUT /mcp-servers/:label",
  effect: "write",
  sensitive: true,
  input: z.object({
    label: Label.describe("Its tools are named label__tool"),
    url: HttpUrl.optional().describe("Its Streamable HTTP endpoint. It is sealed, and never shown again"),
    token: z
      .string()
      .trim()
      .max(8000)
      .regex(/^[\x20-\x7e]+$/, "must be one line of ASCII")
      .optional()
      .describe("Sealed, and never shown again"),
    token_header: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[\w-]{1,100}$/, "must be a header's name")
      .optional()
      .describe("The header that takes the token, if it is not sent as a bearer"),
    policy: z.enum(POLICIES).optional().describe("For each of its tools that has none of its own. Default on"),
  }),
  output: Server,
  async prepare({ db, sealer, services }, { label, url, token, token_header: tokenHeader, policy }) {
    const before = await findServer(db, label);
    const known = before && addressOf(sealer, before);
    const address = mergeAddress(known, { url, token, tokenHeader });
    const unchanged = JSON.stringify(address) === JSON.stringify(known) ? before : undefined;
    // A server that is down must not keep anyone from switching it off.
    if (unchanged && policy) return unchanged;
    const sealed_address = unchanged?.sealed_address ?? sealer.seal(JSON.stringify(address));
    const listed = await fetchListing(services, { label, sealed_address });
    return { label, host: new URL(address.url).host, sealed_address, ...listed };
  },
  async run(change, { label, policy }, reached) {
    const { db, sealer } = change;
    const known = await servers(db).select(["label", "policy"]).execute();
    const before = known.find((server) => server.label === label);
    if (!before && known.length >= MAX_SERVERS)
      throw invalid(`There are ${MAX_SERVERS} MCP servers already. Remove one first.`);
    const row = { ...reached, policy: policy ?? before?.policy ?? "on" };
    await db
      .insertInto("mcp_servers")
      .values(row)
      .onConflict((conflict) => conflict.column("label").doUpdateSet(row))
      .execute();
    announce(change, "saved", label);
    relistLater(change, label);
    return present(sealer, row);
  },
});

export const deleteMcpServer = operation({
  ...common,
  name: "delete_mcp_server",
  summary: "Remove an outside MCP server, with its token and its tools.",
  http: "DELETE /mcp-servers/:label",
  effect: "write",
  input: z.object({ label: Name }),
  output: z.object({ label: z.string() }),
  async run(change, { label }) {
    await requireServer(change.db, label);
    await change.db.deleteFrom("mcp_servers").where("label", "=", label).execute();
    await forgetPolicies(change.db, `${label}__*`);
    announce(change, "deleted", label);
    return { label };
  },
});

export const listMcpServers = operation({
  ...common,
  name: "list_mcp_servers",
  summary: "List the outside MCP servers, each with the names of its tools.",
  http: "GET /mcp-servers",
  effect: "read",
  input: z.object({}),
  output: z.object({ servers: z.array(Server) }),
  run: async ({ db, sealer }) => ({
    servers: (await servers(db).selectAll().execute()).map((row) => present(sealer, row)),
  }),
});
