export interface Revealed {
  name: string;
  value: string;
}

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** The ways in which a service, or a model, repeats a value without meaning to disguise it. */
const spellingsOf = (value: string) => [
  value,
  inJson(value),
  inJson(value).replaceAll("/", "\\/"),
  encodeURIComponent(value),
  encodeURIComponent(value).replaceAll("%2F", "/"),
  Buffer.from(value).toString("base64").replace(/=+$/, ""),
];

/** Puts each secret's placeholder wherever its value stands. */
export function conceal(text: string, secrets: readonly Revealed[]): string {
  const names = new Map(secrets.flatMap(({ name, value }) => spellingsOf(value).map((spelt) => [spelt, name])));
  if (names.size === 0) return text;
  // Longest first, so that a secret which starts with another leaves no tail.
  const patterns = [...names.keys()]
    .sort((a, b) => b.length - a.length)
    .map((spelt) => spelt.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.replace(new RegExp(patterns.join("|"), "g"), (spelt) => `{{vault:${names.get(spelt)}}}`);
}
