import { actorFor, findMember, type MemberRow } from "#bus/members";
import { type Actor, OUTSIDE_CAUSE, preview, wellFormed } from "#kernel";
import { type Change, inThread, type Services } from "#runtime";
import type { Db } from "#storage";
import { addFile, Details, type Stored, storeContent, typeOfReceived } from "#workspace/files";
import { type Attachment, earlierCopy, receiveMessage } from "#workspace/incoming";
import type { Receiving } from "../account.ts";
import { blankOwnLinks, withoutOwnLinks } from "./own-links.ts";

export const MAX_ATTACHMENTS = 100;
const MAX_HTML_CHARS = 2_000_000;

export type Destination = Pick<Receiving, "owner" | "visibility">;

interface Enclosure {
  name: string;
  type: string;
  size: number;
  /** Its bytes, or why there are none. */
  load(): Promise<Buffer | string>;
}

/** An email as either provider hands it over. */
interface Delivered {
  /** The provider's. */
  id: string;
  from: string;
  to: string;
  subject: string;
  text: string;
  html: string;
  /** Headers that are worth keeping. */
  metadata: Record<string, string | undefined>;
  enclosures: Enclosure[];
}

/** Mail keeps coming after its owner has left, and administrators still see it. */
export async function recipientOf(db: Db, { owner }: Destination): Promise<Actor> {
  return { ...actorFor((await findMember(db, owner)) as MemberRow, "server"), cause: OUTSIDE_CAUSE };
}

/** HTML is never kept as such, so nothing in it runs or loads. */
async function textOf({ text, html }: Delivered): Promise<string> {
  if (text.trim() !== "" || html.trim() === "") return text;
  const page = html.slice(0, MAX_HTML_CHARS);
  return inThread("page-worker.js", page).catch(() => page);
}

type Kept = Attachment & { stored?: Stored };

async function keep(services: Services, enclosure: Enclosure): Promise<Kept> {
  const name = Details.shape.filename.safeParse(wellFormed(enclosure.name.slice(-250))).data ?? "attachment";
  const tooLarge = "It is larger than MAX_UPLOAD_MB.";
  const content = enclosure.size > services.blobs.maxBytes ? tooLarge : await enclosure.load();
  if (typeof content === "string") return { name, size: enclosure.size, left_out: content };
  blankOwnLinks(content);
  const stored = await storeContent({ services }, content, typeOfReceived(name, enclosure.type, content));
  return { name, size: content.length, stored };
}

export async function fileEmail(change: Change, { visibility }: Destination, email: Delivered, kept: Kept[] = []) {
  const origin = { source: "email", external_id: email.id } as const;
  if (await earlierCopy(change, origin)) return;
  const attachments: Attachment[] = [];
  for (const { stored, ...attachment } of kept) {
    const file = stored && (await addFile(change, { filename: attachment.name, visibility }, stored));
    attachments.push({ ...attachment, file_id: file?.id });
  }
  const headers = Object.entries(email.metadata).flatMap(([name, value]) =>
    value ? [[name, preview(value, 500)]] : [],
  );
  const { from, to } = email;
  const [subject, text] = [withoutOwnLinks(email.subject), withoutOwnLinks(email.text)];
  const metadata = Object.fromEntries(headers);
  await receiveMessage(change, { ...origin, from, to, subject, text, metadata, attachments, visibility });
}

export const isStored = async (services: Services, destination: Destination, id: string) =>
  Boolean(
    await earlierCopy(services.view(await recipientOf(services.db, destination)), { source: "email", external_id: id }),
  );

/** The message and its files appear together. Bytes that were stored for a repeat are swept up later. */
export async function storeEmail(services: Services, destination: Destination, email: Delivered): Promise<void> {
  const kept: Kept[] = [];
  for (const enclosure of email.enclosures.slice(0, MAX_ATTACHMENTS)) kept.push(await keep(services, enclosure));
  if (email.enclosures.length > MAX_ATTACHMENTS) {
    kept.push({ name: "Further attachments", size: 0, left_out: `Only the first ${MAX_ATTACHMENTS} are kept.` });
  }
  const text = await textOf(email);
  await services.write(await recipientOf(services.db, destination), (change) =>
    fileEmail(change, destination, { ...email, text }, kept),
  );
}
