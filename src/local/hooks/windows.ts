// The open sessions of one agent's client on this machine. Hooks run side by side, so each fact has a file of its own.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY, MINUTE } from "../../kernel/clock.ts";
import { folderOf } from "../connections.ts";

/** A woken window has no waiter until its next hook runs. For this long it counts as open without one. */
const REARMING_MS = MINUTE;

interface Facts {
  activity: { at: number; isBusy: boolean };
  waiter: { pid: number };
  reminder: { isSpent: boolean };
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

const windowsFolder = (agent: string) => join(folderOf(agent), "windows");

export class Window {
  readonly #folder: string;
  readonly session: string;

  /** `session` must be safe as a file's name. */
  constructor(agent: string, session: string) {
    this.session = session;
    this.#folder = join(windowsFolder(agent), session);
  }

  #read<Name extends keyof Facts>(name: Name): Facts[Name] | undefined {
    try {
      return JSON.parse(readFileSync(join(this.#folder, name), "utf8"));
    } catch {
      return undefined;
    }
  }

  #write<Name extends keyof Facts>(name: Name, fact: Facts[Name]) {
    mkdirSync(this.#folder, { recursive: true });
    const draft = join(this.#folder, `${process.pid}.tmp`);
    writeFileSync(draft, JSON.stringify(fact));
    renameSync(draft, join(this.#folder, name));
  }

  get activeAt(): number {
    return this.#read("activity")?.at ?? 0;
  }

  get isBusy(): boolean {
    return this.#read("activity")?.isBusy ?? false;
  }

  get waiter(): number | undefined {
    const pid = this.#read("waiter")?.pid;
    return pid !== undefined && isRunning(pid) ? pid : undefined;
  }

  get isOpen(): boolean {
    return this.waiter !== undefined || (this.isBusy && Date.now() - this.activeAt < REARMING_MS);
  }

  /** Whether it was woken for the announced mail that is still unread. A window that cannot read it must not loop. */
  get wasReminded(): boolean {
    return this.#read("reminder")?.isSpent ?? false;
  }

  set wasReminded(isSpent: boolean) {
    if (isSpent !== this.wasReminded) this.#write("reminder", { isSpent });
  }

  mark(state: "busy" | "idle"): void {
    this.#write("activity", { at: Date.now(), isBusy: state === "busy" });
  }

  /** An earlier waiter of this window sees that, and ends. */
  takeOverWaiting(): void {
    this.#write("waiter", { pid: process.pid });
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

const allWindows = (agent: string) =>
  existsSync(windowsFolder(agent))
    ? readdirSync(windowsFolder(agent)).map((session) => new Window(agent, session))
    : [];

/** The most recently active comes first. */
export const openWindows = (agent: string) =>
  allWindows(agent)
    .filter((window) => window.isOpen)
    .sort((a, b) => b.activeAt - a.activeAt);

/** A client that was killed ran no hook to close its window. */
export function sweepWindows(agent: string): void {
  for (const window of allWindows(agent)) {
    if (!window.isOpen && window.activeAt > 0 && Date.now() - window.activeAt > DAY) window.close();
  }
}
