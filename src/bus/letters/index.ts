// Email as the bus knows it: people's addresses, and letters that a later feature carries.
import { type Change, defineFeature, hook } from "#runtime";
import { pruneAllowances } from "./allowances.ts";

export { Address, addressOf, holderOf, setAddress } from "./addresses.ts";
export { checkAllowance, spendAllowance } from "./allowances.ts";

/** Plain text from the server itself, which holds a secret link. */
interface Letter {
  to: string;
  subject: string;
  text: string;
  /** When its link ends, and it is no longer worth sending. */
  expiresAt?: number | undefined;
}

/** Whoever carries letters queues this one in the same transaction, or refuses it by throwing. */
export const letterPosted = hook<Letter>("letter posted");

export const postLetter = (change: Change, letter: Letter) => change.trigger(letterPosted, letter);

export const letters = defineFeature({ reactions: [pruneAllowances] });
