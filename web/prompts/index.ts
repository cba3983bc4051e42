import { ScrollText } from "lucide-react";
import { type Feature, page } from "../feature.ts";

export const prompts: Feature = {
  pages: [page("/prompts", () => import("./prompts-page.tsx"))],
  navigation: [{ label: "Prompts", to: "/prompts", icon: ScrollText, inWorkspace: true }],
  activity: {
    "prompt.saved": ({ subject }) => ({ says: `changed the prompt ${subject}`, to: "/prompts" }),
    "prompt.deleted": ({ subject }) => ({ says: `deleted or reset the prompt ${subject}`, to: "/prompts" }),
  },
};
