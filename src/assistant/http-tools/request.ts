import { z } from "zod";
import { holdsPlaceholder } from "#assistant/vault";
import { invalid, JsonObject } from "#kernel";
import { operation } from "#runtime";
import { Answer, exchange, Method, RequestHeaders } from "./exchange.ts";

const MAX_BODY_CHARS = 500_000;

export const httpRequest = operation({
  name: "http_request",
  summary:
    "Fetch a web page as Markdown, or call an API. In a header or the URL, {{vault:name}} stands for a secret from list_secrets. Any status is a result; its text is cut at 50,000 characters.",
  http: "POST /http-request",
  who: "member",
  effect: "external",
  toolset: "assistant",
  input: z.object({
    url: z.string().trim().min(1).max(8000).describe("A public http or https URL"),
    method: Method.prefault("GET").describe("GET (the default), POST, PUT, PATCH or DELETE"),
    headers: RequestHeaders.prefault({}),
    body: z
      .union([z.string().max(MAX_BODY_CHARS), JsonObject, z.array(z.unknown())])
      .optional()
      .describe(`Up to ${MAX_BODY_CHARS} characters. Sent as JSON unless a content-type header says otherwise`),
    format: z.enum(["markdown", "raw"]).default("markdown").describe("raw leaves HTML as it is"),
  }),
  output: Answer,
  run(session, { url, method, headers, body: given, format }) {
    const body = typeof given === "object" ? JSON.stringify(given) : given;
    if (body !== undefined && method === "GET") throw invalid("A GET has no body. Set method, or leave body out.");
    if (body !== undefined && holdsPlaceholder(body))
      throw invalid("A secret can go in a header or the URL, but not in the body. Nothing was sent.");
    return exchange(session, "http_request", {
      ...{ url, method, body },
      headers: body === undefined ? headers : { "content-type": "application/json", ...headers },
      isRaw: format === "raw",
    });
  },
});
