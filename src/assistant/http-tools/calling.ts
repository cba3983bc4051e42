import { z } from "zod";
import { ADDED_TOOL, quotation } from "#assistant/tools";
import { BusError, invalid, messageOf, preview } from "#kernel";
import { type JsonSchema, operation, publishedAs } from "#runtime";
import { Answer, exchange } from "./exchange.ts";
import type { HttpTool } from "./store.ts";

type Arguments = Record<string, unknown>;

/** `{name}` in a tool's URL stands for that argument. */
export const URL_ARGUMENT = /\{(\w+)\}/g;

/** Arguments that the schema does not name are dropped, unless it names none. */
export function inputFrom(schema: JsonSchema): z.ZodObject {
  const checked = { ...schema, type: "object", properties: schema.properties ?? {} } as const;
  try {
    const parsed = z.fromJSONSchema(checked, { registry: z.registry() });
    if (!(parsed instanceof z.ZodObject)) throw new Error("it must describe a plain object");
    const isOpen = Object.keys(parsed.shape).length === 0;
    return publishedAs(isOpen ? z.looseObject({}) : z.object(parsed.shape), checked);
  } catch (error) {
    throw invalid(`input_schema is not a JSON Schema that can be used: ${preview(messageOf(error))}`);
  }
}

/** A regular expression or a cycle would let one input hold up the server's own thread. */
const UNBOUNDED = /"(pattern|\$ref)":"|"patternProperties":/;

/** For a schema that a model or any member may have written. `field` is its name in the error. */
export function boundedInputFrom(schema: JsonSchema, field: string): z.ZodObject {
  if (UNBOUNDED.test(JSON.stringify(schema)))
    throw invalid(`${field} may not use pattern, patternProperties or $ref. Use enum or lengths instead.`);
  return inputFrom(schema);
}

const asText = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : String(value));

/** Arguments are percent-encoded, so none can change where the request goes or pass for a secret's placeholder. */
function requestFor({ method, url: pattern, headers }: HttpTool, given: Arguments) {
  const rest = { ...given };
  const url = pattern.replace(URL_ARGUMENT, (_, name: string) => {
    const text = asText(given[name]);
    if (/^\.{0,2}$/.test(text)) throw invalid(`${name} must be more than dots, and not empty.`);
    delete rest[name];
    return encodeURIComponent(text);
  });
  if (method !== "GET" && method !== "DELETE")
    return { method, url, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(rest) };

  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(rest)) for (const each of [value].flat()) query.append(name, asText(each));
  const joint = query.size === 0 ? "" : url.includes("?") ? "&" : "?";
  return { method, url: url + joint + query, headers, body: undefined };
}

export const operationFor = (tool: HttpTool) =>
  operation({
    ...ADDED_TOOL,
    name: tool.name,
    summary: tool.description,
    origin: "http",
    input: inputFrom(tool.input_schema),
    output: Answer,
    async run(session, given) {
      const answer = await exchange(session, tool.name, { ...requestFor(tool, given), allowLoopback: true });
      const { status, text } = answer;
      if (status < 300) return answer;
      const code = status === 429 ? "rate_limited" : status >= 400 && status < 500 ? "invalid" : "unavailable";
      throw new BusError(code, `The service behind ${tool.name} answered ${status}.`, { quoted: quotation(text) });
    },
  });
