import type { Output } from "../api/client.ts";
import { useRead } from "../api/operations.ts";

export type Chat = Output<"GET /chats">["chats"][number];
export type ChatMessage = Output<"GET /chats/:id/messages">["messages"][number];

export const ASSISTANT = "ai";
export const CHATS = { label: "Chat", to: "/chats" };

export const isTeamThread = ({ members }: Chat) => members.length > 1;

export const useChat = (id: string) => useRead("GET /chats/:id", { id }, { changedBy: ["chat", "member"] });

export const useLimits = () => useRead("GET /chat-limits", {}, { changedBy: [] }).data;

/** Anyone can type an address. */
export const textIn = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);
