import { canonicalName, forbidden, invalid, type Settings } from "#kernel";
import { mayCarrySecrets, type Session } from "#runtime";
import type { Revealed } from "./concealing.ts";
import { hostsOf, listsHost, readSecret, type SecretRow, secretAmong, usableSecrets } from "./store.ts";

const PLACEHOLDER = /\{\{\s*vault:\s*([\w-]+)\s*\}\}/gi;

export const holdsPlaceholder = (text: string) => text.search(PLACEHOLDER) >= 0;

/** Where a URL with placeholders leads. No secret may have a say in that. */
export function destinationOf(url: string): URL {
  const [one, other] = ["1", "2"].map((filler) => URL.parse(url.replace(PLACEHOLDER, filler)));
  if (!one || one.origin !== other?.origin)
    throw invalid("url must be an http or https URL, and a placeholder may stand only in its path or query.");
  return one;
}

function checkDestination(settings: Settings, secret: SecretRow, destination: URL) {
  if (!listsHost(secret, destination)) {
    throw forbidden(
      `The secret ${secret.name} may go to ${hostsOf(secret).join(", ") || "no host"}, and not to ${destination.host}. Nothing was sent.`,
    );
  }
  if (!mayCarrySecrets(settings, destination))
    throw forbidden(`The secret ${secret.name} travels only over https. Nothing was sent.`);
}

interface Addressed {
  url: string;
  headers: Record<string, string>;
}

/** Never a body: a host may be trusted to check a secret, but it would publish one that came as a comment. */
export async function fillSecrets(session: Session, tool: string, { url, headers }: Addressed) {
  const texts = [url, ...Object.values(headers)];
  const names = new Set(
    texts.flatMap((text) => [...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => canonicalName(name))),
  );
  if (names.size === 0) return { url, headers, revealed: [] };

  const destination = destinationOf(url);
  const revealed = await session.services.write(session.actor, async (change) => {
    const usable = await usableSecrets(change);
    const values: Revealed[] = [];
    for (const name of names) {
      const secret = secretAmong(usable, name);
      checkDestination(change.settings, secret, destination);
      values.push({ name, value: await readSecret(change, secret, { tool, host: destination.host }) });
    }
    return values;
  });

  const valueFor = (name: string) => revealed.find((secret) => secret.name === canonicalName(name))?.value ?? "";
  const inHeader = (text: string) => text.replace(PLACEHOLDER, (_, name) => valueFor(name));
  return {
    // Slashes stay, because the secret of a webhook is often several segments of its path.
    url: url.replace(PLACEHOLDER, (_, name) => encodeURIComponent(valueFor(name)).replaceAll("%2F", "/")),
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, inHeader(value)])),
    revealed,
  };
}
