import { defineFeature, on, type Session } from "#runtime";
import { profileChanged } from "#workspace/models";
import { addNote, getFile } from "./operations.ts";
import { followFiles, readFile } from "./reading.ts";
import { rankPassages, searchDocuments } from "./searching.ts";
import { embedPassages, embedSoon, resumeEmbedding } from "./vectors.ts";

export { MAX_PASSAGES, Rankings, USUAL_PASSAGES } from "./searching.ts";
export { passageSource } from "./store.ts";

/** The text of files. `catchUp` is that of the search that was given `passageSource`. */
export const documents = (catchUp: (session: Session) => Promise<boolean>) =>
  defineFeature({
    operations: [getFile, searchDocuments(catchUp), rankPassages(catchUp), addNote],
    jobs: [readFile, embedPassages],
    reactions: [...followFiles, on(profileChanged, embedSoon)],
    start: resumeEmbedding,
  });
