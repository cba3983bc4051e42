import { defineFeature } from "#runtime";
import { isFileable, type Kind } from "#workspace/items";
import { filing } from "./filing.ts";
import { keepNamesApart } from "./names.ts";
import { managing } from "./operations.ts";
import { reading } from "./reading.ts";

export { tokensIn } from "./sizes.ts";

export function collections(everyKind: readonly Kind[]) {
  const kinds = everyKind.filter(isFileable);
  return defineFeature({
    operations: [...managing(kinds), ...reading(kinds), ...filing(everyKind)],
    reactions: [keepNamesApart],
  });
}
