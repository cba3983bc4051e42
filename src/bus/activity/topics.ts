import { readableRooms } from "#bus/conversations";
import { ADMINS, EVERYONE, memberTopic, roomTopic, toolsetTopic, type View } from "#runtime";

/** Every topic whose events the caller may hear. */
export async function topicsOf({ db, actor }: View): Promise<string[]> {
  const rooms = await readableRooms(db, actor);
  return [
    EVERYONE,
    ...(actor.company ? [] : [memberTopic(actor.name)]),
    ...rooms.map(roomTopic),
    ...actor.toolsets.map(toolsetTopic),
    ...(actor.isAdmin ? [ADMINS] : []),
  ];
}
