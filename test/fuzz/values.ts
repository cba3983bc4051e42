import fc from "fast-check";

const AWKWARD_TEXT = [
  ...["", " ", "\n", "\0", "a\0b", "\ud800", "\u202e", "👩‍👩‍👧", "İ", "ß"],
  ...["%", "_", "*", "**/*", "\\", "'", '"', "' or 1=1 --", "a & !b:*", "NEAR(a b", "$1", "?", "(", "[", "{", "%zz"],
  ...["..", "../..", "/", "__proto__", "constructor", "toString", "null", "undefined", "true", "[]", "{}", "[[]]"],
  ...["0", "-1", "1e999", "9007199254740993", "AB-0", "AB-99999999999999999999", "msg_", "@", "#", "(server)"],
  ...[
    "0000-01-01",
    "9999-12-31T23:59:59Z",
    "2026-02-30",
    "25:61",
    "Mars/Olympus",
    "http://",
    "https://[",
    "javascript:1",
  ],
];
const AWKWARD_NUMBERS = [0, -1, 1, 0.5, 1e-9, 2 ** 31, -(2 ** 31) - 1, 2 ** 53 - 1, 2 ** 53, 1e21, Number.MAX_VALUE];

export const text = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...AWKWARD_TEXT) },
  { weight: 2, arbitrary: fc.string({ unit: "binary" }) },
  { weight: 1, arbitrary: fc.string() },
  // Text that does not compress, past what PostgreSQL can put into an index.
  { weight: 1, arbitrary: fc.base64String({ minLength: 4000, maxLength: 4000 }) },
  {
    weight: 1,
    arbitrary: fc
      .tuple(fc.constantFrom(...AWKWARD_TEXT), fc.constantFrom(65, 201, 3000))
      .map(([part, count]) => part.repeat(count)),
  },
);

const number = fc.oneof(fc.constantFrom(...AWKWARD_NUMBERS), fc.nat(120));

/** Anything that JSON can hold, or nothing. */
export const junk = fc.oneof(
  text,
  number,
  fc.constantFrom(
    undefined,
    null,
    true,
    [],
    {},
    [null],
    { toString: 1, valueOf: 1 },
    JSON.parse('{"__proto__":{"a":1}}'),
  ),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Values of a JSON Schema's type, which may be far outside its bounds. `known` are names and ids that exist. */
function fitting(schema, known) {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  switch (schema.type) {
    case "string":
      return fc.oneof(text, fc.constantFrom(...known));
    case "integer":
    case "number":
      return number;
    case "boolean":
      return fc.boolean();
    case "array":
      return fc.array(fitting(schema.items ?? {}, known), { maxLength: 4 });
    case "object": {
      if (!schema.properties) return fc.dictionary(text, junk, { maxKeys: 3 });
      const fields = Object.entries(schema.properties).map(([name, field]) => [name, fitting(field, known)]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
    }
    default:
      return junk;
  }
}

const pathsIn = (value, path = []) =>
  typeof value === "object" && value !== null
    ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])])
    : [];

function replaced(value, [key, ...rest], next) {
  const copy = Array.isArray(value) ? [...value] : { ...value };
  copy[key] = rest.length > 0 ? replaced(value[key], rest, next) : next;
  return copy;
}

/** A right value with one part, at any depth, replaced or left out. */
export function spoilt(right, part = junk) {
  const paths = pathsIn(right);
  return paths.length === 0
    ? fc.constant(right)
    : fc.tuple(fc.constantFrom(...paths), part).map(([path, next]) => replaced(right, path, next));
}

/** Mostly a right input with one field changed, since an input that is wrong all over never gets past validation. */
export function inputsFor(schema, right, known) {
  const fields = Object.entries({ ...schema.properties, idempotency_key: { type: "string" } });
  const withField = (values) =>
    fc.constantFrom(...fields).chain(([name, field]) => values(field).map((value) => ({ ...right, [name]: value })));
  return fc.oneof(
    { weight: 5, arbitrary: withField((field) => fitting(field, known)) },
    { weight: 1, arbitrary: withField(() => junk) },
    { weight: 2, arbitrary: spoilt(right) },
    { weight: 2, arbitrary: fitting(schema, known) },
  );
}

/** A body as a broken client or proxy leaves it: cut off, or with stray bytes in it. */
export const mangled = (body) =>
  fc
    .tuple(fc.nat(body.length), fc.uint8Array({ maxLength: 4 }), fc.boolean())
    .map(([at, bytes, isCut]) =>
      Buffer.concat([Buffer.from(body.slice(0, at)), bytes, Buffer.from(isCut ? "" : body.slice(at))]),
    );
