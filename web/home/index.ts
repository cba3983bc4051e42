import { House } from "lucide-react";
import { type Feature, page } from "../feature.ts";

export const home: Feature = {
  pages: [page("/home", () => import("./home-page.tsx"))],
  navigation: [{ label: "Home", to: "/home", icon: House, key: "h", inWorkspace: true }],
};
