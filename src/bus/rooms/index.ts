import { defineFeature } from "#runtime";
import { admissionReactions } from "./admission.ts";
import { addMember, createRoom, joinRoom, listRooms, removeMember, seedRoom, setRoomAccess } from "./membership.ts";
import { markRoomRead, readRoom, sendRoomMessage } from "./posts.ts";

export { roomsWithPosts, unreadByRoom } from "./unread.ts";

export const rooms = defineFeature({
  operations: [
    createRoom,
    joinRoom,
    addMember,
    listRooms,
    sendRoomMessage,
    readRoom,
    removeMember,
    seedRoom,
    setRoomAccess,
    markRoomRead,
  ],
  reactions: admissionReactions,
});
