import { ADDED_TOOL, quotation } from "#assistant/tools";
import { BusError, invalid } from "#kernel";
import { operation } from "#runtime";
import { Answer, exchange } from "./exchange.ts";
import { inputFrom } from "./input-schema.ts";
import type { HttpTool } from "./store.ts";

type Arguments = Record<string, unknown>;

/** `{name}` in a tool's URL stands for that argument. */
export const URL_ARGUMENT = /\{(\w+)\}/g;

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
