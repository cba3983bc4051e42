import type { Edit } from "#kernel/canvas";
import { noticeSignOut } from "../api/cache.ts";
import { call, hasCode } from "../api/client.ts";
import { toastError } from "../ui/toast.tsx";
import { Replica, type Server } from "./replica.ts";
import { unsavedEdits } from "./unsaved.ts";

/** A save waits for a pause, so that a drag or a word is one commit. A long drag is saved on the way. */
const PAUSE_MS = 250;
const MAX_DELAY_MS = 1500;
const RETRY_MS = 2000;

const serverFor = (id: string): Server => ({
  read: (after_version) => call("GET /canvases/:id/elements", { id, after_version }),
  async save({ key, edits }) {
    try {
      const [refused] = (await call("POST /canvases/:id/edits", { id, edits, idempotency_key: key })).refused;
      if (refused) toastError(new Error(`A change was not saved. ${refused.detail}`));
    } catch (error) {
      // It would be refused again, and hold up every edit after it.
      if (!hasCode(error, "invalid", "too_long")) throw error;
      toastError(error as Error);
    }
  },
});

/** Keeps a replica in step with the server. It goes on after its page has been left, until all is saved. */
export class LiveCanvas {
  static readonly #open = new Map<string, LiveCanvas>();
  readonly replica: Replica;
  /** Why the last round failed, if it did. */
  error: Error | undefined;
  readonly #id: string;
  readonly #kept: ReturnType<typeof unsavedEdits>;
  readonly #listeners = new Set<() => void>();
  #timer: number | undefined;
  #saveBy: number | undefined;
  #rounds = Promise.resolve();
  #isRoundQueued = false;

  static for(person: string, id: string): LiveCanvas {
    const canvas = LiveCanvas.#open.get(id) ?? new LiveCanvas(person, id);
    LiveCanvas.#open.set(id, canvas);
    return canvas;
  }

  static {
    addEventListener("beforeunload", (event) => {
      for (const canvas of LiveCanvas.#open.values()) {
        canvas.#kept.keep(canvas.replica.unsaved);
        if (canvas.replica.hasUnsaved) event.preventDefault();
      }
    });
  }

  private constructor(person: string, id: string) {
    this.#id = id;
    this.#kept = unsavedEdits(person, id);
    this.replica = new Replica(serverFor(id), this.#kept.take());
    this.#save();
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    LiveCanvas.#open.set(this.#id, this);
    return () => {
      this.#listeners.delete(listener);
      this.#closeIfDone();
    };
  };

  edit = (...edits: Edit[]): void => {
    this.replica.edit(edits);
    this.#saveBy ??= Date.now() + MAX_DELAY_MS;
    this.#saveIn(Math.min(PAUSE_MS, this.#saveBy - Date.now()));
    this.#tell();
  };

  /** Hears what version the server has. */
  notice = (version: number): void => {
    if (version !== this.replica.version) this.#queueRound();
  };

  #saveIn(ms: number) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#save(), ms);
  }

  #save() {
    this.#saveBy = undefined;
    this.replica.seal();
    this.#kept.keep(this.replica.unsaved);
    this.#queueRound();
  }

  #queueRound() {
    if (this.#isRoundQueued) return;
    this.#isRoundQueued = true;
    this.#rounds = this.#rounds.then(async () => {
      this.#isRoundQueued = false;
      this.error = await this.replica.sync().then(
        () => undefined,
        (error: Error) => error,
      );
      this.#kept.keep(this.replica.unsaved);
      noticeSignOut(this.error);
      // A canvas that is out of reach keeps its edits for when it is next opened.
      if (this.error && !hasCode(this.error, "not_found", "forbidden", "unauthorized")) this.#saveIn(RETRY_MS);
      else if (!this.error && this.replica.hasUnsaved && this.#saveBy === undefined) this.#save();
      this.#tell();
      this.#closeIfDone();
    });
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }

  #closeIfDone() {
    if (this.#listeners.size === 0 && !this.replica.hasUnsaved) LiveCanvas.#open.delete(this.#id);
  }
}
