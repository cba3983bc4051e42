import { useMutation } from "@tanstack/react-query";
import { ImagePlus } from "lucide-react";
import { type ClipboardEvent, type DragEvent, useRef } from "react";
import { FileTrigger } from "react-aria-components";
import { upload } from "../api/upload.ts";
import { Button } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";
import type { ArtifactType } from "./types.ts";

function markupFor(type: ArtifactType, { name }: File, path: string): string {
  const alt = name.replace(/\.\w+$/, "").replace(/[[\]\\"<>&`\s]+/g, " ");
  return type === "html" ? `<img src="${path}" alt="${alt}">\n` : `![${alt}](${path})\n`;
}

/** Uploads images that are pasted, dropped or attached, and writes each in at the caret. Spread `field` on the text area. */
export function useImages(id: string, type: ArtifactType, onInsert: (content: string) => void) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const areTaken = type === "markdown" || type === "html";
  const { mutate: add, isPending } = useMutation({
    async mutationFn(files: File[]) {
      for (const file of files) {
        const { path } = await upload("POST /artifacts/:id/images", file, { id });
        const area = ref.current;
        if (!area) return;
        // Beside a selection, not over it: the writer may have made it while the image was on its way.
        area.setRangeText(markupFor(type, file, path), area.selectionEnd, area.selectionEnd, "end");
        onInsert(area.value);
      }
    },
    onError: toastError,
  });

  function take(event: ClipboardEvent | DragEvent, { files }: DataTransfer) {
    if (files.length === 0) return;
    event.preventDefault();
    if (areTaken) add([...files]);
    else toastError(new Error("Only Markdown and HTML can show images."));
  }
  const field = {
    ref,
    // A word processor copies text along with a picture of it.
    onPaste: (event: ClipboardEvent) =>
      event.clipboardData.types.includes("text/rtf") || take(event, event.clipboardData),
    onDrop: (event: DragEvent) => take(event, event.dataTransfer),
  };
  return { areTaken, add, isPending, field };
}

export const AttachImage = ({ images }: { images: ReturnType<typeof useImages> }) => (
  <FileTrigger acceptedFileTypes={["image/*"]} allowsMultiple onSelect={(files) => images.add([...(files ?? [])])}>
    <Button icon={ImagePlus} isPending={images.isPending}>
      Image
    </Button>
  </FileTrigger>
);
