import { defineFeature } from "#runtime";
import { changePassword, createPasswordLink, endSessions } from "./operations.ts";
import { adoptOwnerPassword } from "./passwords.ts";
import { holdSignInsUntil } from "./readiness.ts";

export { hashPassword, passwordMatches } from "./hashing.ts";
export {
  canAnyoneSignIn,
  choosePassword,
  endPasswordLinksBy,
  forgetSignIn,
  NewPassword,
  ownerNeedsPassword,
  savePassword,
  signIn,
} from "./passwords.ts";
export { signInsReady } from "./readiness.ts";
export { authenticateSession, endSession, SESSION_LIFETIME_MS, signedOutEverywhere, startSession } from "./sessions.ts";

export const signInFeature = defineFeature({
  operations: [changePassword, endSessions, createPasswordLink],
  start: (services) => holdSignInsUntil(services, adoptOwnerPassword(services)),
});
