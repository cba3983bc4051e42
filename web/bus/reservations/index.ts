import { FileLock } from "lucide-react";
import { type Feature, page, type Telling } from "../../feature.ts";
import { plural } from "../../ui/words.ts";

const did =
  (says: (paths: string, holder: unknown) => string): Telling =>
  ({ data }) => ({ says: says(plural(Number(data.count), "path"), data.holder), to: "/reservations" });

export const reservations: Feature = {
  pages: [page("/reservations", () => import("./reservations-page.tsx"))],
  navigation: [{ label: "Reservations", to: "/reservations", icon: FileLock, key: "f" }],
  activity: {
    "files.reserved": did((paths) => `reserved ${paths}`),
    "files.released": did((paths, holder) => `released ${paths} that ${holder} held`),
    "files.lapsed": did((paths, holder) => `freed ${paths} that ${holder} held past the time limit`),
  },
};
