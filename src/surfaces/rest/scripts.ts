import { cors } from "hono/cors";
import { splitRoute } from "#kernel";
import { type Operation, publishedSchema, type Runtime } from "#runtime";
import type { Http } from "#surfaces/http";

/** The routes that are meant for a script, a form or an integration service, rather than for an agent. */
const ROOTS = ["/artifacts", "/todos", "/run-tool"];

function describeRoute({ http, summary, input }: Operation): string {
  const { properties = {}, required = [] } = publishedSchema(input);
  const lines = Object.entries(properties).map(([name, schema]) => {
    const { type, enum: values, description } = typeof schema === "object" ? schema : {};
    const facts = [values?.join(" | ") ?? type, required.includes(name) && "required"].filter(Boolean);
    return `    ${name} (${facts.join(", ")})${description ? `: ${description}` : ""}`;
  });
  return [http, `  ${summary}`, ...lines].join("\n");
}

function helpFor(root: string, operations: readonly Operation[], base: string): string {
  const isUnder = ({ http }: Operation) => `${splitRoute(http).path}/`.startsWith(`${root}/`);
  const preamble = [
    `Routes under ${base}. Send a key as "Authorization: Bearer KEY".`,
    'Arguments go in the query or a JSON body. A failure is {"error": CODE, "detail": "what to do next"}.',
    `${base}/openapi.json has the shapes of the results.`,
  ];
  const routes = operations.filter((operation) => operation.who === "member" && isUnder(operation));
  return `${[preamble.join("\n"), ...routes.map(describeRoute)].join("\n\n")}\n`;
}

/** Plain-text help that needs no key, and calls from any page: only a bearer counts here, never a cookie. */
export function mountForScripts(http: Http, { dispatcher, services }: Runtime, prefix: string): void {
  const base = services.settings.PUBLIC_URL + prefix;
  for (const root of ROOTS) {
    http.use(`${prefix}${root}/*`, cors({ exposeHeaders: ["Retry-After"] }));
    const help = () => helpFor(root, dispatcher.operations, base);
    http.get(`${prefix}${root}/docs`, (c) => c.text(help()));
    // Still a 401, so that a script which has lost its key does not take the help for its list.
    http.get(prefix + root, async (c, next) =>
      c.req.header("authorization") || c.req.header("cookie") || c.req.header("accept")?.includes("json")
        ? next()
        : c.text(help(), 401, { "www-authenticate": 'Bearer realm="agent-bus"' }),
    );
  }
}
