import { roomsOf } from "#bus/conversations";
import { ADMINS, EVERYONE, memberTopic, roomTopic, toolsetTopic, type View } from "#runtime";

/** Every topic whose events the caller may hear. */
export async function topicsOf({ db, actor }: View): Promise<string[]> {
  const rooms = await roomsOf(db, actor.name);
  return [
    EVERYONE,
    memberTopic(actor.name),
    ...rooms.map(roomTopic),
    ...actor.toolsets.map(toolsetTopic),
    ...(actor.isAdmin ? [ADMINS] : []),
  ];
}
