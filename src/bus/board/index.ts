import { defineFeature } from "#runtime";
import { boardGet, boardList, boardPut } from "./operations.ts";

export const board = defineFeature({ operations: [boardList, boardGet, boardPut] });
