// What a visitor can do with a form's address: see its fields, and add one row.
import { actorFor, findMember } from "#bus/members";
import { type Actor, BusError, HOUR, invalid, notFound, OUTSIDE_CAUSE, SECOND, SERVER, wellFormed } from "#kernel";
import { isRecord, type Services, type View, validate } from "#runtime";
import { audienceOf, findVisible, mayEdit } from "#workspace/items";
import { workspaceTimeZone } from "#workspace/preferences";
import { appendRows, Cells, type StoredCells, type Table, table, toStored } from "#workspace/tables";
import { snippetOf } from "./snippet.ts";
import { type Field, type FormRow, fieldsOf } from "./store.ts";

const VISITOR: Actor = { ...SERVER, isAdmin: false, cause: OUTSIDE_CAUSE };

/** A form lends out its owner's right to add rows, so it works only while they still have it. */
export async function tableBehind(view: View, form: FormRow): Promise<Table | undefined> {
  const member = await findMember(view.db, form.owner);
  if (member?.revoked_at !== null || member.paused_at !== null) return undefined;
  const actor = actorFor(member, "browser");
  const item = await findVisible({ ...view, actor }, table, form.table_id);
  return item && mayEdit(actor, item) ? item : undefined;
}

/** A wrong address and a closed form look the same. */
async function openForm(view: View, token: string) {
  const form = await view.db
    .selectFrom("table_forms")
    .selectAll()
    .where("token", "=", wellFormed(token))
    .executeTakeFirst();
  const item = form?.is_open ? await tableBehind(view, form) : undefined;
  const fields = form && item ? fieldsOf(form, item) : [];
  if (!form || !item || fields.length === 0) throw notFound("This form is closed, or its address is wrong.");
  return { form, item, fields };
}

async function checkCap({ db, now }: View, { id, hourly_cap }: FormRow): Promise<void> {
  const latest = db.selectFrom("form_submissions").select("created_at").where("form_id", "=", id);
  const oldestCounted = await latest
    .orderBy("created_at", "desc")
    .limit(1)
    .offset(hourly_cap - 1)
    .executeTakeFirst();
  const waitMs = oldestCounted ? oldestCounted.created_at + HOUR - now : 0;
  if (waitMs <= 0) return;
  throw new BusError("rate_limited", "This form has had too many answers in the past hour. Try again later.", {
    retryAfterSeconds: Math.ceil(waitMs / SECOND),
  });
}

/** Whatever is not one of the form's fields is dropped. */
function cellsOf(fields: readonly Field[], values: Cells, timeZone: string): StoredCells {
  const cells: StoredCells = {};
  for (const { name, key, required, column } of fields) {
    const given = Object.hasOwn(values, name) ? values[name] : null;
    const stored = toStored(column, typeof given === "string" ? given.trim() : given, { timeZone });
    // A required box must be ticked, as in any HTML form.
    const isMissing = stored === null || (column.type === "boolean" && stored === 0);
    if (required && isMissing) throw invalid(`${JSON.stringify(column.name)} is required.`);
    cells[key] = stored;
  }
  if (Object.values(cells).every((cell) => cell === null)) throw invalid("Fill in at least one field.");
  return cells;
}

async function admit(view: View, token: string, values: Cells) {
  const { form, item, fields } = await openForm(view, token);
  await checkCap(view, form);
  return { form, item, cells: cellsOf(fields, values, await workspaceTimeZone(view.db)) };
}

export async function submitForm(services: Services, token: string, body: unknown): Promise<void> {
  const values = validate(Cells, isRecord(body) ? body.values : undefined, ["values"]);
  // First without the write lock, so that refused submissions never hold up members' writes.
  await admit(services.view(VISITOR), token, values);

  await services.write(VISITOR, async (change) => {
    const { db, now } = change;
    const { form, item, cells } = await admit(change, token, values);
    const [row_id = 0] = await appendRows(change, item, [cells]);
    const data = { table_id: item.id, row_id };
    const seq = change.emit("form.submitted", { subject: form.id, audience: audienceOf(table, item), data });
    await db
      .deleteFrom("form_submissions")
      .where("form_id", "=", form.id)
      .where("created_at", "<=", now - HOUR)
      .execute();
    await db.insertInto("form_submissions").values({ seq, form_id: form.id, created_at: now }).execute();
    await db
      .updateTable("table_forms")
      .set({ submissions: form.submissions + 1 })
      .where("id", "=", form.id)
      .execute();
  });
}

export async function showForm(services: Services, token: string) {
  const { form, fields } = await openForm(services.view(VISITOR), token);
  return { title: form.title, snippet: snippetOf(services.settings, form, fields) };
}
