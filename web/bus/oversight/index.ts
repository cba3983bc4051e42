import { Hourglass, Repeat } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../../feature.ts";
import { didToAgent } from "../members/index.ts";
import { PausedBanner } from "./pausing.tsx";

export const oversight: Feature = {
  banners: [PausedBanner],
  commands: [lazy(() => import("./pause-commands.tsx"))],
  reviews: {
    stalled: {
      label: "Stalled work",
      icon: Hourglass,
      to: ({ subject }) => `/tasks/${subject}`,
      Body: lazy(() => import("./stalled-review.tsx")),
    },
    pair_cap: { label: "Loop guard", icon: Repeat },
  },
  activity: { "member.paused": didToAgent("paused"), "member.resumed": didToAgent("resumed") },
};
