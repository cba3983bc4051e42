// In the package, scripts/package/client-types.ts writes these types out, so that they need none of the server's.
import type { InputOf, OperationName, OutputOf } from "#app";

export type Operations = { [Name in OperationName]: { input: InputOf<Name>; output: OutputOf<Name> } };
