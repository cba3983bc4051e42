import { notFound, secretsMatch, unauthorized } from "#kernel";
import { type Services, withLockout } from "#runtime";
import { clientAddress, type HttpContext } from "#surfaces/http";

const WRONG_SECRETS_ALLOWED = 5;

/** Resolves only for the bearer of ADMIN_SECRET. */
export async function requireAdminSecret(c: HttpContext, services: Services): Promise<void> {
  const { ADMIN_SECRET } = services.settings;
  if (!ADMIN_SECRET) throw notFound("The admin API is closed. Set ADMIN_SECRET on the server to open it.");

  // A person chose this secret, so unlike a key it may hold spaces.
  const given = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  const limit = { key: `admin:${clientAddress(c, services.settings)}`, failures: WRONG_SECRETS_ALLOWED };
  // A request without a secret is no guess. If it counted, any web page could lock out the browser's own machine.
  if (given && (await withLockout(services, [limit], async () => secretsMatch(given, ADMIN_SECRET) || undefined)))
    return;

  c.header("www-authenticate", 'Bearer realm="agent-bus admin"');
  throw unauthorized(
    given
      ? "That is not this server's ADMIN_SECRET."
      : "Send the server's ADMIN_SECRET in the header `Authorization: Bearer ...`.",
  );
}
