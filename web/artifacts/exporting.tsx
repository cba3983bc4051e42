import { Copy, Download, Ellipsis } from "lucide-react";
import { Button } from "../ui/button.tsx";
import { copyText } from "../ui/code-block.tsx";
import { Menu, Option } from "../ui/menu.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { TYPES, type Writing } from "./types.ts";

/** A title such as `deploy.sh` names its own kind of file. */
const fileNameOf = ({ title, type }: Writing) =>
  (type === "code" && /\.\w+$/.test(title)) || title.endsWith(TYPES[type].extension)
    ? title
    : title + TYPES[type].extension;

function download(writing: Writing) {
  // Of no type that a browser would run: the address has the app's origin.
  const href = URL.createObjectURL(new Blob([writing.content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileNameOf(writing) }).click();
  URL.revokeObjectURL(href);
}

export const Exporting = ({ writing }: { writing: Writing }) => (
  <Menu trigger={<Button icon={Ellipsis} label="Copy or download" />}>
    <Option
      icon={Copy}
      label="Copy the source"
      onAction={() => copyText(writing.content).then(() => toast("Copied."), toastError)}
    />
    <Option icon={Download} label="Download" onAction={() => download(writing)} />
  </Menu>
);
