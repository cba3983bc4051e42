import { invalid } from "#kernel";
import { type View, validate } from "#runtime";
import { checkDestination } from "./destinations.ts";
import { fieldsOf } from "./schema.ts";
import type { Waker } from "./waker.ts";

type Options = Record<string, unknown>;

/**
 * Checks the options that an administrator gave. A form cannot show a stored secret, so a blank one keeps it, but not
 * for a new address: that would be a way to have it sent somewhere and read.
 */
export function settleOptions({ settings }: View, kind: Waker, given: Options, stored: Options | undefined) {
  const fields = fieldsOf(kind);
  const names = fields.map(({ name }) => name);
  const stray = Object.keys(given).find((name) => !names.includes(name));
  if (stray !== undefined) throw invalid(`A ${kind.kind} waker has no option ${stray}. It has: ${names.join(", ")}.`);

  const isBlank = (name: string) => (given[name] ?? "") === "";
  const kept = fields.filter(({ name, secret }) => secret && isBlank(name) && stored?.[name] !== undefined);
  const merged = { ...given, ...Object.fromEntries(kept.map(({ name }) => [name, stored?.[name]])) };
  const options = validate(kind.options, merged) as Options;

  for (const { name } of fields.filter(({ isAddress }) => isAddress)) {
    checkDestination(settings, name, String(options[name]), "admin");
    if (kept[0] && options[name] !== stored?.[name]) {
      throw invalid(`${name} has changed, so ${kept[0].name} must be given again.`);
    }
  }
  return options;
}
