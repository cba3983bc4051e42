import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const cache = new WeakMap<z.ZodType, JsonSchema>();

/**
 * An input as clients are shown them. Clients mangle unions, so each is shown as its first
 * member; the others are still accepted.
 */
export function publishedSchema(shape: z.ZodType): JsonSchema {
  let schema = cache.get(shape);
  if (!schema) {
    const { $schema: _dialect, ...rest } = z.toJSONSchema(shape, { io: "input", override: simplify });
    schema = rest;
    cache.set(shape, schema);
  }
  return schema;
}

const Trailer = {
  unanswered: z.int().describe("Open requests addressed to the caller"),
  notice: z.string().optional().describe("Present when the result holds text that is marked untrusted"),
};

/** An operation's result, with the fields that every result has. */
export function resultSchema({ output }: { output: z.ZodObject }): JsonSchema {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(output.extend(Trailer), { io: "input" });
  return schema;
}

/** For an input that someone else described: clients are shown that description. */
export function publishedAs<Shape extends z.ZodType>(
  shape: Shape,
  { $schema: _dialect, ...schema }: JsonSchema,
): Shape {
  cache.set(shape, schema);
  return shape;
}

function simplify({ jsonSchema: schema }: { jsonSchema: JsonSchema }) {
  if (schema.anyOf) {
    Object.assign(schema, { ...schema.anyOf[0], ...schema });
    delete schema.anyOf;
  }
  if (Array.isArray(schema.type)) schema.type = schema.type[0];
  // What follows says nothing to a model, and every byte is in its context.
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.minLength === 1) delete schema.minLength;
  delete schema.propertyNames;
  delete schema.default;
}
