// An upload in three steps, for an agent whose tools cannot carry the bytes: it gets an address, sends them there
// with any HTTP client and no key, and then has them made a file.
import { z } from "zod";
import { conflict, HOUR, Id, isoTime, newId, newSecret, notFound, SERVER, sha256 } from "#kernel";
import { memberTopic, operation, prunes, type Services, type View } from "#runtime";
import type { Bytes } from "#storage";
import { findBlob, releaseBlobs, storeBlob } from "#workspace/blobs";
import { addFile, startOf } from "./creating.ts";
import { firstReading, typeOfReceived, UNKNOWN_TYPE } from "./formats.ts";
import { Details, LinkedFile } from "./schema.ts";

declare module "#storage" {
  interface Tables {
    file_uploads: {
      id: string;
      owner: string;
      token_hash: string;
      /** JSON. */
      details: string;
      blob_id: string | null;
      expires_at: number;
    };
  }
}

const common = { who: "member", effect: "write", toolset: "workspace", creates: true, sensitive: true } as const;

const openUploads = ({ db, now }: View) => db.selectFrom("file_uploads").selectAll().where("expires_at", ">", now);

export const pruneUploads = prunes("file_uploads", ["id"], (row, { now }) => row("expires_at", "<=", now));

export const createFileUpload = operation({
  ...common,
  name: "create_file_upload",
  summary:
    "Start uploading a file of any type from your disk. Send its bytes within an hour, with `curl -T PATH upload_url` (a PUT that needs no key), then call finalize_file_upload.",
  http: "POST /file-uploads",
  argumentAliases: { name: "filename" },
  input: Details,
  output: z.object({ upload_id: z.string(), upload_url: z.string(), max_bytes: z.int(), expires_at: z.string() }),
  prepare: ({ services }) => services.blobs.maxBytes,
  async run({ db, actor, now, settings, emit }, details, max_bytes) {
    const [id, token, expires_at] = [newId("upl"), newSecret("up"), now + HOUR];
    const row = { id, owner: actor.name, token_hash: sha256(token), details: JSON.stringify(details), expires_at };
    await db.insertInto("file_uploads").values(row).execute();
    emit("upload.started", { subject: id, audience: [memberTopic(actor.name)] });
    const upload_url = `${settings.PUBLIC_URL}/uploads/${token}`;
    return { upload_id: id, upload_url, max_bytes, expires_at: isoTime(expires_at) };
  },
});

async function uploadWith(view: View, token: string) {
  const upload = await openUploads(view).where("token_hash", "=", sha256(token)).executeTakeFirst();
  if (!upload) throw notFound("This upload address is wrong, used or expired. Call create_file_upload for a new one.");
  return upload;
}

/** Bytes that are sent again replace the earlier ones. */
export async function receiveUpload(services: Services, token: string, source: Bytes) {
  const { id, details } = await uploadWith(services.view(SERVER), token);
  const { filename, mime_type: given } = Details.parse(JSON.parse(details));
  const bytes = await services.blobs.spool(source);
  const blob = await startOf(bytes)
    .then((start) => given ?? typeOfReceived(filename, UNKNOWN_TYPE, start))
    .then((mime_type) => storeBlob({ services }, bytes, { mime_type, is_image: 0 }))
    .finally(bytes.discard);
  await services.write(SERVER, async (change) => {
    const { blob_id: earlier } = await uploadWith(change, token);
    if (earlier) await releaseBlobs(change, { id: earlier });
    await change.db.updateTable("file_uploads").set({ blob_id: blob.id }).where("id", "=", id).execute();
  });
  return {
    upload_id: id,
    size: blob.size,
    sha256: blob.sha256,
    next: "Call finalize_file_upload with this upload_id.",
  };
}

export const finalizeFileUpload = operation({
  ...common,
  name: "finalize_file_upload",
  summary: "Make a file of the bytes that you sent to the upload_url from create_file_upload.",
  http: "POST /file-uploads/:upload_id/finalize",
  argumentAliases: { id: "upload_id" },
  input: z.object({ upload_id: Id }),
  output: LinkedFile,
  async run(change, { upload_id }) {
    const { db, actor } = change;
    const upload = await openUploads(change)
      .where("id", "=", upload_id)
      .where("owner", "=", actor.name)
      .executeTakeFirst();
    if (!upload) throw notFound("You have no such upload. It may be finished or expired: call create_file_upload.");
    const blob = upload.blob_id && (await findBlob(db, upload.blob_id));
    if (!blob) throw conflict("No bytes have arrived yet. PUT them to the upload_url, then call this again.");

    await db.deleteFrom("file_uploads").where("id", "=", upload.id).execute();
    const stored = { blob, reading: firstReading(blob.mime_type) };
    return addFile(change, Details.parse(JSON.parse(upload.details)), stored, { isFromOutside: true });
  },
});
