import { posix } from "node:path";
import { type Handler, Parser } from "htmlparser2";
import { type Entry, openPromise } from "yauzl";
import { BusError, invalid, tooLong } from "./sheet.ts";

const MAX_PART_BYTES = 1 << 30;
const MAX_PARTS = 10_000;
/** The parser's time grows with the square of the depth. */
const MAX_DEPTH = 100;

export type Attributes = Record<string, string | undefined>;

export interface XmlReader {
  open?(tag: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(tag: string): void;
}

export const damaged = () =>
  invalid("The workbook is damaged or cut off. Open it in a spreadsheet, and save it again.");

function rethrow(error: unknown): never {
  throw error instanceof BusError ? error : damaged();
}

const withoutPrefix = (tag: string) => tag.slice(tag.indexOf(":") + 1);

function handlerFor({ open, text, close }: XmlReader, depth: { now: number }): Partial<Handler> {
  return {
    onopentag(tag, attributes) {
      if (++depth.now > MAX_DEPTH) throw damaged();
      open?.(withoutPrefix(tag), attributes);
    },
    ontext: text,
    onclosetag(tag) {
      depth.now--;
      close?.(withoutPrefix(tag));
    },
  };
}

/** The XML parts in a workbook's zip file. They are streamed, because one sheet can be hundreds of megabytes. */
export async function openPackage(path: string) {
  const zip = await openPromise(path, { autoClose: false }).catch(rethrow);
  if (zip.entryCount > MAX_PARTS) throw damaged();
  const parts = new Map<string, Entry>();
  try {
    for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);
  } catch (error) {
    rethrow(error);
  }

  /** Pauses after each chunk. A part that is missing reads as empty. */
  async function* scan(name: string | undefined, reader: XmlReader): AsyncGenerator<void> {
    const entry = name && parts.get(name.toLowerCase());
    if (!entry) return;
    if (entry.uncompressedSize > MAX_PART_BYTES)
      throw tooLong("A sheet may unpack to at most 1 GB. Save it as CSV, or split it.");
    const depth = { now: 0 };
    const parser = new Parser(handlerFor(reader, depth), { xmlMode: true });
    try {
      for await (const text of (await zip.openReadStreamPromise(entry)).setEncoding("utf8")) yield parser.write(text);
    } catch (error) {
      rethrow(error);
    }
    if (depth.now !== 0) throw damaged();
  }

  async function read(name: string | undefined, reader: XmlReader): Promise<void> {
    for await (const _ of scan(name, reader));
  }

  /** The parts that one refers to, each with the last word of its type. The package itself is "". */
  async function linksOf(name: string) {
    const { dir, base } = posix.parse(name);
    const links: { id?: string; type?: string; part: string }[] = [];
    await read(posix.join(dir, "_rels", `${base}.rels`), {
      open(_, { Id, Type, Target }) {
        if (Target)
          links.push({ id: Id, type: Type?.split("/").at(-1), part: posix.resolve("/", dir, Target).slice(1) });
      },
    });
    return links;
  }

  return { scan, read, linksOf };
}

export type Package = Awaited<ReturnType<typeof openPackage>>;
