import type { Output } from "../api/client.ts";

export type EmailSettings = NonNullable<Output<"GET /email-settings">["settings"]>;

export const PROVIDERS = { postmark: "Postmark", resend: "Resend", smtp: "SMTP" };
