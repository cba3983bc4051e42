import { useMutation } from "@tanstack/react-query";
import { ExternalLink, ImagePlus, RefreshCw, X } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { useRead, write } from "../api/operations.ts";
import { upload } from "../api/upload.ts";
import { ItemActions, ItemFacts, ItemForm, LoadedItem } from "../items/parts.ts";
import { Button, ButtonAnchor } from "../ui/button.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { link } from "./index.ts";
import { Cover, hostOf, type Link, previewNote } from "./pictures.tsx";

const FROM_PAGE = "Leave it empty to use the page's own.";

export default function LinkPage({ id }: { id: string }) {
  const read = useRead("GET /links/:id", { id }, { changedBy: ["link", "collection"] });
  async function save({ text }: Values, version: number) {
    const fields = { url: text("url"), title: text("title"), description: text("description"), notes: text("notes") };
    await write("PATCH /links/:id", { id, version, ...fields });
    toast("Saved.");
  }
  return (
    <Page
      title={read.data?.title ?? "Link"}
      parent={link}
      actions={read.data && <ItemActions kind={link} item={read.data} />}
    >
      <LoadedItem query={read}>
        {(item) => (
          <div className="grid items-start gap-4 lg:grid-cols-2">
            <Showing item={item} />
            <div className="card p-4 md:p-5">
              <ItemForm item={item} submit="Save" action={save}>
                {(from) => (
                  <>
                    <TextField label="Address" name="url" inputMode="url" defaultValue={from.url} required />
                    <TextField label="Title" name="title" hint={FROM_PAGE} defaultValue={from.title} maxLength={300} />
                    <TextArea label="Description" name="description" defaultValue={from.description} maxLength={1000} />
                    <TextArea label="Notes" name="notes" defaultValue={from.notes} maxLength={4000} />
                  </>
                )}
              </ItemForm>
            </div>
          </div>
        )}
      </LoadedItem>
    </Page>
  );
}

function Showing({ item }: { item: Link }) {
  const { id } = item;
  const screenshot = useMutation({
    mutationFn: (file: File) => upload("POST /links/:id/screenshot", file, { id }),
    onError: toastError,
  });
  return (
    <div className="card min-w-0 overflow-clip">
      <Cover item={item} />
      <div className="space-y-3 border-t p-4">
        {item.preview !== "ready" && (
          <Notice tone={item.preview === "failed" ? "warn" : "plain"}>{previewNote(item)}</Notice>
        )}
        <div className="flex flex-wrap gap-2">
          <ButtonAnchor look="primary" icon={ExternalLink} href={item.url} target="_blank" rel="noreferrer">
            <span className="truncate">Open {hostOf(item)}</span>
          </ButtonAnchor>
          <Button icon={RefreshCw} action={() => write("PATCH /links/:id", { id, refresh: true })}>
            Fetch again
          </Button>
          {item.screenshot_url ? (
            <Button icon={X} action={() => write("PATCH /links/:id", { id, clear: ["screenshot"] })}>
              Remove screenshot
            </Button>
          ) : (
            <FileTrigger
              acceptedFileTypes={["image/*"]}
              onSelect={(files) => files?.[0] && screenshot.mutate(files[0])}
            >
              <Button icon={ImagePlus} isPending={screenshot.isPending}>
                Add screenshot
              </Button>
            </FileTrigger>
          )}
        </div>
        <ItemFacts item={item} />
      </div>
    </div>
  );
}
