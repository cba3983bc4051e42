import { defineFeature } from "#runtime";
import { deleteSecret, getSecret, listSecrets, saveSecret } from "./operations.ts";

export { conceal, type Revealed } from "./concealing.ts";
export { destinationOf, fillSecrets, holdsPlaceholder } from "./filling.ts";
export { GET_SECRET, keepSecret, SecretValue } from "./operations.ts";
export { allSecrets, findUsableSecret, hostsOf, listsHost, readSecret, type SecretRow } from "./store.ts";

export const vault = defineFeature({ operations: [listSecrets, getSecret, saveSecret, deleteSecret] });
