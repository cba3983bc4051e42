import type { BusEvent } from "./event.ts";

/** Told of an event before it commits. A write that it queues joins that commit. Returning true ends the wait. */
type Anticipate = (event: BusEvent) => boolean;

/** Remembers that something happened since it was last asked, so no event slips between a check and a wait. */
export class Subscription {
  readonly topics = new Set<string>();
  readonly #wants: (event: BusEvent) => boolean;
  #hasNews = false;
  #isEnded = false;
  #parked: { wake(): void; anticipate: Anticipate | undefined } | undefined;

  constructor(wants: (event: BusEvent) => boolean) {
    this.#wants = wants;
  }

  offer(event: BusEvent): void {
    if (this.#wants(event)) this.nudge();
  }

  /** News that is no event. */
  nudge(): void {
    this.#hasNews = true;
    this.#wake();
  }

  foretell(event: BusEvent): void {
    if (this.#parked?.anticipate?.(event)) this.offer(event);
  }

  end(): void {
    this.#isEnded = true;
    this.#wake();
  }

  /** `ended` means that the server is stopping or the caller has gone. */
  async next(timeoutMs: number, anticipate?: Anticipate): Promise<"news" | "timeout" | "ended"> {
    if (!this.#hasNews && !this.#isEnded) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((wake) => {
        this.#parked = { wake, anticipate };
        timer = setTimeout(() => this.#wake(), timeoutMs);
      });
      clearTimeout(timer);
    }
    if (this.#isEnded) return "ended";
    const outcome = this.#hasNews ? "news" : "timeout";
    this.#hasNews = false;
    return outcome;
  }

  #wake() {
    this.#parked?.wake();
    this.#parked = undefined;
  }
}
