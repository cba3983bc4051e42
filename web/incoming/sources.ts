import { Hash, Mail, MessageCircle, MessageSquare, PenLine, Smartphone, Webhook } from "lucide-react";

export const SOURCES = {
  email: { label: "Email", icon: Mail },
  slack: { label: "Slack", icon: Hash },
  whatsapp: { label: "WhatsApp", icon: MessageCircle },
  sms: { label: "SMS", icon: Smartphone },
  webhook: { label: "Webhook", icon: Webhook },
  manual: { label: "By hand", icon: PenLine },
  other: { label: "Other", icon: MessageSquare },
};

export type Source = keyof typeof SOURCES;

export const SOURCE_NAMES = Object.keys(SOURCES) as Source[];

export const sourceNamed = (name: unknown) => SOURCE_NAMES.find((source) => source === name);
