import { z } from "zod";
import type { View } from "#runtime";
import { ItemShape, type Listed, presentItems } from "#workspace/items";
import { type LinkData, PREVIEW_STATES } from "./kind.ts";

export const LinkShape = ItemShape.extend({
  url: z.string(),
  description: z.string(),
  notes: z.string(),
  preview: z.enum(PREVIEW_STATES),
  preview_error: z.string().nullable(),
  image_url: z.string().nullable(),
  favicon_url: z.string().nullable(),
  screenshot_url: z.string().nullable(),
});

export async function presentLinks(view: View, items: readonly Listed<LinkData>[]) {
  const urlOf = (picture: LinkData["image"]) => picture && view.settings.PUBLIC_URL + picture.path;
  return (await presentItems(view, items)).map(({ image, icon, screenshot, ...shown }) => ({
    ...shown,
    image_url: urlOf(image),
    favicon_url: urlOf(icon),
    screenshot_url: urlOf(screenshot),
  }));
}

export const presentLink = async (view: View, item: Listed<LinkData>) =>
  (await presentLinks(view, [item]))[0] as z.input<typeof LinkShape>;
