import { HTTP_STATUS, type Settings, splitRoute, VERSION } from "#kernel";
import { type JsonSchema, type Operation, publishedSchema, resultSchema } from "#runtime";
import { sessionCookieName } from "#surfaces/http";

const PATH_PARAMETER = /:(\w+)(\{[^}]*\})?/g;

const json = (schema: object) => ({ "application/json": { schema } });

const Failure = {
  description: "Nothing was stored. `detail` says what to do next.",
  content: json({
    type: "object",
    properties: { error: { type: "string", enum: Object.keys(HTTP_STATUS) }, detail: { type: "string" } },
    required: ["error", "detail"],
  }),
};

function describeOperation(operation: Operation, { PUBLIC_URL }: Settings) {
  const { method, path } = splitRoute(operation.http);
  const { properties: own = {}, required = [] } = publishedSchema(operation.input);
  const properties: JsonSchema["properties"] = {
    ...own,
    ...(operation.effect !== "read" && { idempotency_key: { type: "string", maxLength: 200 } }),
    as_agent: { type: "string", description: "Another agent that the credential allows" },
  };
  const inPath = [...path.matchAll(PATH_PARAMETER)].map(([, name = ""]) => name);
  const elsewhere = Object.keys(properties).filter((name) => !inPath.includes(name));
  const parameter = (place: string) => (name: string) => ({
    name,
    in: place,
    required: place === "path" || required.includes(name),
    schema: properties[name],
  });
  const body = {
    type: "object",
    properties: Object.fromEntries(elsewhere.map((name) => [name, properties[name]])),
    required: required.filter((name) => elsewhere.includes(name)),
  };
  const file = { type: "string", format: "binary" };
  const form = { ...body, properties: { file, ...body.properties }, required: ["file", ...body.required] };
  const content = { ...json(body), ...(operation.upload && { "multipart/form-data": { schema: form } }) };

  return {
    operationId: operation.name,
    summary: operation.summary,
    tags: [operation.toolset ?? "bus"],
    "x-who": operation.who,
    "x-effect": operation.effect,
    ...(operation.who !== "member" && { servers: [{ url: `${PUBLIC_URL}/chat/api` }], security: [{ cookie: [] }] }),
    parameters: [...inPath.map(parameter("path")), ...(method === "GET" ? elsewhere.map(parameter("query")) : [])],
    ...(method !== "GET" && { requestBody: { content } }),
    responses: {
      [operation.creates ? 201 : 200]: { description: "Done.", content: json(resultSchema(operation)) },
      default: { $ref: "#/components/responses/Failure" },
    },
  };
}

export function describeApi(operations: readonly Operation[], settings: Settings) {
  const paths: Record<string, Record<string, object>> = {};
  for (const operation of operations) {
    const { method, path } = splitRoute(operation.http);
    const template = path.replace(PATH_PARAMETER, "{$1}");
    paths[template] = { ...paths[template], [method.toLowerCase()]: describeOperation(operation, settings) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "agent-bus", version: VERSION },
    servers: [{ url: `${settings.PUBLIC_URL}/api` }],
    security: [{ bearer: [] }],
    paths,
    components: {
      responses: { Failure },
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        cookie: { type: "apiKey", in: "cookie", name: sessionCookieName(settings) },
      },
    },
  };
}
