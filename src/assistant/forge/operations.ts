import { z } from "zod";
import { forgetPolicies, KEPT_NAMES } from "#assistant/tools";
import { conflict, Id, invalid, isoTime, JsonObject, Name, notFound } from "#kernel";
import { type Change, operation, toolsetTopic, type View } from "#runtime";
import { checkDefinition } from "./calling.ts";
import { common, Definition, Summary, Version } from "./schema.ts";
import {
  callsOut,
  currentFunctions,
  findFunction,
  HISTORY,
  present,
  requireFunction,
  type VersionRow,
  versionsOf,
} from "./store.ts";

const MAX_FUNCTIONS = 100;

const audience = [toolsetTopic("assistant")];
const VersionNumber = z.int().min(1).max(1_000_000_000);

async function addVersion(
  { db, actor, now, emit }: Change,
  next: Omit<VersionRow, "is_current" | "saved_by" | "saved_at">,
) {
  const row = { ...next, is_current: 1, saved_by: actor.name, saved_at: now } as const;
  await db
    .updateTable("function_versions")
    .set({ is_current: 0 })
    .where("name", "=", row.name)
    .where("is_current", "=", 1)
    .execute();
  await db.insertInto("function_versions").values(row).execute();
  emit("tool.saved", { subject: row.name, audience, data: { version: row.version } });
  return present(row);
}

async function requireVersion({ db }: View, { name, version: latest }: VersionRow, version: number) {
  const found = await versionsOf(db, name).selectAll().where("version", "=", version).executeTakeFirst();
  if (!found) throw notFound(`${name} has no version ${version}. Its latest is ${latest}.`);
  return found;
}

export const saveFunction = operation({
  ...common,
  name: "save_function",
  summary: "Save a function, which is a tool of that name at once. Saving under its name again adds a version.",
  http: "POST /functions",
  effect: "write",
  creates: true,
  sensitive: true,
  input: Definition.extend({
    expected_version: z.int().min(0).optional().describe("Refuses if this is not the latest. 0 means that it is new"),
    draft_id: Id.optional().describe("The draft that it began as, whose request is kept with this version"),
  }),
  output: Summary,
  async prepare({ services, dispatcher, hangUp }, definition) {
    const { name } = definition;
    const namesake = await dispatcher.find(name);
    if (KEPT_NAMES.has(name) || (namesake && namesake.origin !== "function"))
      throw conflict(`There is already a tool named ${name}. Choose another name.`);
    await checkDefinition(services, definition, hangUp());
  },
  async run(change, { name, description, source, input_schema, expected_version, draft_id = "" }) {
    const { db, sealer } = change;
    const before = await findFunction(db, name);
    const latest = before?.version ?? 0;
    if (expected_version === 0 && before)
      throw conflict(`There is already a function named ${name}. Choose another name.`);
    if ((expected_version ?? latest) !== latest)
      throw conflict(`${name} was ${before ? `saved as version ${latest}` : "deleted"} meanwhile. Look at that first.`);
    if (!before && (await currentFunctions(db)).length >= MAX_FUNCTIONS)
      throw invalid(`There are ${MAX_FUNCTIONS} functions already. Delete one first.`);
    const draft = await db
      .selectFrom("function_drafts")
      .select("request")
      .where("id", "=", draft_id)
      .executeTakeFirst();
    return addVersion(change, {
      ...{ name, description, version: latest + 1, request: draft?.request ?? null, restored_from: null },
      input_schema: input_schema ? JSON.stringify(input_schema) : (before?.input_schema ?? "{}"),
      sealed_source: sealer.seal(source),
      calls_out: callsOut(source) ? 1 : 0,
    });
  },
});

export const restoreFunction = operation({
  ...common,
  name: "restore_function",
  summary: "Bring back an earlier version of a function, as its next version.",
  http: "POST /functions/:name/restore",
  effect: "write",
  input: z.object({ name: Name, version: VersionNumber }),
  output: Summary,
  async run(change, { name, version }) {
    const current = await requireFunction(change.db, name);
    const earlier = await requireVersion(change, current, version);
    if (version === current.version) throw conflict(`Version ${version} of ${name} is already the current one.`);
    return addVersion(change, { ...earlier, version: current.version + 1, restored_from: version });
  },
});

export const deleteFunction = operation({
  ...common,
  name: "delete_function",
  summary: "Delete a function with all its versions.",
  http: "DELETE /functions/:name",
  effect: "write",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string() }),
  async run({ db, emit }, { name }) {
    await requireFunction(db, name);
    await db.deleteFrom("function_versions").where("name", "=", name).execute();
    await forgetPolicies(db, name);
    emit("tool.deleted", { subject: name, audience });
    return { name };
  },
});

export const listFunctions = operation({
  ...common,
  name: "list_functions",
  summary: "List the saved functions, without their source.",
  http: "GET /functions",
  effect: "read",
  input: z.object({}),
  output: z.object({ functions: z.array(Summary) }),
  run: async ({ db }) => ({ functions: (await currentFunctions(db)).map(present) }),
});

export const getFunction = operation({
  ...common,
  name: "get_function",
  summary: "Read a function's source, with the list of its versions, newest first.",
  http: "GET /functions/:name",
  effect: "read",
  input: z.object({ name: Name, version: VersionNumber.optional().describe("Default: the current one") }),
  output: Summary.extend({ source: z.string(), input_schema: JsonObject, versions: z.array(Version) }),
  async run(view, { name, version }) {
    const current = await requireFunction(view.db, name);
    const shown = version === undefined ? current : await requireVersion(view, current, version);
    const versions = await versionsOf(view.db, name).select(HISTORY).execute();
    return {
      ...present(shown),
      source: view.sealer.unseal(shown.sealed_source),
      input_schema: JSON.parse(shown.input_schema),
      versions: versions.map((each) => ({ ...each, saved_at: isoTime(each.saved_at) })),
    };
  },
});
