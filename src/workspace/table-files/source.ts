// Where the file to import comes from.
import { z } from "zod";
import { Id, invalid, notFound } from "#kernel";
import type { Session } from "#runtime";
import type { Bytes } from "#storage";
import { findBlob, readBlob, storeBlob } from "#workspace/blobs";
import { file } from "#workspace/files";
import { requireItem } from "#workspace/items";

export const Source = z.object({
  file_id: Id.optional().describe("A CSV or XLSX among the workspace's files, by id or name"),
  content_text: z.string().optional().describe("Or the text of a CSV"),
  upload_id: z.string().max(2000).optional().describe("Or that of a preview in the web app"),
});
export type Source = z.output<typeof Source>;

/** On this machine's disk until the call ends. */
export interface LocalFile {
  path: string;
  name: string;
  /** Of an upload that a preview kept. */
  keptBlob?: string;
}

export async function spooled({ services, afterwards }: Session, bytes: Bytes): Promise<string> {
  const { path, discard } = await services.blobs.spool(bytes);
  afterwards(discard);
  return path;
}

function unsealed({ sealer, actor }: Session, token: string) {
  try {
    const [purpose, owner, blobId, name] = JSON.parse(sealer.unseal(token)) as string[];
    return purpose === "import" && owner === actor.name && blobId && name ? { blobId, name } : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps an upload for two hours, so that a person who tries several options sends a large file once. */
export async function keepUpload({ services, sealer, actor, upload }: Session): Promise<string | undefined> {
  if (!upload || !actor.isPerson) return undefined;
  const blob = await storeBlob({ services }, upload, { mime_type: "application/octet-stream", is_image: 0 });
  return sealer.seal(JSON.stringify(["import", actor.name, blob.id, upload.name.slice(0, 300) || "Import"]));
}

export async function fetchSource(session: Session, { file_id, content_text, upload_id }: Source): Promise<LocalFile> {
  const { upload, services, db } = session;
  if ([upload, file_id, content_text, upload_id].filter((given) => given !== undefined).length !== 1) {
    throw invalid("Give either file_id or content_text, or post a multipart form with the field file.");
  }
  if (upload) return upload;
  if (content_text !== undefined) return { path: await spooled(session, [Buffer.from(content_text)]), name: "" };
  if (file_id !== undefined) {
    const { title, data } = await requireItem(session, file, file_id);
    return { path: await spooled(session, await readBlob(services, data.blob_id)), name: title };
  }
  const kept = unsealed(session, upload_id ?? "");
  if (!kept || !(await findBlob(db, kept.blobId)))
    throw notFound("That upload is no longer kept. Choose the file again.");
  return {
    path: await spooled(session, await readBlob(services, kept.blobId)),
    name: kept.name,
    keptBlob: kept.blobId,
  };
}
