import { Readable } from "node:stream";
import { BusError, invalid, tooLong, wellFormed } from "#kernel";
import type { Upload } from "#runtime";
import { type Blobs, fileTooLong } from "#storage";
import type { HttpContext } from "./context.ts";

const FIELD = "file";
const MAX_FIELDS = 50;
const MAX_FIELD_BYTES = 16 << 10;
/** Room for a form's other fields and its boundaries. */
const FORM_BYTES = 1 << 20;

export const isMultipart = (c: HttpContext) => /^multipart\/form-data\b/i.test(c.req.header("content-type") ?? "");

/** The body as it arrives. One that is declared too long is refused unread. A reader that stops early can still answer. */
export async function* bodyOf(c: HttpContext, maxBytes: number, slack = 0): AsyncGenerator<Uint8Array> {
  if (Number(c.req.header("content-length")) > maxBytes + slack) throw fileTooLong(maxBytes);
  // Node's own stream, because the web stream that wraps it reads far ahead of a slow disk.
  const chunks =
    c.env.incoming?.iterator({ destroyOnReturn: false }) ?? c.req.raw.body?.values({ preventCancel: true }) ?? [];
  let size = 0;
  try {
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > maxBytes + slack) break;
      yield chunk;
    }
  } catch {
    throw invalid("The upload was cut off before its end. Send it again.");
  }
  if (size > maxBytes + slack) throw fileTooLong(maxBytes);
}

const malformed = (error: unknown) =>
  error instanceof BusError ? error : invalid("The multipart body is malformed or cut off. Send it again.");

/** Spools the form's one file, and reads its other fields. A field that is repeated is a list. */
export async function receiveForm(c: HttpContext, blobs: Blobs, most = blobs.maxBytes) {
  const { default: Busboy } = await import("@fastify/busboy");
  const maxBytes = Math.min(most, blobs.maxBytes);
  const body = Readable.from(bodyOf(c, maxBytes, FORM_BYTES), { objectMode: false });
  const values = new Map<string, string[]>();
  let file: Readable | undefined;
  let spooling: Promise<Upload> | undefined;

  try {
    await new Promise((finish, fail) => {
      const form = new Busboy({
        headers: { "content-type": c.req.header("content-type") ?? "" },
        limits: { files: 1, fields: MAX_FIELDS, fieldSize: MAX_FIELD_BYTES },
      });
      form.on("file", (field, stream, name, _encoding, mimeType) => {
        file = stream.on("error", fail);
        if (field !== FIELD) return fail(invalid(`Send the file in the field named ${FIELD}.`));
        // Or the stream's own error at being cut short would be heard before the reason for that.
        const chunks = stream.iterator({ destroyOnReturn: false });
        spooling = blobs.spool(chunks, maxBytes).then((bytes) => ({ ...bytes, name: nameOf(name), mimeType }));
        spooling.catch(fail);
      });
      form.on("field", (field, value, _isNameCut, isCut) => {
        if (isCut) fail(tooLong(`A form's field may be at most ${MAX_FIELD_BYTES >> 10} KB. Send less.`));
        values.set(field, [...(values.get(field) ?? []), value]);
      });
      form.on("filesLimit", () => fail(invalid("Send one file in each request.")));
      form.on("fieldsLimit", () => fail(invalid(`A form may have at most ${MAX_FIELDS} fields.`)));
      body.on("error", fail).pipe(form.on("error", fail).on("finish", () => finish(undefined)));
    });
    if (!spooling)
      throw invalid(`The form holds no file. Send one in the field named ${FIELD}, as curl -F ${FIELD}=@PATH does.`);
    const fields = Object.fromEntries([...values].map(([field, all]) => [field, all.length > 1 ? all : all[0]]));
    return { upload: await spooling, fields };
  } catch (error) {
    body.destroy();
    file?.destroy();
    await spooling?.then(
      ({ discard }) => discard(),
      () => {},
    );
    throw malformed(error);
  }
}

/** Browsers and curl write a quote in a file's name as %22. */
const nameOf = (sent: string | undefined) => wellFormed(sent ?? "").replaceAll("%22", '"');
