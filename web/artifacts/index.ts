import { FileText } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const artifact: ItemKind = {
  name: "artifact",
  noun: "artifact",
  label: "Artifacts",
  to: "/artifacts",
  icon: FileText,
  visibilities: ["private", "workspace", "unlisted", "public"],
};

export const artifacts = itemFeature(artifact, {
  pages: [
    page("/artifacts", () => import("./artifacts-page.tsx")),
    page("/artifacts/$id", () => import("./artifact-page.tsx")),
  ],
  activity: {
    "artifact.password_changed": ({ subject }) => ({
      says: "changed the password of an artifact's link",
      to: `/artifacts/${subject}`,
    }),
    "artifact.image_added": null,
    "artifact_state.saved": null,
  },
});
