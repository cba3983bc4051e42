import { expect, test } from "vitest";
import { parseSettings } from "#kernel";
import { clientAddress } from "#surfaces/http";

test.each([
  ["192.0.2.1", "198.51.100.7", "", "192.0.2.1"],
  ["127.0.0.1", "198.51.100.7", "", "198.51.100.7"],
  ["::ffff:127.0.0.1", "203.0.113.9, 198.51.100.7", "", "198.51.100.7"],
  ["127.0.0.1", "unknown", "", "127.0.0.1"],
  ["127.0.0.1", "198.51.100.7", "192.0.2.0/24", "127.0.0.1"],
  ["192.0.2.1", "203.0.113.9, 198.51.100.7, 192.0.2.2", "192.0.2.0/24", "198.51.100.7"],
  ["2001:db8::1:2", undefined, "", "2001:db8::/64"],
])("from %s, forwarded for %j, trusting %j, the client is %s", (remoteAddress, forwarded, TRUSTED_PROXIES, client) => {
  const request = { req: { header: () => forwarded }, env: { incoming: { socket: { remoteAddress } } } };
  expect(clientAddress(request, parseSettings("/data", { TRUSTED_PROXIES }))).toBe(client);
});
