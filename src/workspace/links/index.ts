import { defineFeature } from "#runtime";
import { deletion } from "#workspace/items";
import { link } from "./kind.ts";
import { getLink, listLinks, saveLink, updateLink } from "./operations.ts";
import { fetchPreview } from "./preview.ts";
import { setLinkScreenshot } from "./screenshot.ts";

export { link };

export const links = defineFeature({
  kinds: [link],
  operations: [
    saveLink,
    getLink,
    listLinks,
    updateLink,
    setLinkScreenshot,
    deletion(link, "delete_link", "DELETE /links/:id"),
  ],
  jobs: [fetchPreview],
});
