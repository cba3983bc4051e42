import { Wrench } from "lucide-react";
import { lazy } from "react";
import { type Feature, page } from "../feature.ts";

const forgePage = () => import("./forge/forge-page.tsx");

export const tools: Feature = {
  pages: [
    page("/tools", () => import("./tools-page.tsx")),
    page("/tools/forge", forgePage),
    page("/tools/forge/$name", forgePage),
  ],
  navigation: [{ label: "Tools", to: "/tools", icon: Wrench, inWorkspace: true }],
  reviews: { tool_call: { label: "Tool call", icon: Wrench, Body: lazy(() => import("./held-call.tsx")) } },
  activity: {
    "tool.saved": ({ subject }) => ({ says: `saved the tool ${subject}`, to: "/tools" }),
    "tool.deleted": ({ subject }) => ({ says: `deleted the tool ${subject}`, to: "/tools" }),
    "mcp_server.saved": ({ subject }) => ({ says: `saved the MCP server ${subject}`, to: "/tools" }),
    "mcp_server.deleted": ({ subject }) => ({ says: `removed the MCP server ${subject}`, to: "/tools" }),
    "mcp_server.listed": null,
    "tool.policy_set": ({ subject, data: { policy } }) => ({
      says: policy === "ask" ? `set ${subject} to ask first` : `switched ${subject} ${policy}`,
      to: "/tools",
    }),
  },
};
