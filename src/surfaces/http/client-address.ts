import ipaddr from "ipaddr.js";
import type { Settings } from "#kernel";
import type { HttpContext } from "./context.ts";

function isTrusted(address: ipaddr.IPv4 | ipaddr.IPv6, proxies: readonly string[]) {
  return proxies.some((proxy) => {
    const [network, bits] = proxy.includes("/")
      ? ipaddr.parseCIDR(proxy)
      : [ipaddr.process(proxy), address.toByteArray().length * 8];
    return network.kind() === address.kind() && address.match(network, bits);
  });
}

/**
 * Whom a lockout counts against: the nearest address that is not a trusted proxy. An IPv6 client holds a whole /64,
 * so that is its address.
 */
export function clientAddress(c: HttpContext, { TRUSTED_PROXIES }: Settings): string {
  const forwarded = (c.req.header("x-forwarded-for") ?? "").split(",").map((hop) => hop.trim());
  let client = ipaddr.process(c.env?.incoming?.socket.remoteAddress ?? "127.0.0.1");
  for (const hop of forwarded.reverse()) {
    if (!isTrusted(client, TRUSTED_PROXIES) || !ipaddr.isValid(hop)) break;
    client = ipaddr.process(hop);
  }
  return client.kind() === "ipv6" ? `${ipaddr.IPv6.networkAddressFromCIDR(`${client}/64`)}/64` : client.toString();
}
