import { asBusError, invalid, MINUTE } from "#kernel";
import { type Change, job, type Services, toolsetTopic } from "#runtime";
import { listRemoteTools } from "./sessions.ts";
import { findServer, listing, MAX_TOOLS, type ServerRow } from "./store.ts";

const FRESH_MS = 10 * MINUTE;
const MAX_LIST_CHARS = 2_000_000;

export const announce = ({ emit }: Change, verb: string, label: string) =>
  emit(`mcp_server.${verb}`, { subject: label, audience: [toolsetTopic("assistant")] });

export async function fetchListing(services: Services, server: Pick<ServerRow, "label" | "sealed_address">) {
  const listed = await listRemoteTools(services, server);
  const found = listing([...new Map(listed.map((tool) => [tool.name, tool])).values()], services.clock());
  if (listed.length > MAX_TOOLS || found.tools.length > MAX_LIST_CHARS)
    throw invalid(
      `A server may have ${MAX_TOOLS} tools, described in ${MAX_LIST_CHARS} characters. ${server.label} has more.`,
    );
  return found;
}

export const relistLater = (change: Change, label: string) =>
  change.schedule(relist, label, { at: change.now + FRESH_MS, key: label, lane: `mcp ${label}` });

/** Lists are kept fresh in the background, so no call and no run ever waits for one. */
export const relist = job<string>({
  kind: "mcp_servers.relist",
  async run({ services, actor }, label) {
    const before = await findServer(services.db, label);
    if (!before) return;
    const outcome = await fetchListing(services, before).catch((thrown) => {
      const { message, quoted } = asBusError(thrown);
      return { error: quoted ? `${message} (${quoted})` : message, tools_hash: before.tools_hash };
    });
    await services.write(actor, async (change): Promise<void> => {
      await change.db
        .updateTable("mcp_servers")
        .set(outcome)
        .where("label", "=", label)
        .where("sealed_address", "=", before.sealed_address)
        .execute();
      if (outcome.tools_hash !== before.tools_hash || !outcome.error !== !before.error)
        announce(change, "listed", label);
      relistLater(change, label);
    });
  },
});
