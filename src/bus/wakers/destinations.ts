import { invalid, isLoopback, type Settings } from "#kernel";
import { checkUrl, isAllowedHost, RefusedUrl } from "#runtime";

/**
 * Refuses at once a URL that could never be called, or only in the clear. What its name resolves to is checked on
 * every call. An administrator may name loopback and any port; a member, only public HTTPS on port 443.
 */
export function checkDestination(settings: Settings, field: string, text: string, by: "admin" | "member"): void {
  let url: URL;
  try {
    url = checkUrl(settings, text, by === "admin");
  } catch (error) {
    throw error instanceof RefusedUrl ? invalid(`${field}: ${error.message}`) : error;
  }
  if (isAllowedHost(settings, url) || (by === "admin" && isLoopback(url.hostname))) return;
  if (url.protocol === "https:" && (by === "admin" || url.port === "")) return;
  const rule = by === "admin" ? "https, or http on loopback" : "https on port 443";
  throw invalid(`${field} must use ${rule}, unless OUTBOUND_ALLOW_HOSTS lists its host.`);
}
