// Between a config and the text of a field.
export type Config = Record<string, unknown>;

export const textOf = (value: unknown) => (value === undefined ? "" : String(value));

export const jsonText = (value: unknown) => (value === undefined ? "" : JSON.stringify(value, null, 2));

export function readJson(what: string, text: string): Config | undefined {
  try {
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Error(`${what} is not JSON: ${(error as Error).message}`);
  }
}

/** A line for each field, as in `source = email | slack`. */
export const matchText = (match: unknown) =>
  Object.entries(match ?? {})
    .map(([field, wanted]) => `${field} = ${[wanted].flat().map(String).join(" | ")}`)
    .join("\n");

export function readMatch(text: string): Config | undefined {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const entries = lines.map((line) => {
    const [, field, wanted] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(line) ?? [];
    if (field === undefined || wanted === undefined)
      throw new Error(`Write each filter as field = value. "${line.trim()}" is not one.`);
    const values = wanted.split("|").map((value) => value.trim());
    return [field, values.length === 1 ? values[0] : values];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
