import { setImmediate } from "node:timers/promises";
import { type Change, job, on, type Services } from "#runtime";
import { readBlob } from "#workspace/blobs";
import { BODY_CHARS, type FileData, file, PDF, type Reading, readText, unreadable } from "#workspace/files";
import { findItem, type Item, itemDestroying, itemSaved, saveItem } from "#workspace/items";
import { passagesOf } from "./cutting.ts";
import { LIMITS, readPdf } from "./pdf.ts";
import { type PassageRow, passageId, reindex } from "./store.ts";
import { embedSoon } from "./vectors.ts";

/** Every other writer waits while a batch is stored. */
const BATCH = 100;

function* rowsOf(item_id: string, pages: string[], isPaged: boolean): Generator<PassageRow> {
  let part = 0;
  for (const [index, page] of pages.entries()) {
    for (const text of passagesOf(page))
      yield { id: passageId(item_id, ++part), item_id, page: isPaged ? index + 1 : null, text };
  }
}

/** Into memory of their own, which can be handed to a thread. */
async function firstBytes(services: Services, { blob_id }: FileData, length: number) {
  const bytes = new Uint8Array(length);
  if (length === 0) return bytes;
  let filled = 0;
  for await (const chunk of await readBlob(services, blob_id, { start: 0, end: length - 1 })) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes;
}

async function read(services: Services, data: FileData, signal: AbortSignal) {
  if (data.mime_type === PDF) return readPdf(await firstBytes(services, data, data.size), signal);
  const isCut = data.size > LIMITS.chars;
  const { reading, text } = readText(
    await firstBytes(services, data, Math.min(data.size, LIMITS.chars)),
    data.mime_type,
    isCut,
  );
  const note = isCut && text ? { text_note: `Only its first ${LIMITS.chars / 1e6} MB are searchable.` } : {};
  return { reading: { ...reading, ...note }, pages: [text] };
}

/** Undefined once the file has been destroyed, or read by an earlier run. */
async function unread({ db }: Pick<Change, "db">, id: string) {
  const item = await findItem(db, file, id);
  return item?.data.text_status === "reading" ? item : undefined;
}

async function finish(change: Change, id: string, data: Reading, body = "") {
  const item = await unread(change, id);
  if (item) await saveItem(change, file, item, { data, body });
}

const forget = async (change: Change, id: string) =>
  void ((await unread(change, id)) && (await change.db.deleteFrom("passages").where("item_id", "=", id).execute()));

/** One file at a time on each server, since all share the job's lane. */
export const readFile = job<string>({
  kind: "documents.read",
  maxAttempts: 10,
  async run({ services, actor, signal }, id) {
    const item = await unread(services, id);
    if (!item) return;
    const { reading, pages } = await read(services, item.data, signal);
    const isSearchable = reading.text_status === "searchable";
    const rows = isSearchable ? [...rowsOf(id, pages, item.data.mime_type === PDF)] : [];

    await services.write(actor, (change) => forget(change, id));
    for (let at = 0; at < rows.length; at += BATCH) {
      signal.throwIfAborted();
      await services.write(actor, async (change) => {
        if (await unread(change, id))
          await change.db
            .insertInto("passages")
            .values(rows.slice(at, at + BATCH))
            .execute();
      });
      await setImmediate();
    }
    const body = isSearchable ? pages.join("\n\n").slice(0, BODY_CHARS).toWellFormed() : "";
    await services.write(actor, (change) => finish(change, id, reading, body));
  },
  async giveUp(change, id) {
    await forget(change, id);
    await finish(change, id, unreadable("The server could not read it; its log says why. Upload it again."));
  },
});

const isFile = (item: Item | undefined): item is Item<FileData> => item?.kind === file.name;
/** All that the index holds of a file besides its text. */
const indexedAs = ({ title, owner, visibility, archived_at }: Item) =>
  JSON.stringify([title, owner, visibility, archived_at]);

export const followFiles = [
  on(itemSaved, async (change, { before, item }) => {
    if (!isFile(item)) return;
    const { id, data, body } = item;
    if (!before && data.text_status === "reading") return change.schedule(readFile, id);
    if (data.text_status !== "searchable") return;

    // A file that is searchable from the start is short, so its body is all of its text.
    if (!before)
      await change.db
        .insertInto("passages")
        .values([...rowsOf(id, [body], false)])
        .execute();
    const isNew = !isFile(before) || before.data.text_status !== "searchable";
    if (isNew) await embedSoon(change);
    if (isNew || indexedAs(before) !== indexedAs(item)) await reindex(change, id);
  }),
  on(itemDestroying, (change, item) => (isFile(item) ? reindex(change, item.id) : undefined)),
];
