import { defineFeature } from "#runtime";
import { deletion } from "#workspace/items";
import { createFile } from "./creating.ts";
import { file } from "./kind.ts";
import { listFiles, updateFile } from "./operations.ts";
import { shareFiles, unshareFiles } from "./sharing.ts";
import { createFileUpload, finalizeFileUpload, pruneUploads } from "./uploads.ts";

export { addFile, type Stored, storeContent, storeInline, storeSpooled } from "./creating.ts";
export { PDF, readText, typeOfReceived, unreadable } from "./formats.ts";
export { BODY_CHARS, type FileData, file, type Reading } from "./kind.ts";
export { contentOf, followLink } from "./links.ts";
export { Details, LinkedFile, presentLinked } from "./schema.ts";
export { receiveUpload } from "./uploads.ts";

export const files = defineFeature({
  kinds: [file],
  operations: [
    createFile,
    createFileUpload,
    finalizeFileUpload,
    listFiles,
    updateFile,
    shareFiles,
    unshareFiles,
    deletion(file, "delete_file", "DELETE /files/:id"),
  ],
  reactions: [pruneUploads],
});
