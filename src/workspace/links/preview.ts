import { unescape as percentDecode } from "node:querystring";
import { BusError, MINUTE, preview, wellFormed } from "#kernel";
import { type Change, type GuardedFetch, job, type Services } from "#runtime";
import { attachBlob, MAX_IMAGE_BYTES, releaseBlobs, storeImage } from "#workspace/blobs";
import { findItem, MAX_TITLE_CHARS, saveItem } from "#workspace/items";
import { DownloadFailure, download } from "./download.ts";
import { hostTitle, type Link, type LinkData, link } from "./kind.ts";

export const MAX_DESCRIPTION_CHARS = 1000;
const MAX_PAGE_BYTES = 1 << 20;
const MAX_ICON_BYTES = 512 << 10;
const PICTURES_TRIED = 3;
const ATTEMPTS = 3;

export const IMAGE_TYPES = "image/png, image/jpeg, image/webp, image/avif, image/gif, */*;q=0.1";

interface Wanted {
  id: string;
  url: string;
}

export function requestPreview(change: Change, { id, data: { url } }: Link): void {
  // One site is asked one thing at a time, and a slow one delays no other.
  change.schedule(fetchPreview, { id, url }, { key: `${id} ${url}`, lane: `link preview ${new URL(url).host}` });
}

async function readPage(fetch: GuardedFetch, url: string, signal: AbortSignal) {
  const accept = "text/html, application/xhtml+xml, */*;q=0.5";
  const page = await download(fetch, url, { accept, maxBytes: MAX_PAGE_BYTES, truncate: true, signal });
  if (!/html|^$/i.test(page.contentType)) {
    const title = percentDecode(new URL(page.url).pathname.split("/").at(-1) ?? "");
    return { title, description: "", images: /^image\//i.test(page.contentType) ? [page.url] : [], icons: [] };
  }
  const { readMetadata } = await import("./metadata.ts");
  return readMetadata({ ...page, body: page.body.subarray(0, MAX_PAGE_BYTES) });
}

/** A preview does without a picture that cannot be had. */
async function firstPicture(services: Services, urls: string[], maxBytes: number, signal: AbortSignal) {
  for (const url of urls.slice(0, PICTURES_TRIED)) {
    try {
      const { body } = await download(services.fetch, url, { accept: IMAGE_TYPES, maxBytes, signal });
      const { id, path } = await storeImage({ services }, body);
      return { id, path };
    } catch (error) {
      if (signal.aborted || !(error instanceof DownloadFailure || error instanceof BusError)) throw error;
    }
  }
  return null;
}

export async function replacePicture(
  change: Change,
  item: Link,
  place: "image" | "icon" | "screenshot",
  next: LinkData["image"],
) {
  const old = item.data[place];
  if (old) await releaseBlobs(change, { id: old.id });
  if (next) await attachBlob(change, next, item);
}

/** Unless it was destroyed or given another address meanwhile. */
async function stillWanted({ db }: Pick<Change, "db">, { id, url }: Wanted) {
  const item = await findItem(db, link, id);
  return item?.data.url === url ? item : undefined;
}

async function recordFailure(change: Change, wanted: Wanted, reason: string): Promise<void> {
  const item = await stillWanted(change, wanted);
  const data = { preview: "failed", preview_error: wellFormed(reason) } as const;
  if (item) await saveItem(change, link, item, { data, isFromOutside: true });
}

export const fetchPreview = job<Wanted>({
  kind: "links.preview",
  maxAttempts: ATTEMPTS + 2,
  backoffMs: (attempt) => attempt * MINUTE,
  giveUp: recordFailure,
  async run({ services, actor, signal, attempt }, wanted): Promise<void> {
    if (!(await stillWanted(services, wanted))) return;
    try {
      let page = await readPage(services.fetch, wanted.url, signal);
      if ("movedTo" in page && page.movedTo) page = await readPage(services.fetch, page.movedTo, signal);
      const image = await firstPicture(services, page.images, MAX_IMAGE_BYTES, signal);
      const icon = await firstPicture(services, page.icons, MAX_ICON_BYTES, signal);
      await services.write(actor, (change) => recordPreview(change, wanted, { ...page, image, icon }));
    } catch (error) {
      if (signal.aborted || !(error instanceof DownloadFailure)) throw error;
      // Said at once, also when another attempt follows.
      await services.write(actor, (change) => recordFailure(change, wanted, error.message));
      if (error.isPassing && attempt < ATTEMPTS) throw error;
    }
  },
});

type Found = Pick<LinkData, "description" | "image" | "icon"> & { title: string };

async function recordPreview(change: Change, wanted: Wanted, { title, description, image, icon }: Found) {
  const item = await stillWanted(change, wanted);
  if (!item) return;
  const { has_own_title, has_own_description } = item.data;
  await replacePicture(change, item, "image", image);
  await replacePicture(change, item, "icon", icon);
  await saveItem(change, link, item, {
    title: has_own_title ? undefined : wellFormed(preview(title, MAX_TITLE_CHARS)) || hostTitle(wanted.url),
    data: {
      description: has_own_description ? undefined : wellFormed(preview(description, MAX_DESCRIPTION_CHARS)),
      image,
      icon,
      preview: "ready",
      preview_error: null,
    },
    isFromOutside: true,
  });
}
