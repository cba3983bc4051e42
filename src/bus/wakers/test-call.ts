import { requireMember } from "#bus/members";
import { BusError, isoTime, paused, SECOND } from "#kernel";
import type { Session } from "#runtime";
import { queueWake } from "./queue.ts";
import { presentWake } from "./schema.ts";
import { heldUntil, markSending, send } from "./sending.ts";
import { optionsOf, type WakerRow } from "./store.ts";
import type { Waker } from "./waker.ts";

/** Makes one call now, while a person waits. It ignores quiet hours, but not the other side's limits. */
export async function sendTest({ services, actor }: Session, kind: Waker, row: WakerRow) {
  const { target, batch } = await services.write(actor, async (change) => {
    const member = await requireMember(change.db, row.member);
    if (member.paused_at !== null) throw paused(`${member.name} is paused, and is not woken. Resume it first.`);
    const target = { row, kind, member, options: kind.options.parse(optionsOf(change, row)) };
    const freeAt = await heldUntil(change, target);
    if (freeAt > change.now) {
      const retryAfterSeconds = Math.ceil((freeAt - change.now) / SECOND);
      throw new BusError("rate_limited", `That waker may next be called at ${isoTime(freeAt)}.`, { retryAfterSeconds });
    }
    const queued = await queueWake(change, row, { topic: "test", sender: actor.name });
    const wake = { id: queued.id, topic: queued.topic, member: member.name, from: actor.name, createdAt: change.now };
    return { target, batch: await markSending(change, target, [{ row: queued, wake }]) };
  });

  const record = await send(services, target, batch);
  return services.write(actor, async (change) => {
    await record(change);
    const tested = change.db.selectFrom("wakes").selectAll().where("id", "=", batch[0].row.id);
    return { wake: presentWake(await tested.executeTakeFirstOrThrow()) };
  });
}
