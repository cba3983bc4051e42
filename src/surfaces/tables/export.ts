import type { Credential } from "#kernel";
import { type Runtime, validate } from "#runtime";
import { attachment } from "#surfaces/files";
import type { HttpContext } from "#surfaces/http";
import { requireItem } from "#workspace/items";
import { ExportFormat, exportTable } from "#workspace/table-files";
import { table } from "#workspace/tables";

/** A table as a file. It counts as a call of `get_table`, with that call's checks. */
export async function tableExport(
  c: HttpContext,
  { dispatcher, services }: Runtime,
  credential: Credential,
  surface: string,
) {
  const id = c.req.param("id") ?? "";
  await dispatcher.call({ name: "get_table", credential, input: { id }, surface });
  const format = validate(ExportFormat, c.req.query("format")?.toLowerCase() || undefined, ["format"]);
  const view = services.view(credential.actor);
  return attachment(c, await exportTable(view, await requireItem(view, table, id), format));
}
