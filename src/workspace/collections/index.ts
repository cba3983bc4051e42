import { defineFeature } from "#runtime";
import type { Kind } from "#workspace/items";
import { filing } from "./filing.ts";
import { managing } from "./operations.ts";

export const collections = (kinds: readonly Kind[]) =>
  defineFeature({ operations: [...managing(kinds), ...filing(kinds)] });
