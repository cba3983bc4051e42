// An image is stored with its whiteboard, and its id in the scene is the name in its address.
import { CaptureUpdateAction, newElementWith } from "@excalidraw/excalidraw";
import type { FileId } from "@excalidraw/excalidraw/element/types";
import type { BinaryFileData, ExcalidrawImperativeAPI as Excalidraw } from "@excalidraw/excalidraw/types";
import { call } from "../api/client.ts";
import { upload } from "../api/upload.ts";
import { toastError } from "../ui/toast.tsx";

const FOLDER = "/images/";

export const isStoredImage = (fileId: string | null) => /^[0-9a-f]{32}\.\w+$/.test(fileId ?? "");

const fileAt = (id: string) =>
  ({
    id,
    dataURL: location.origin + FOLDER + id,
    mimeType: `image/${id.split(".")[1]}`,
    created: Date.now(),
  }) as BinaryFileData;

function adopt(excalidraw: Excalidraw, { path }: { path: string }) {
  const file = fileAt(path.slice(FOLDER.length));
  excalidraw.addFiles([file]);
  return file.id;
}

export const storeImage = async (excalidraw: Excalidraw, board: string, file: File) =>
  adopt(excalidraw, await upload("POST /whiteboards/:id/images", file, { id: board }));

/** Returns what to call on each change. It has new images loaded, and stores those pasted from another Excalidraw. */
export function imageKeeper(excalidraw: Excalidraw, board: string) {
  const met = new Set<FileId>();

  async function storePasted({ id, dataURL }: BinaryFileData) {
    const stored = await call("POST /whiteboards/:id/images", { id: board, data_base64: dataURL.split(",")[1] });
    const fileId = adopt(excalidraw, stored);
    const elements = excalidraw
      .getSceneElementsIncludingDeleted()
      .map((each) =>
        each.type === "image" && each.fileId === id ? newElementWith(each, { fileId, status: "saved" }) : each,
      );
    excalidraw.updateScene({ elements, captureUpdate: CaptureUpdateAction.NEVER });
  }

  return () => {
    for (const element of excalidraw.getSceneElements()) {
      if (element.type !== "image" || !element.fileId || met.has(element.fileId)) continue;
      const file = excalidraw.getFiles()[element.fileId];
      if (!file && !isStoredImage(element.fileId)) continue;
      met.add(element.fileId);
      if (!file) excalidraw.addFiles([fileAt(element.fileId)]);
      else if (!isStoredImage(file.id)) storePasted(file).catch(toastError);
    }
  };
}
