import { defineFeature } from "#runtime";
import { deliverEmail } from "./delivery.ts";
import { checkEmail } from "./inbound/checking.ts";
import { fetchFromResend } from "./inbound/resend.ts";
import { startReceiving, stopReceiving } from "./inbound/settings.ts";
import { pruneOutbox } from "./outbox.ts";
import { carryLetters, listSentEmails, sendEmail } from "./sending.ts";
import { clearEmailSettings, getEmailSettings, setEmailSettings, testEmail } from "./settings.ts";

export { isEmailSet, requireAccount } from "./account.ts";
export { admitPostmark, receiveFromPostmark } from "./inbound/postmark.ts";
export { receiveFromResend } from "./inbound/resend.ts";

export const email = defineFeature({
  operations: [
    sendEmail,
    checkEmail,
    listSentEmails,
    getEmailSettings,
    setEmailSettings,
    clearEmailSettings,
    testEmail,
    startReceiving,
    stopReceiving,
  ],
  jobs: [deliverEmail, fetchFromResend],
  reactions: [carryLetters, pruneOutbox],
});
