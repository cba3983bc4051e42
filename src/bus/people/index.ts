import { defineFeature } from "#runtime";
import { createInvite, deleteInvite, listInvites, switchInvite } from "./invites.ts";
import { listPeople, removePerson, setRole, updateProfile } from "./operations.ts";

export { checkInvite, join } from "./joining.ts";
export { adminStoodDown } from "./operations.ts";

export const people = defineFeature({
  operations: [listPeople, updateProfile, setRole, removePerson, createInvite, listInvites, switchInvite, deleteInvite],
});
