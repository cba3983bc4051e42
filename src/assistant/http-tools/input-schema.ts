import { z } from "zod";
import { invalid, messageOf, preview } from "#kernel";
import { type JsonSchema, publishedAs } from "#runtime";

/** Arguments that the schema does not name are dropped, unless it names none. */
export function inputFrom(schema: JsonSchema, field = "input_schema"): z.ZodObject {
  const checked = { ...schema, type: "object", properties: schema.properties ?? {} } as const;
  try {
    const parsed = z.fromJSONSchema(checked, { registry: z.registry() });
    if (!(parsed instanceof z.ZodObject)) throw new Error("it must describe a plain object");
    const isOpen = Object.keys(parsed.shape).length === 0;
    return publishedAs(isOpen ? z.looseObject({}) : z.object(parsed.shape), checked);
  } catch (error) {
    // The converter trips over such a value, and its words are then about its own code.
    const reason = error instanceof TypeError ? "a keyword has a value of the wrong type" : preview(messageOf(error));
    throw invalid(`${field} is not a JSON Schema that can be used: ${reason}`);
  }
}

/** A regular expression or a cycle would let one input hold up the server's own thread. */
const UNBOUNDED = /"(pattern|\$ref)":"|"patternProperties":/;

/** For a schema that a model or any member may have written. `field` is its name in the error. */
export function boundedInputFrom(schema: JsonSchema, field: string): z.ZodObject {
  if (UNBOUNDED.test(JSON.stringify(schema)))
    throw invalid(`${field} may not use pattern, patternProperties or $ref. Use enum or lengths instead.`);
  return inputFrom(schema, field);
}
