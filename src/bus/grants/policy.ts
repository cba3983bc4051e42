import { isLoopback, type Settings } from "#kernel";

// What today's settings allow. Nothing here is stored, so changing a setting takes effect on every client and token.

export const SCOPE = "bus";

/** What every token is for. */
export const resourceOf = ({ PUBLIC_URL }: Settings) => `${PUBLIC_URL}/mcp`;

/** Undefined while the OAuth server is open. */
export function whyOAuthIsClosed({ OAUTH_ENABLED, PUBLIC_URL }: Settings): string | undefined {
  if (!OAUTH_ENABLED) return "OAuth is off on this server. Set OAUTH_ENABLED=true, or connect with a key.";
  const { protocol, hostname } = new URL(PUBLIC_URL);
  if (protocol === "https:" || isLoopback(hostname)) return undefined;
  return `OAuth needs HTTPS, and PUBLIC_URL is ${PUBLIC_URL}. Set it to an https address, or connect with a key.`;
}
