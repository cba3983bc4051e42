import { MessageSquare } from "lucide-react";
import { type Feature, page } from "../../feature.ts";

export const conversations: Feature = {
  pages: [page("/messages/$id", () => import("./message-page.tsx"))],
  hits: { message: { icon: MessageSquare, to: (id) => `/messages/${id}` } },
};
