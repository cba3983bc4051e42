import { defineFeature } from "#runtime";
import { changeAddress, confirmAddress, getAddress, removeAddress } from "./addresses.ts";
import { mailLink } from "./link-requests.ts";
import { mailedLinkUpkeep } from "./mailed-links.ts";
import { changePassword, createPasswordLink, endSessions } from "./operations.ts";
import { adoptOwnerPassword } from "./passwords.ts";
import { holdSignInsUntil } from "./readiness.ts";

export { choosePassword, signIn } from "./by-password.ts";
export { hashPassword, passwordMatches } from "./hashing.ts";
export { askForLink, signInByLink } from "./link-requests.ts";
export {
  canAnyoneSignIn,
  endPasswordLinksBy,
  forgetSignIn,
  NewPassword,
  ownerNeedsPassword,
  savePassword,
} from "./passwords.ts";
export { signInsReady } from "./readiness.ts";
export { authenticateSession, endSession, SESSION_LIFETIME_MS, signedOutEverywhere, startSession } from "./sessions.ts";

export const signInFeature = defineFeature({
  operations: [
    changePassword,
    endSessions,
    createPasswordLink,
    getAddress,
    changeAddress,
    confirmAddress,
    removeAddress,
  ],
  jobs: [mailLink],
  reactions: mailedLinkUpkeep,
  start: (services) => holdSignInsUntil(services, adoptOwnerPassword(services)),
});
