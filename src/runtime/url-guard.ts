import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { isLoopback, messageOf, type Settings } from "#kernel";

/** The guard refused, so nothing was sent and trying again will not help. */
export class RefusedUrl extends Error {}

/** No connection was made, so nothing was sent. Trying again may help. */
export class Unreachable extends Error {
  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure serves its machines' configuration from this address, which lies in a public range. */
const AZURE_PLATFORM = "168.63.129.16";

export const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$|\.$/g, "");

export const isAllowedHost = (settings: Settings, url: URL) => settings.OUTBOUND_ALLOW_HOSTS.includes(hostOf(url));

export const mayCarrySecrets = (settings: Settings, url: URL) =>
  url.protocol === "https:" || isLoopback(url.hostname) || isAllowedHost(settings, url);

function mayCall(text: string, allowLoopback: boolean) {
  const address = ipaddr.process(text);
  if (address.range() !== "unicast") return allowLoopback && address.range() === "loopback";
  return address.kind() === "ipv6" ? address.match(GLOBAL_IPV6) : address.toString() !== AZURE_PLATFORM;
}

const notPublic = (url: URL) =>
  new RefusedUrl(`${hostOf(url)} is not a public address. To call it anyway, list it in OUTBOUND_ALLOW_HOSTS.`);

/** Every address must pass, because the connection may go to any of them. */
export function checkAddresses(settings: Settings, url: URL, addresses: string[], allowLoopback: boolean): void {
  if (isAllowedHost(settings, url)) return;
  if (!addresses.every((address) => mayCall(address, allowLoopback))) throw notPublic(url);
}

/** Refuses what can be refused without a lookup, so it also serves when a URL is first given. */
export function checkUrl(settings: Settings, target: string | URL, allowLoopback: boolean): URL {
  const url = URL.parse(String(target));
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new RefusedUrl("Only an http or https URL without a user name or password can be called.");
  }
  const host = hostOf(url);
  if (isIP(host)) checkAddresses(settings, url, [host], allowLoopback);
  // Reserved for private networks, and where clouds name their metadata service.
  if (host.endsWith(".internal") && !isAllowedHost(settings, url)) throw notPublic(url);
  return url;
}
