import { defineFeature } from "#runtime";
import { delivery } from "./delivery.ts";
import { createChat, deleteChat, updateChat } from "./managing.ts";
import { addChatMember, leavesWhenRevoked, removeChatMember } from "./members.ts";
import { listRatings, rateAnswer } from "./ratings.ts";
import { getChat, getChatLimits, listChats, markChatRead, readChat } from "./reading.ts";
import { sendChatMessage } from "./sending.ts";

export const chats = defineFeature({
  operations: [
    createChat,
    listChats,
    getChat,
    readChat,
    sendChatMessage,
    updateChat,
    deleteChat,
    markChatRead,
    addChatMember,
    removeChatMember,
    rateAnswer,
    listRatings,
    getChatLimits,
  ],
  reactions: [delivery, leavesWhenRevoked],
});
