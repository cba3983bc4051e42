import type { z } from "zod";
import type { JsonSchema, Sealer } from "#runtime";
import type { Db } from "#storage";
import type { Method } from "./exchange.ts";

export interface HttpTool {
  name: string;
  description: string;
  input_schema: JsonSchema;
  method: z.output<typeof Method>;
  url: string;
  headers: Record<string, string>;
  updated_by: string;
  updated_at: number;
}

declare module "#storage" {
  interface Tables {
    /** The method, URL and headers are sealed, in case someone wrote a credential into them. */
    http_tools: Pick<HttpTool, "name" | "description" | "updated_by" | "updated_at"> &
      Record<"input_schema" | "sealed_request", string>;
  }
}

interface Store {
  db: Db;
  sealer: Sealer;
}

export async function allHttpTools({ db, sealer }: Store): Promise<HttpTool[]> {
  const rows = await db.selectFrom("http_tools").selectAll().orderBy("name").execute();
  return rows.map(({ input_schema, sealed_request, ...row }) => ({
    ...row,
    ...JSON.parse(sealer.unseal(sealed_request)),
    input_schema: JSON.parse(input_schema),
  }));
}

export async function saveHttpTool({ db, sealer }: Store, { method, url, headers, input_schema, ...tool }: HttpTool) {
  const row = {
    ...tool,
    input_schema: JSON.stringify(input_schema),
    sealed_request: sealer.seal(JSON.stringify({ method, url, headers })),
  };
  await db
    .insertInto("http_tools")
    .values(row)
    .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
    .execute();
}
