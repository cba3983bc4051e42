import { useQuery } from "@tanstack/react-query";
import { Disclosure } from "../ui/disclosure.tsx";
import { List } from "../ui/list.tsx";
import { Loaded } from "../ui/states.tsx";

export const OPENAPI_PATH = "/api/openapi.json";

interface Schema {
  type?: string;
  enum?: string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
}

interface Described {
  summary: string;
  "x-who": string;
  parameters: { name: string; required: boolean; schema: Schema }[];
  requestBody?: { content: { "application/json": { schema: Schema } } };
}

/** Those that a key may call. */
async function readRoutes() {
  const response = await fetch(OPENAPI_PATH);
  if (!response.ok) throw new Error("The server's description of its routes could not be read.");
  const { paths }: { paths: Record<string, Record<string, Described>> } = await response.json();
  return Object.entries(paths)
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, route]) => ({ ...route, method, path })))
    .filter((route) => route["x-who"] === "member");
}

function argumentsOf({ parameters, requestBody }: Described) {
  const { properties = {}, required = [] } = requestBody?.content["application/json"].schema ?? {};
  const inBody = Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    required: required.includes(name),
  }));
  return [...parameters, ...inBody].filter(({ name }) => name !== "as_agent");
}

/** From the server's own description, so that it cannot fall behind. */
export function Routes({ under }: { under: string }) {
  const routes = useQuery({ queryKey: [OPENAPI_PATH], queryFn: readRoutes, meta: { changedBy: [] } });
  return (
    <Loaded query={routes}>
      {(all) => (
        <List>
          {all
            .filter(({ path }) => path.split("/")[1] === under)
            .map((route) => (
              <li key={route.method + route.path}>
                <Disclosure
                  summary={
                    <>
                      <span className="w-13 shrink-0 font-mono text-[12.5px] text-muted uppercase">{route.method}</span>
                      <span className="min-w-0 flex-1 font-mono text-[12.5px]">{route.path}</span>
                    </>
                  }
                >
                  <Arguments route={route} />
                </Disclosure>
              </li>
            ))}
        </List>
      )}
    </Loaded>
  );
}

const Arguments = ({ route }: { route: Described }) => (
  <div className="space-y-3 px-4 pb-4 text-[13px]">
    <p>{route.summary}</p>
    <dl className="grid gap-x-6 md:grid-cols-[auto_1fr] md:gap-y-1.5">
      {argumentsOf(route).map(({ name, required, schema }) => (
        <div key={name} className="contents">
          <dt className="font-mono text-[12.5px] max-md:mt-2">{name}</dt>
          <dd className="min-w-0 text-muted">
            {[required && "required", schema.enum?.join(" | ") ?? schema.type, schema.description]
              .filter(Boolean)
              .join(" · ")}
          </dd>
        </div>
      ))}
    </dl>
  </div>
);
