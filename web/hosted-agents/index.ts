import { BotMessageSquare } from "lucide-react";
import { type Feature, page } from "../feature.ts";

export const hostedAgents: Feature = {
  pages: [
    page("/hosted-agents", () => import("./agents-page.tsx")),
    page("/hosted-agents/$name", () => import("./agent-page.tsx")),
  ],
  navigation: [{ label: "Hosted agents", to: "/hosted-agents", icon: BotMessageSquare, inWorkspace: true }],
};
