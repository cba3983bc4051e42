// A chat with a hosted agent is an invite-only room, so it shares the rooms' messages and their rule of access.
// Its name is one that no member can choose. The bus's lists and room operations pass it by, and it never pauses.
const PREFIX = "chat:";

export const chatRoom = (threadId: string) => PREFIX + threadId;

export const isChat = (room: string | null): room is `chat:${string}` => room?.startsWith(PREFIX) === true;

/** A pattern for `like`. */
export const CHAT_ROOMS = `${PREFIX}%`;
