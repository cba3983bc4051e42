import { jsonAt, listAt, type Path, removeJson, setJson } from "./json.ts";

/** As a client's settings hold it: a hook, or a group of them under `hooks`, perhaps with a `matcher`. */
export type HookEntry = Record<string, unknown>;

const commandOf = (entry: unknown) => String((entry as { command?: unknown } | null)?.command);

/**
 * Makes `wanted`, by event, the only hooks of one family: those whose command matches. With none wanted, it removes
 * the family. An entry keeps its place, because Codex ties its trust in every hook to the hook's position.
 */
export function setHooks(text: string, family: RegExp, wanted: Record<string, HookEntry>): string {
  const events = new Set([...Object.keys(jsonAt(text, ["hooks"]) ?? {}), ...Object.keys(wanted)]);
  const isOurs = (hook: unknown) => family.test(commandOf(hook));
  let edited = text;

  for (const event of events) {
    const path = ["hooks", event];
    // Gemini CLI keeps switches beside its events.
    if (!wanted[event] && !Array.isArray(jsonAt(edited, path))) continue;
    const groups = listAt(edited, path).map((entry, index) => ({ index, hooks: hooksIn(entry) }));
    const place = wanted[event] && groups.find(({ hooks }) => hooks.length > 0 && hooks.every(isOurs));
    if (wanted[event]) edited = setJson(edited, [...path, place?.index ?? -1], wanted[event]);

    const stale = groups
      .filter((group) => group !== place)
      .flatMap(({ index, hooks }): Path[] => {
        if (hooks.length > 0 && hooks.every(isOurs)) return [[...path, index]];
        return hooks.flatMap((hook, inner) => (isOurs(hook) ? [[...path, index, "hooks", inner]] : []));
      });
    edited = stale.reduceRight(removeJson, edited);
  }
  return edited;
}

function hooksIn(entry: unknown): unknown[] {
  const inner = (entry as { hooks?: unknown } | null)?.hooks;
  return Array.isArray(inner) ? inner : [entry];
}
