import { roomsOf } from "#bus/conversations";
import { isoTime, SECOND } from "#kernel";
import { type BusEvent, memberTopic, roomTopic, type Session, type View } from "#runtime";
import type { Look } from "./pages.ts";
import type { News } from "./schema.ts";
import { markSeen } from "./store.ts";

interface Reading<Page extends News> {
  look(view: View): Promise<Look<Page>>;
  peek: boolean;
  seconds: number;
}

/** Looks until there is news or the time is up, and marks what it returns as seen. */
export async function readWhenReady<Page extends News>(session: Session, reading: Reading<Page>): Promise<Look<Page>> {
  const { actor, credential, db, services, settings } = session;
  if (reading.seconds === 0) return read(session, reading);

  const endsAt = performance.now() + Math.min(reading.seconds, settings.WAIT_MAX_SECONDS) * SECOND;
  // The key was checked when the wait began. If it may have been revoked since, the next call finds out.
  let mayBeRevoked = false;
  const wants = (event: BusEvent) => {
    mayBeRevoked ||= event.type.endsWith(".revoked");
    return mayBeRevoked || mayEndWait(event, actor.name);
  };
  return services.feed.subscribe({ wants, signal: session.hangUp() }, async (subscription, listen) => {
    listen([actor.name, credential.actor.name].map(memberTopic));
    for (let isLastLook = false; ; ) {
      listen((await roomsOf(db, actor.name)).map(roomTopic));
      const look = await read(session, reading);
      if (look.hasNews || isLastLook) return look;

      // Mail is taken in the commit that stores it, which spares the waiter a second trip to the disk.
      let taking: Promise<Look<Page>> | undefined;
      const outcome = await subscription.next(endsAt - performance.now(), (event) => {
        if (!reading.peek && !mayBeRevoked && isMailFor(event, actor.name)) taking = take(session, reading);
        return taking !== undefined;
      });
      const taken = await taking;
      if (taken?.hasNews) return taken;
      // With nobody to receive it, another look would mark mail as seen that nobody saw.
      if (outcome === "ended" || mayBeRevoked) return look;
      isLastLook = outcome === "timeout";
    }
  });
}

const isMailFor = ({ type, data }: BusEvent, name: string) => type === "message.sent" && data?.to === name;

function mayEndWait(event: BusEvent, name: string): boolean {
  const { type, actor, data } = event;
  if (type === "room.joined") return data?.member === name;
  return isMailFor(event, name) || (actor !== name && (type === "room.posted" || type.startsWith("task.")));
}

async function read<Page extends News>(session: Session, reading: Reading<Page>): Promise<Look<Page>> {
  const glance = await reading.look(session.services.view(session.actor));
  return reading.peek || glance.unseen.length === 0 ? glance : take(session, reading);
}

/** Looks under the write lock, so that two readers of one mailbox are never both shown a message as new. */
function take<Page extends News>({ actor, services }: Session, { look }: Reading<Page>): Promise<Look<Page>> {
  return services.write(actor, async (change) => {
    const settled = await look(change);
    await markSeen(change, settled.unseen);
    for (const message of settled.page.messages) if (message.new) message.seen_at = isoTime(change.now);
    return settled;
  });
}
