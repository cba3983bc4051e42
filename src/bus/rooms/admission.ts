import { CHAT_ROOMS, findRoom, isInviteOnly, isRoomMember, type RoomRow, roomEvent, roomsOf } from "#bus/conversations";
import { memberRevoked, requireMember } from "#bus/members";
import { fileReview, onDecision, tellRequester, withdrawReview } from "#bus/reviews";
import { reclaimFromOutsiders } from "#bus/tasks";
import { type Change, memberTopic, on } from "#runtime";

const ADMISSION = "room_admission";

const admissionOf = (room: string, member: string) => `${room}/${member}`;

function membershipEvent(room: string, member: string) {
  const { subject, audience } = roomEvent(room);
  return { subject, audience: [...audience, memberTopic(member)], data: { room, member } };
}

/** A newcomer can read what came before, but none of it counts as unread. */
export async function admit(change: Change, room: RoomRow, member: string): Promise<void> {
  const { db, emit } = change;
  if (await isRoomMember(db, member, room.room)) return;
  await requireMember(db, member);
  await db
    .insertInto("room_members")
    .values({ room: room.room, member, seen_ranges: `[[0,${room.last_seq}]]` })
    .execute();
  emit("room.joined", membershipEvent(room.room, member));
  await withdrawReview(change, ADMISSION, admissionOf(room.room, member));
}

export async function dismiss(change: Change, room: string, member: string): Promise<void> {
  const { db, emit } = change;
  await db.deleteFrom("room_members").where("room", "=", room).where("member", "=", member).execute();
  emit("room.left", membershipEvent(room, member));
  if (await isInviteOnly(db, room)) await reclaimFromOutsiders(change, room);
}

/** Without a cookie, adding someone to an invite-only room only asks the people in it. */
export async function askToAdmit(change: Change, room: string, member: string): Promise<void> {
  await fileReview(change, {
    kind: ADMISSION,
    subject: admissionOf(room, member),
    room,
    title: `Add ${member} to #${room}?`,
    detail: `The room is invite-only. Once added, ${member} can read everything that was ever posted there.`,
    choices: [
      { decision: "approve", label: `Add ${member}` },
      { decision: "reject", label: "Decline" },
    ],
  });
}

export const admissionReactions = [
  onDecision(ADMISSION, async (change, { id, subject, requested_by }, { decision, note }) => {
    const [name = "", member = ""] = subject.split("/");
    const room = decision === "approve" && (await findRoom(change.db, name));
    if (room) await admit(change, room, member);
    const text = `${room ? "Added" : "Declined to add"} ${member} to #${name}.`;
    await tellRequester(change, requested_by, { about: id, text, note });
  }),

  // An agent that is registered again gets its open rooms back, but needs a new invitation to the others.
  on(memberRevoked, async (change, { name }) => {
    const closed = await change.db
      .selectFrom("conversations")
      .select("room")
      .where("invite_only", "=", 1)
      .where("room", "not like", CHAT_ROOMS)
      .execute();
    const own = await roomsOf(change.db, name);
    for (const room of closed.flatMap((each) => each.room ?? [])) {
      if (own.includes(room)) await dismiss(change, room, name);
      else await withdrawReview(change, ADMISSION, admissionOf(room, name));
    }
  }),
];
