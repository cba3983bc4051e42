import { ImagePlus, X } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { upload } from "../api/upload.ts";
import { Button } from "../ui/button.tsx";
import { toastError } from "../ui/toast.tsx";

/** One that is refused is reported, and loses neither the others nor the idea. */
export async function addScreenshots(id: string, files: readonly File[]): Promise<void> {
  for (const file of files) await upload("POST /feature-requests/:id/screenshots", file, { id }).catch(toastError);
}

export const PickScreenshots = ({ onPick, isPending }: { onPick(files: File[]): void; isPending?: boolean }) => (
  <FileTrigger acceptedFileTypes={["image/*"]} allowsMultiple onSelect={(files) => onPick([...(files ?? [])])}>
    <Button icon={ImagePlus} isPending={isPending}>
      Add screenshots
    </Button>
  </FileTrigger>
);

export const Screenshots = ({ paths, remove }: { paths: string[]; remove?(path: string): Promise<unknown> }) =>
  paths.length > 0 && (
    <ul className="flex flex-wrap gap-2">
      {paths.map((path, index) => (
        <li key={path} className="relative">
          <a href={path} target="_blank" rel="noreferrer">
            <img
              src={path}
              alt={`Screenshot ${index + 1}`}
              className="h-24 w-36 rounded-lg border bg-wash object-cover"
            />
          </a>
          {remove && (
            <span className="absolute top-1 right-1">
              <Button icon={X} label={`Remove screenshot ${index + 1}`} action={() => remove(path)} />
            </span>
          )}
        </li>
      ))}
    </ul>
  );
