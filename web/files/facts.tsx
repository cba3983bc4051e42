import { File, FileArchive, FileAudio, FileImage, FileSpreadsheet, FileText, FileVideo } from "lucide-react";
import { API, type Output } from "../api/client.ts";

export type StoredFile = Output<"GET /files">["files"][number];

const UNITS = ["bytes", "KB", "MB", "GB"];
const ICONS = [
  [/^image\//, FileImage],
  [/^audio\//, FileAudio],
  [/^video\//, FileVideo],
  [/csv|spreadsheet/, FileSpreadsheet],
  [/^text\/|pdf|json|wordprocessing/, FileText],
  [/zip|tar/, FileArchive],
] as const;
/** A list shows the picture itself, so only a small one. */
const MAX_THUMBNAIL_BYTES = 1 << 20;

export const contentPath = ({ id }: Pick<StoredFile, "id">) => `${API}/files/${id}/content`;

export const isPicture = ({ mime_type }: StoredFile) =>
  /^image\/(png|jpeg|gif|webp|avif|bmp|svg\+xml)$/.test(mime_type);

export function sizeInWords(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

export function FileIcon({ file }: { file: StoredFile }) {
  const Icon = ICONS.find(([type]) => type.test(file.mime_type))?.[1] ?? File;
  return (
    <span className="flex size-9 shrink-0 items-center justify-center overflow-clip rounded-lg border bg-wash text-muted max-sm:hidden">
      {isPicture(file) && file.size <= MAX_THUMBNAIL_BYTES ? (
        <img src={contentPath(file)} alt="" loading="lazy" className="size-full object-cover" />
      ) : (
        <Icon />
      )}
    </span>
  );
}
