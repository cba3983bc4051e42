import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import type { ModelMessage } from "#assistant/completions";
import { isChat, type MessageRow } from "#bus/conversations";
import { fence, SECOND, truncate } from "#kernel";
import { readBlob } from "#workspace/blobs";
import { BODY_CHARS, type FileData, file, PDF } from "#workspace/files";
import { findVisible, type Item } from "#workspace/items";
import type { RunContext } from "./context.ts";

/** An item that a chat's message comes with. Its metadata lists them. */
export const Attachment = z.object({ id: z.string(), kind: z.string(), title: z.string() });

type Part = Extract<ModelMessage, { role: "user" }>["content"][number];

const PICTURES = /^image\/(png|jpeg|gif|webp)$/;
/** What providers commonly take for one picture. */
const MAX_SHOWN_MB = 5;
const MAX_SHOWN = 10;
const READING_WAIT_MS = 30 * SECOND;
const LEAST_CHARS = 200;

const text = (value: string): Part => ({ type: "text", text: value });

/** A file that was uploaded a moment ago may not have its text yet. */
async function readyFile({ services, actor, signal }: RunContext, id: string, deadline: number) {
  for (;;) {
    const item = await findVisible(services.view(actor), file, id);
    if (item?.data.text_status !== "reading" || performance.now() > deadline) return item;
    await setTimeout(200, undefined, { signal });
  }
}

/** A scan has no text to give, so it goes as it is. */
const isForEyes = ({ mime_type, text_status, pages }: FileData) =>
  PICTURES.test(mime_type) || (mime_type === PDF && text_status === "unreadable" && pages !== undefined);

/** A model that takes no pictures refuses the whole request. Left in, one would end every later answer too. */
async function wasRefused({ services: { db } }: RunContext, { thread_id, id }: MessageRow) {
  const refusal = await db
    .selectFrom("runs")
    .innerJoin("run_steps", "run_id", "runs.id")
    .select("number")
    .where((step) => step.and({ thread_id, message_id: id, kind: "retry", name: "permanent" }))
    .executeTakeFirst();
  return refusal !== undefined;
}

function textOf({ id, title, body, data }: Item<FileData>, chars: number): string {
  const start = truncate(body, Math.max(LEAST_CHARS, Math.floor(chars)));
  const rest = start !== body || body.length >= BODY_CHARS ? "\nThat is only its start. get_file reads on." : "";
  const why = data.text_status === "reading" ? "Its text is not ready. Try get_file." : "You cannot see its content.";
  return `Attached file ${id} (${data.mime_type}):\n${fence(`${title}\n\n${start}`.trim())}${body ? rest : `\n${why}`}`;
}

/** What the model is shown of each message's files, as far as the run may read them. The latest come first. */
export async function attachmentsIn(context: RunContext, conversation: readonly MessageRow[], chars: number) {
  const parts = new Map<string, Part[]>();
  if (!isChat(context.run.room)) return parts;
  const deadline = performance.now() + READING_WAIT_MS;
  let [room, shown] = [chars, 0];

  for (const message of conversation.toReversed()) {
    if (message.sender === context.run.agent) continue;
    const attached = z.array(Attachment).parse(JSON.parse(message.metadata ?? "{}").attachments ?? []);
    const own: Part[] = [];
    parts.set(message.id, own);
    for (const [index, { id }] of attached.entries()) {
      const item = await readyFile(context, id, deadline);
      if (!item) {
        own.push(text("An attached file cannot be read here: it was deleted, or not everyone present may see it."));
        continue;
      }
      const { blob_id, mime_type: mediaType, size } = item.data;
      const fits = size <= MAX_SHOWN_MB << 20 && shown < MAX_SHOWN;
      if (isForEyes(item.data) && fits && !(await wasRefused(context, message))) {
        shown += 1;
        const data = await buffer(await readBlob(context.services, blob_id));
        own.push(text(`Attached file ${id}, shown below:\n${fence(item.title)}`));
        own.push({ type: "file", mediaType, filename: item.title, data });
        continue;
      }
      const written = textOf(item, room / (attached.length - index));
      room -= written.length;
      own.push(text(written));
    }
  }
  return parts;
}
