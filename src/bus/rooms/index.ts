import { defineFeature } from "#runtime";
import { addMember, createRoom, joinRoom, listRooms, removeMember, seedRoom } from "./membership.ts";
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
    markRoomRead,
  ],
});
