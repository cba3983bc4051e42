import { defineFeature } from "#runtime";
import { deletion } from "#workspace/items";
import { attachmentsFollow } from "./attachments.ts";
import { inboundMessage } from "./kind.ts";
import { countUnread, getMessage, listMessages, saveMessage } from "./operations.ts";
import { markMessages } from "./read-marks.ts";

export { type Attachment, inboundMessage } from "./kind.ts";
export { InboundMessage, matchingMessages, presentMessages } from "./listing.ts";
export { earlierCopy, receiveMessage } from "./receiving.ts";

export const incoming = defineFeature({
  kinds: [inboundMessage],
  operations: [
    saveMessage,
    listMessages,
    getMessage,
    countUnread,
    markMessages,
    deletion(inboundMessage, "delete_inbound_message", "DELETE /inbound-messages/:id"),
  ],
  reactions: attachmentsFollow,
});
