import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { findMember } from "#bus/members";
import { checkDestination, defineWaker, findWaker, optionsOf, removeWaker, saveWaker, webhook } from "#bus/wakers";
import { SERVER } from "#kernel";
import type { Services } from "#runtime";

const ID = "owner_notify_url";

/** The agents' webhook, for the owner's reviews. Its URL is hidden too: for ntfy or a chat relay, that is the secret. */
export const ownerUrl = defineWaker({
  ...webhook,
  kind: "owner-url",
  hears: ["review"],
  offer: undefined,
  options: z.object({ url: z.string().meta({ writeOnly: true }), secret: z.string().meta({ writeOnly: true }) }),
});

/** Copies OWNER_NOTIFY_URL into the database, where a command that runs without the server's settings finds it too. */
export async function followOwnerUrlSetting(services: Services): Promise<void> {
  const { OWNER_NAME: member, OWNER_NOTIFY_URL: url, OWNER_NOTIFY_SECRET: secret = "" } = services.settings;
  const row = await findWaker(services.db, ID);
  if (url === undefined) {
    if (row) await services.write(SERVER, (change) => removeWaker(change, row, "OWNER_NOTIFY_URL was unset"));
    return;
  }
  if ((await findMember(services.db, member))?.revoked_at !== null) return;
  checkDestination(services.settings, "OWNER_NOTIFY_URL", url, "admin");
  const options = { url, secret };
  if (row?.member === member && isDeepStrictEqual(optionsOf(services, row), options)) return;
  await services.write(SERVER, (change) =>
    saveWaker(change, { id: ID, member, kind: ownerUrl.kind, origin: "settings", options }),
  );
}
