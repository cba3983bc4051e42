import { BusError } from "#kernel";
import type { Db } from "#storage";
import type { Log } from "../log.ts";
import type { BusEvent } from "./event.ts";
import { eventsAfter } from "./store.ts";
import { Subscription } from "./subscription.ts";

const POLL_MS = 250;
const CATCH_UP_PAGE = 500;

/**
 * Follows the event log in order and wakes whoever listens on an event's topics. This server's own commits are
 * passed on from memory. Others' are read from the log, on a hint or by one poll that all waiters share.
 */
export class EventFeed {
  readonly #db: Db;
  readonly #log: Log;
  readonly #byTopic = new Map<string, Set<Subscription>>();
  readonly #open = new Set<Subscription>();
  readonly #maxOpen: number;
  #position: number;
  #poll: NodeJS.Timeout | undefined;
  #reading: Promise<void> | undefined;
  #isBehind = false;
  #isStopped = false;

  constructor(db: Db, log: Log, head: number, maxOpen: number) {
    this.#db = db;
    this.#log = log;
    this.#position = head;
    this.#maxOpen = maxOpen;
  }

  get openSubscriptions(): number {
    return this.#open.size;
  }

  /** Refuses when no further subscription can be held. For a caller that must know before it starts to answer. */
  checkRoom(): void {
    if (this.#open.size < this.#maxOpen) return;
    const detail = `This server holds ${this.#maxOpen} waits open, which is its MAX_OPEN_WAITS. Try again in 5 s, or use read_inbox without waiting.`;
    throw new BusError("rate_limited", detail, { retryAfterSeconds: 5 });
  }

  /** Holds a subscription while `work` runs. Listen on a topic before reading what it announces. */
  async subscribe<T>(
    { wants = () => true, signal }: { wants?: (event: BusEvent) => boolean; signal?: AbortSignal | undefined },
    work: (subscription: Subscription, listen: (topics: readonly string[]) => void) => Promise<T>,
  ): Promise<T> {
    this.checkRoom();
    const subscription = new Subscription(wants);
    const end = () => subscription.end();
    if (this.#isStopped || signal?.aborted) end();
    signal?.addEventListener("abort", end);
    this.#open.add(subscription);
    this.#poll ??= setInterval(() => this.catchUp(), POLL_MS).unref();
    try {
      return await work(subscription, (topics) => this.#listen(subscription, topics));
    } finally {
      signal?.removeEventListener("abort", end);
      this.#drop(subscription);
    }
  }

  /** Takes the events of a change whose transaction is still open. */
  foretell(events: readonly BusEvent[]): void {
    for (const event of events) this.#forListeners(event, (subscription) => subscription.foretell(event));
  }

  /** Takes the events of one committed change. */
  publish(events: readonly BusEvent[]): void {
    const [first] = events;
    if (!first) return;
    if (first.seq > this.#position + 1) this.catchUp();
    else for (const event of events) this.#deliver(event);
  }

  catchUp(): void {
    if (this.#isStopped) return;
    this.#isBehind = true;
    this.#reading ??= this.#readLog().finally(() => {
      this.#reading = undefined;
    });
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearInterval(this.#poll);
    for (const subscription of this.#open) subscription.end();
    await this.#reading;
  }

  async #readLog() {
    try {
      while (this.#isBehind && !this.#isStopped) {
        this.#isBehind = false;
        const events = await eventsAfter(this.#db, this.#position, CATCH_UP_PAGE);
        for (const event of events) this.#deliver(event);
        if (events.length === CATCH_UP_PAGE) this.#isBehind = true;
      }
    } catch (err) {
      this.#log.debug({ err }, "cannot read the event log; the next poll tries again");
    }
  }

  #deliver(event: BusEvent) {
    if (event.seq <= this.#position) return;
    this.#position = event.seq;
    this.#forListeners(event, (subscription) => subscription.offer(event));
  }

  #forListeners({ audience }: BusEvent, tell: (subscription: Subscription) => void) {
    for (const topic of audience) this.#byTopic.get(topic)?.forEach(tell);
  }

  #listen(subscription: Subscription, topics: readonly string[]) {
    for (const topic of topics) {
      subscription.topics.add(topic);
      this.#byTopic.set(topic, (this.#byTopic.get(topic) ?? new Set<Subscription>()).add(subscription));
    }
  }

  #drop(subscription: Subscription) {
    for (const topic of subscription.topics) {
      const listeners = this.#byTopic.get(topic);
      listeners?.delete(subscription);
      if (listeners?.size === 0) this.#byTopic.delete(topic);
    }
    this.#open.delete(subscription);
    if (this.#open.size === 0) {
      clearInterval(this.#poll);
      this.#poll = undefined;
    }
  }
}
