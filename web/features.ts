import { apiGuide } from "./api-guide/index.ts";
import { artifacts } from "./artifacts/index.ts";
import { automations } from "./automations/index.ts";
import { activity } from "./bus/activity/index.ts";
import { board } from "./bus/board/index.ts";
import { conversations } from "./bus/conversations/index.ts";
import { grants } from "./bus/grants/index.ts";
import { mail } from "./bus/mail/index.ts";
import { members } from "./bus/members/index.ts";
import { notifications } from "./bus/notifications/index.ts";
import { oversight } from "./bus/oversight/index.ts";
import { people } from "./bus/people/index.ts";
import { plans } from "./bus/plans/index.ts";
import { reservations } from "./bus/reservations/index.ts";
import { results } from "./bus/results/index.ts";
import { reviews } from "./bus/reviews/index.ts";
import { rooms } from "./bus/rooms/index.ts";
import { search } from "./bus/search/index.ts";
import { signIn } from "./bus/sign-in/index.ts";
import { tasks } from "./bus/tasks/index.ts";
import { wakers } from "./bus/wakers/index.ts";
import { cardBoards } from "./card-boards/index.ts";
import { chats } from "./chats/index.ts";
import { collections } from "./collections/index.ts";
import { email } from "./email/index.ts";
import { evals } from "./evals/index.ts";
import type { Feature } from "./feature.ts";
import { featureRequests, github } from "./feature-requests/index.ts";
import { files } from "./files/index.ts";
import { guardrails } from "./guardrails/index.ts";
import { home } from "./home/index.ts";
import { hostedAgents } from "./hosted-agents/index.ts";
import { incoming } from "./incoming/index.ts";
import { knowledge } from "./knowledge/index.ts";
import { links } from "./links/index.ts";
import { loops } from "./loops/index.ts";
import { memories } from "./memory/index.ts";
import { models } from "./models/index.ts";
import { preferences } from "./preferences/index.ts";
import { prompts } from "./prompts/index.ts";
import { runs } from "./runs/index.ts";
import { security } from "./security/index.ts";
import { settings } from "./settings/index.ts";
import { skills } from "./skills/index.ts";
import { slack } from "./slack/index.ts";
import { tables } from "./tables/index.ts";
import { terms } from "./terms/index.ts";
import { todos } from "./todos/index.ts";
import { tools } from "./tools/index.ts";
import { usage } from "./usage/index.ts";
import { vault } from "./vault/index.ts";
import { whiteboards } from "./whiteboards/index.ts";
import { widgets } from "./widgets/index.ts";
import { workers } from "./workers/index.ts";

/** The order is that of the navigation and of the panels. */
const features: Feature[] = [
  reviews,
  rooms,
  mail,
  chats,
  conversations,
  tasks,
  plans,
  results,
  reservations,
  activity,
  board,
  grants,
  members,
  people,
  notifications,
  wakers,
  oversight,
  home,
  widgets,
  incoming,
  todos,
  artifacts,
  files,
  links,
  whiteboards,
  cardBoards,
  tables,
  terms,
  featureRequests,
  collections,
  knowledge,
  memories,
  automations,
  hostedAgents,
  skills,
  prompts,
  tools,
  vault,
  guardrails,
  runs,
  loops,
  evals,
  usage,
  security,
  workers,
  apiGuide,
  preferences,
  models,
  email,
  slack,
  github,
  search,
  settings,
  signIn,
];

type Slot<Shape> = {
  [Name in keyof Feature]-?: NonNullable<Feature[Name]> extends Shape ? Name : never;
}[keyof Feature];
type Keyed = Exclude<keyof Feature, Slot<unknown[]>>;

/** What all features put in one list. */
export const all = <Name extends Slot<unknown[]>>(slot: Name) =>
  features.flatMap((feature): unknown[] => feature[slot] ?? []) as NonNullable<Feature[Name]>;

/** What some feature registered under a key. */
export const registered = <Name extends Keyed>(slot: Name, key: string) =>
  features.find((feature) => Object.hasOwn(feature[slot] ?? {}, key))?.[slot]?.[key] as
    | NonNullable<Feature[Name]>[string]
    | undefined;
