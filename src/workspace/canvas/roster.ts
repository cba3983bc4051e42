import { EventEmitter } from "node:events";
import { SECOND } from "#kernel";
import type { Services } from "#runtime";

/** One open page of a canvas. */
interface Peer {
  name: string;
  tab: string;
  pointer: { x: number; y: number } | null;
  selected: string[];
}

type Whose = Pick<Peer, "name" | "tab">;
type News = { canvas: string; peer: Peer; hasLeft?: boolean };

/** Longer than a watch lasts, so only a page that has vanished is forgotten. */
const LIFETIME_MS = 30 * SECOND;
const RENEWAL_MS = 5 * SECOND;
const MAX_PEERS = 100;

const keyOf = ({ name, tab }: Whose) => `${name} ${tab}`;

/** Who has which canvas open. It lives in memory, and servers that share a database tell each other. */
export class Roster {
  readonly #byCanvas = new Map<string, Map<string, { peer: Peer; heardAt: number; isLocal: boolean }>>();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  start(services: Services): void {
    services.broadcasts.listen((text) => {
      const { presence: news }: { presence?: News } = JSON.parse(text);
      if (!news) return;
      const isNewcomer = !news.hasLeft && !this.#entryOf(news.canvas, news.peer);
      this.#record(services, news, false);
      // The newcomer's server may have started after these last spoke.
      for (const { peer, isLocal } of this.#byCanvas.get(news.canvas)?.values() ?? [])
        if (isNewcomer && isLocal) this.#broadcast(services, { canvas: news.canvas, peer });
    });
  }

  peersOf({ clock }: Services, canvas: string): Peer[] {
    return [...(this.#byCanvas.get(canvas) ?? [])]
      .filter(([, { heardAt }]) => clock() - heardAt < LIFETIME_MS)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, { peer }]) => peer);
  }

  /** Returns the function that stops listening. */
  onChange(canvas: string, listener: () => void): () => void {
    this.#changes.on(canvas, listener);
    return () => this.#changes.off(canvas, listener);
  }

  stay(services: Services, canvas: string, whose: Whose): void {
    const known = this.#entryOf(canvas, whose);
    if (known && services.clock() - known.heardAt < RENEWAL_MS) return;
    this.#tell(services, { canvas, peer: known?.peer ?? { ...whose, pointer: null, selected: [] } });
  }

  move(services: Services, canvas: string, peer: Peer): void {
    this.#tell(services, { canvas, peer });
  }

  leave(services: Services, canvas: string, whose: Whose): void {
    const known = this.#entryOf(canvas, whose);
    if (known) this.#tell(services, { canvas, peer: known.peer, hasLeft: true });
  }

  #entryOf(canvas: string, whose: Whose) {
    return this.#byCanvas.get(canvas)?.get(keyOf(whose));
  }

  #tell(services: Services, news: News) {
    this.#record(services, news, true);
    this.#broadcast(services, news);
  }

  #broadcast({ broadcasts, log }: Services, presence: News) {
    broadcasts.send(JSON.stringify({ presence })).catch((err) => log.debug({ err }, "cannot pass on presence"));
  }

  #record({ clock }: Services, { canvas, peer, hasLeft }: News, isLocal: boolean) {
    if (!this.#entryOf(canvas, peer)) this.#forgetVanished(clock());
    const peers = this.#byCanvas.get(canvas) ?? new Map();
    this.#byCanvas.set(canvas, peers);
    peers.delete(keyOf(peer));
    if (!hasLeft && peers.size < MAX_PEERS) peers.set(keyOf(peer), { peer, heardAt: clock(), isLocal });
    this.#changes.emit(canvas);
  }

  #forgetVanished(now: number) {
    for (const [canvas, peers] of this.#byCanvas) {
      for (const [key, { heardAt }] of peers) if (now - heardAt >= LIFETIME_MS) peers.delete(key);
      if (peers.size === 0) this.#byCanvas.delete(canvas);
    }
  }
}
