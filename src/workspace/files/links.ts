import { notFound, SERVER, secretsMatch } from "#kernel";
import type { Services, View } from "#runtime";
import { findBlob, type StoredBlob } from "#workspace/blobs";
import { findItem, type Listed } from "#workspace/items";
import { type FileData, file } from "./kind.ts";
import { isSignedFor } from "./signing.ts";

type File = Listed<FileData>;

export async function contentOf({ db }: Pick<View, "db">, item: File): Promise<{ blob: StoredBlob; name: string }> {
  const blob = await findBlob(db, item.data.blob_id);
  if (!blob) throw notFound("That file has just been deleted.");
  return { blob, name: item.title };
}

/** For whoever has the link. A wrong link and one that has ended look the same. */
export async function followLink(services: Services, id: string, token: string) {
  const view = services.view(SERVER);
  const item = await findItem(view.db, file, id);
  const opens = (found: File) =>
    (found.data.public_token !== null && secretsMatch(token, found.data.public_token)) ||
    isSignedFor(view, found, token);
  if (item?.archived_at === null && opens(item)) return contentOf(view, item);
  throw notFound("This link is wrong, has expired or was taken back. Ask its sender for a new one.");
}
