import type { ResolveParams } from "@tanstack/react-router";
import type { LucideIcon } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import type { Output } from "./api/client.ts";
import type { Values } from "./ui/form.tsx";

export type Review = Output<"GET /needs-you">["reviews"][number];
export type Agent = Output<"GET /members">["members"][number];
export type Automation = Output<"GET /automations/:id">;
export type BusEvent = Output<"GET /activity">["events"][number];

/** An entry of the sidebar, the tab bar and the command palette. */
export interface Destination {
  label: string;
  to: string;
  icon: LucideIcon;
  /** Typed after `g`, it goes there. */
  key?: string;
  /** What else someone may type into the palette, who does not know the page's name. */
  keywords?: string[];
  /** On a phone the others are under More. */
  onTabBar?: boolean;
  /** How many things wait there. */
  Count?: ComponentType;
  /** Under Workspace, apart from the bus's pages. */
  inWorkspace?: boolean;
  /** No feature flag hides it. */
  isCore?: boolean;
  /** Nobody else is shown it. */
  isForAdmins?: boolean;
}

/** A kind of workspace item, with the page that lists it. `itemFeature` registers one. */
export interface ItemKind extends Pick<Destination, "label" | "to" | "icon" | "key" | "keywords"> {
  /** As the server names it. */
  name: string;
  noun: string;
  /** Where that is not its label. */
  plural?: string;
  /** Where one is shown, if not under the list's path. */
  itemPath?(id: string): string;
  /** What its visibility control offers. Private and workspace unless given. */
  visibilities?: readonly Output<"GET /items/:id">["visibility"][];
  isNeverFiled?: boolean;
}

export interface ReviewKind {
  label: string;
  icon: LucideIcon;
  /** Where its subject is shown in full. */
  to?(review: Review): string;
  /** Replaces the review's own detail and choices. */
  Body?: ComponentType<{ review: Review }>;
}

/** What sets an automation off. */
export interface TriggerKind {
  /** As the server names it. */
  type: string;
  label: string;
  /** One sentence, for whoever chooses among the kinds. */
  about: string;
  icon: LucideIcon;
  /** Its part of the editor's form. `config` is empty for a new automation. */
  Fields: ComponentType<{ config: Record<string, unknown> }>;
  /** The `trigger_config` that those fields stand for. What it throws is shown in the form. */
  read(values: Values): Record<string, unknown>;
  /** Default: all of them. */
  actions?: readonly Automation["action_type"][];
  /** It brings text from beyond the workspace. */
  isOutside?: boolean;
  isForAdmins?: boolean;
  /** Above the log on an automation's page, for its owner. */
  Details?: ComponentType<{ automation: Automation }>;
}

/** The rest of a sentence that starts with who did it. */
export type Telling = (event: BusEvent) => { says: string; to?: string };

/** All that a folder adds to the app. Components that are `lazy` stay out of the first page's script. */
export interface Feature {
  pages?: Page[];
  navigation?: Destination[];
  kinds?: ItemKind[];
  /** Under the navigation in the sidebar. */
  sidebar?: ComponentType[];
  /** Above every page. */
  banners?: ComponentType[];
  /** Sections of the command palette. */
  commands?: ComponentType<{ query: string }>[];
  /** By kind. One that is not listed still shows, with its detail and its choices. */
  reviews?: Record<string, ReviewKind>;
  /** What a message is about, drawn in its place, by the prefix of the id. */
  cards?: Record<string, ComponentType<{ id: string }>>;
  /** How the palette shows what search finds, by the type of hit. */
  hits?: Record<string, { icon: LucideIcon; to(id: string): string }>;
  /** By event type. Null keeps an event out of Activity. */
  activity?: Record<string, Telling | null>;
  /** By trigger: the page that shows such a run better than its trace does. */
  runResults?: Record<string, { icon: LucideIcon; to(runId: string): string }>;
  /** Under the last message of a thread or a room. */
  afterMessages?: ComponentType<{ threadId: string }>[];
  triggers?: TriggerKind[];
  agentPanels?: ComponentType<{ agent: Agent }>[];
  /** A person's own settings. */
  settingsPanels?: ComponentType[];
  /** The workspace's settings, which only administrators see. */
  adminPanels?: ComponentType[];
}

interface Page<Props = object> {
  path: string;
  load(): Promise<{ default(props: Props): ReactNode }>;
}

/** A page loads when it is first wanted, and gets the `$parameters` of its path as props. */
export const page = <Path extends string>(path: Path, load: Page<ResolveParams<Path>>["load"]) =>
  ({ path, load }) as Page;
