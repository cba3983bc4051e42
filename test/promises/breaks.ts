import { isDeepStrictEqual as isSame } from "node:util";

const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];
const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems"];
const missingFrom = (now = [], before = []) => before.filter((value) => !now.includes(value));
const membersOf = (schema) => schema.anyOf ?? schema.oneOf ?? [schema];
const typesOf = ({ type }) => [type ?? []].flat().flatMap((each) => (each === "number" ? [each, "integer"] : each));
const valuesOf = (schema) => ("const" in schema ? [schema.const] : schema.enum);

/** The ways in which `now` refuses, or reads differently, an input that `before` took. */
function narrowings(before, now, path) {
  const found = [];
  const note = (isBroken, what) => isBroken && found.push(`${path} ${what}`);
  note("default" in before && !isSame(before.default, now.default), "has another default");
  if ([before, now].some((schema) => membersOf(schema)[0] !== schema)) {
    const isTaken = (member) =>
      membersOf(now).some(
        (other) => narrowings({ ...member, default: undefined }, { ...other, default: undefined }, path).length === 0,
      );
    note(!membersOf(before).every(isTaken), "takes fewer forms");
    return found;
  }

  note(now.type && (!before.type || missingFrom(typesOf(now), typesOf(before)).length > 0), "takes fewer types");
  note(
    valuesOf(now) && (!valuesOf(before) || missingFrom(valuesOf(now), valuesOf(before)).length > 0),
    "takes fewer values",
  );
  for (const bound of UPPER_BOUNDS) note(now[bound] < (before[bound] ?? Infinity), `has a lower ${bound}`);
  for (const bound of LOWER_BOUNDS) note(now[bound] > (before[bound] ?? -Infinity), `has a higher ${bound}`);
  for (const rule of ["pattern", "format"]) note(now[rule] && now[rule] !== before[rule], `has another ${rule}`);
  note(now.additionalProperties === false && before.additionalProperties !== false, "refuses unknown fields");
  for (const name of missingFrom(before.required, now.required)) found.push(`${path}.${name} is now required`);

  for (const [name, field] of Object.entries(before.properties ?? {})) {
    const kept = now.properties?.[name];
    found.push(...(kept ? narrowings(field, kept, `${path}.${name}`) : [`${path}.${name} is gone`]));
  }
  for (const inner of ["items", "additionalProperties"])
    if (now[inner]) found.push(...narrowings(before[inner] || {}, now[inner], `${path}[]`));
  return found;
}

/** In an entry, `input` may widen, a list may grow, and everything else stays. */
export const breaksBetween = (released, current) =>
  Object.entries(released).flatMap(([name, entry]) => {
    const now = current[name];
    if (!now) return `${name} is gone`;
    return Object.entries(entry).flatMap(([part, before]) => {
      if (part === "input") return narrowings(before, now.input, `${name}: input`);
      if (Array.isArray(before)) return missingFrom(now[part], before).map((lost) => `${name}: ${part} lacks ${lost}`);
      return before === now[part] ? [] : `${name}: ${part} was ${before}`;
    });
  });
