import { defineFeature } from "#runtime";
import { imageAddition } from "#workspace/blobs";
import { deletion } from "#workspace/items";
import { whiteboard } from "./kind.ts";
import { createWhiteboard, getWhiteboard, listWhiteboards, updateWhiteboard } from "./operations.ts";

export { whiteboard };

export const whiteboards = defineFeature({
  kinds: [whiteboard],
  operations: [
    createWhiteboard,
    getWhiteboard,
    listWhiteboards,
    updateWhiteboard,
    deletion(whiteboard, "delete_whiteboard", "DELETE /whiteboards/:id"),
    imageAddition(whiteboard, "add_whiteboard_image", "POST /whiteboards/:id/images"),
  ],
});
