// Both are reads: they store nothing and emit nothing, and each call checks anew that the caller may see the canvas.
import { z } from "zod";
import { SECOND, sha256 } from "#kernel";
import { type BusEvent, memberTopic, operation, type Session } from "#runtime";
import { ItemRef } from "#workspace/items";
import { type CanvasKind, ElementId, requireCanvas } from "./kind.ts";
import type { Roster } from "./roster.ts";

const MAX_WAIT_SECONDS = 15;
const MAX_SELECTED = 50;

const Tab = z
  .string()
  .regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits or dashes")
  .describe("Tells one open page from the caller's others");
const Point = z.object({ x: z.number(), y: z.number() });
const Peer = z.object({ name: z.string(), tab: z.string(), pointer: Point.nullable(), selected: z.array(z.string()) });

const common = { who: "person", toolset: "workspace", effect: "read", unlisted: true, frequent: true } as const;

export function presence(kinds: readonly CanvasKind[], roster: Roster) {
  async function look(session: Session, id: string, tab: string) {
    const { version } = (await requireCanvas(session, kinds, id)).item;
    const peers = roster
      .peersOf(session.services, id)
      .filter((peer) => peer.tab !== tab || peer.name !== session.actor.name);
    // A digest and not a counter, so that it means the same to every server.
    return { version, peers, tag: sha256(JSON.stringify([version, peers])).slice(0, 16) };
  }

  return [
    operation({
      ...common,
      name: "watch_canvas",
      summary:
        "Be present on a whiteboard or card wall, and get its version and who else is there. With the last tag, wait until either changes.",
      http: "GET /canvases/:id/presence",
      input: z.object({ id: ItemRef, tab: Tab, tag: z.string().optional() }),
      output: z.object({ version: z.int(), peers: z.array(Peer), tag: z.string() }),
      async run(session, { id: ref, tab, tag }) {
        const { services, settings } = session;
        const { id, owner } = (await requireCanvas(session, kinds, ref)).item;
        const me = { name: session.actor.name, tab };
        const signal = session.hangUp();
        const endsAt = performance.now() + Math.min(MAX_WAIT_SECONDS, settings.WAIT_MAX_SECONDS) * SECOND;
        const wants = ({ subject }: BusEvent) => subject === id;

        return services.feed.subscribe({ wants, signal }, async (subscription, listen) => {
          // Every event of an item is on its owner's topic.
          listen([memberTopic(owner)]);
          roster.stay(services, id, me);
          const stopListening = roster.onChange(id, () => subscription.nudge());
          try {
            let seen = await look(session, id, tab);
            while (seen.tag === tag && (await subscription.next(endsAt - performance.now())) === "news")
              seen = await look(session, id, tab);
            if (signal?.aborted) roster.leave(services, id, me);
            return seen;
          } catch (error) {
            roster.leave(services, id, me);
            throw error;
          } finally {
            stopListening();
          }
        });
      },
    }),
    operation({
      ...common,
      name: "point_at_canvas",
      summary: "Show the others on a whiteboard or card wall where your pointer is, and what you have selected.",
      http: "POST /canvases/:id/presence",
      input: z.object({
        id: ItemRef,
        tab: Tab,
        pointer: Point.optional(),
        selected: z.array(ElementId).max(MAX_SELECTED).default([]),
      }),
      output: z.object({}),
      async run(session, { id, tab, pointer = null, selected }) {
        const { item } = await requireCanvas(session, kinds, id);
        roster.move(session.services, item.id, { name: session.actor.name, tab, pointer, selected });
        return {};
      },
    }),
  ] as const;
}
