import { defineFeature } from "#runtime";
import { forgetDevices, getPushSettings, subscribePush, testPush, unsubscribePush } from "./operations.ts";
import { followOwnerUrlSetting, ownerUrl } from "./owner-url.ts";
import { push } from "./push.ts";
import { ensurePushKeys } from "./push-keys.ts";

/** Telling a person of a review is a wake like any other. These are the kinds that hear of reviews. */
export const notificationWakers = [ownerUrl, push];

export const notifications = defineFeature({
  operations: [getPushSettings, subscribePush, unsubscribePush, testPush],
  reactions: [forgetDevices],
  async start(services) {
    await Promise.all([followOwnerUrlSetting(services), ensurePushKeys(services)]);
  },
});
