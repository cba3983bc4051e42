import { HOUR } from "#kernel";
import type { Change, View } from "#runtime";

export const OVERDUE_MAIL = { kind: "mail.close_overdue" };

export const replyDeadline = ({ now, settings }: View) => now + Math.ceil(settings.REPLY_TIMEOUT_HOURS * HOUR);

/** One job serves every deadline. It runs at the earliest, and then schedules itself for the next. */
export const watchDeadline = (change: Change, at: number) => change.schedule(OVERDUE_MAIL, null, { at, key: "next" });
