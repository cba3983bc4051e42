import { applyEdit, type Edit, type Fields, joinEdits } from "#kernel/canvas";
import { randomId } from "../api/random-id.ts";

/** Sent under its key until it is answered, so that it takes effect once however often it arrives. */
export interface Batch {
  key: string;
  edits: Edit[];
}

export interface Server {
  /** Rejects if it should be sent again. */
  save(batch: Batch): Promise<unknown>;
  read(afterVersion?: number): Promise<{
    version: number;
    elements: { id: string; state: Fields | null }[];
    reset?: boolean | undefined;
  }>;
}

/** Well within what one request may hold. */
const BATCH = { edits: 500, chars: 400_000 };

function inBatches(edits: Iterable<Edit>): Batch[] {
  const batches: Batch[] = [];
  let chars = 0;
  for (const edit of edits) {
    const [last, length] = [batches.at(-1), JSON.stringify(edit).length];
    const fits = last && last.edits.length < BATCH.edits && chars + length <= BATCH.chars;
    if (fits) last.edits.push(edit);
    else batches.push({ key: randomId(), edits: [edit] });
    chars = fits ? chars + length : length;
  }
  return batches;
}

/** A page's copy of a canvas: what the server has confirmed, with this page's unsaved edits on top. */
export class Replica {
  /** A new map after each change. */
  elements: ReadonlyMap<string, Fields> = new Map();
  /** Undefined until the first read. */
  version: number | undefined;
  readonly #server: Server;
  readonly #confirmed = new Map<string, Fields>();
  /** May have reached the server, so they must stay as they are. */
  readonly #sealed: Batch[];
  readonly #fresh = new Map<string, Edit>();

  constructor(server: Server, leftOver: Batch[] = []) {
    this.#server = server;
    this.#sealed = leftOver;
  }

  get hasUnsaved(): boolean {
    return this.#sealed.length + this.#fresh.size > 0;
  }

  /** What another replica needs to take over from this one. */
  get unsaved(): Batch[] {
    return [...this.#sealed, ...inBatches(this.#fresh.values())];
  }

  edit(edits: readonly Edit[]): void {
    for (const edit of edits) this.#fresh.set(edit.id, joinEdits(this.#fresh.get(edit.id), edit));
    this.elements = applied(this.elements, edits);
  }

  /** Closes the edits so far to further ones, unless earlier ones are still on their way. */
  seal(): void {
    if (this.#sealed.length > 0) return;
    this.#sealed.push(...inBatches(this.#fresh.values()));
    this.#fresh.clear();
  }

  /** Saves the oldest sealed batch, then reads what is new. Rounds must take turns. One that fails loses nothing. */
  async sync(): Promise<void> {
    const [batch] = this.#sealed;
    if (batch) await this.#server.save(batch);
    const { version, elements, reset } = await this.#server.read(this.version);

    // Only now does what is confirmed hold the batch, so the page never shows the canvas without it.
    if (batch) this.#sealed.shift();
    if (reset) this.#confirmed.clear();
    for (const { id, state } of elements) store(this.#confirmed, id, state);
    this.version = version;
    this.elements = applied(this.#confirmed, [...this.#sealed.flatMap(({ edits }) => edits), ...this.#fresh.values()]);
  }
}

const store = (elements: Map<string, Fields>, id: string, fields?: Fields | null) =>
  fields ? elements.set(id, fields) : elements.delete(id);

function applied(elements: ReadonlyMap<string, Fields>, edits: readonly Edit[]) {
  const result = new Map(elements);
  for (const edit of edits) store(result, edit.id, applyEdit(result.get(edit.id), edit));
  return result;
}
