import { Paperclip } from "lucide-react";
import { type ItemKind, page } from "../feature.ts";
import { itemFeature } from "../items/kind.ts";

export const file: ItemKind = { name: "file", noun: "file", label: "Files", to: "/files", icon: Paperclip };

export const files = itemFeature(file, {
  pages: [page("/files", () => import("./files-page.tsx")), page("/files/$id", () => import("./file-page.tsx"))],
  activity: {
    "file.shared": ({ subject }) => ({ says: "made a link to a file", to: `/files/${subject}` }),
    "upload.started": null,
  },
});
