import { defineFeature } from "#runtime";
import { deletion } from "#workspace/items";
import { term } from "./kind.ts";
import { createTerm, getTerm, listTerms, updateTerm } from "./operations.ts";

export { term };

export const terms = defineFeature({
  kinds: [term],
  operations: [createTerm, getTerm, listTerms, updateTerm, deletion(term, "delete_term", "DELETE /terms/:id")],
});
