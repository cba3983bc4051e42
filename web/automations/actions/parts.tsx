import type { ComponentType, ReactNode } from "react";
import { useRead } from "../../api/operations.ts";
import { useMemberNames } from "../../bus/members/roster.ts";
import type { TriggerKind } from "../../feature.ts";
import { Select } from "../../ui/fields.tsx";
import { type Config, textOf } from "../reading.ts";

export interface ActionProps {
  kind: TriggerKind;
  config: Config;
}

/** Its fields are named `action.` and the name in its config. The server takes an empty one as left out. */
export interface ActionKind {
  label: string;
  Fields: ComponentType<ActionProps>;
  read(text: (field: string) => string): Config;
}

export const fieldsNamed =
  (...fields: string[]): ActionKind["read"] =>
  (text) =>
    Object.fromEntries(fields.map((field) => [field, text(field)]));

const EXAMPLES: Record<string, string> = {
  listener: "{{event.title}}, {{event.text}} and {{event.actor}} are filled in, and {{event}} is all of it.",
  schedule: "{{event.scheduled_at}} is filled in with the time.",
};

export const fillingHint = ({ type }: TriggerKind) =>
  EXAMPLES[type] ?? "{{payload.some.field}} is filled in, and {{payload}} is all of it.";

interface PickProps {
  label: string;
  field: string;
  config: Config;
  options: readonly string[];
  /** What choosing none means. Without it, one is required. */
  whenNone?: string;
  hint?: ReactNode;
}

/** What was saved is among the options from the start, before the others have loaded. */
export function Pick({ field, config, options, whenNone, ...labelling }: PickProps) {
  const saved = textOf(config[field]);
  return (
    <Select
      {...labelling}
      name={`action.${field}`}
      defaultValue={saved}
      required={!whenNone}
      options={[["", whenNone ?? "Choose…"], ...new Set([saved, ...options].filter(Boolean))]}
    />
  );
}

export const useRoomNames = () =>
  useRead("GET /rooms", {}, { changedBy: ["room"] }).data?.rooms.map(({ name }) => name) ?? [];

export const useRecipients = () => [...useMemberNames(), ...useRoomNames().map((name) => `#${name}`)];
