import { Globe, LoaderCircle } from "lucide-react";
import type { Output } from "../api/client.ts";

export type Link = Output<"GET /links">["links"][number];

/** By its path, since the app may be open under another of the server's names. */
const pathOf = (url: string) => new URL(url).pathname;

export const hostOf = ({ url }: Link) => new URL(url).host.replace(/^www\./, "");

export function SiteIcon({ item: { preview, favicon_url } }: { item: Link }) {
  if (preview === "pending") return <LoaderCircle className="text-muted motion-safe:animate-spin" />;
  if (!favicon_url) return <Globe className="text-muted" />;
  return <img src={pathOf(favicon_url)} alt="" className="size-4 shrink-0 rounded-sm object-contain" />;
}

export function Cover({ item }: { item: Link }) {
  const picture = item.screenshot_url ?? item.image_url;
  const box = "aspect-[1.91] w-full bg-wash";
  if (!picture) {
    return (
      <div
        className={`${box} flex items-center justify-center px-6 text-lg font-semibold tracking-tight text-muted max-sm:aspect-[5]`}
      >
        <span className="truncate">{hostOf(item)}</span>
      </div>
    );
  }
  const alt = item.screenshot_url ? "Screenshot" : "";
  return <img src={pathOf(picture)} alt={alt} loading="lazy" className={`${box} object-cover object-top`} />;
}

export const previewNote = ({ preview, preview_error }: Link) =>
  ({ pending: "Fetching its preview…", failed: `No preview. ${preview_error}`, ready: "" })[preview];
