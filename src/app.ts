import type { z } from "zod";
import { hostedAgents } from "#assistant/agents";
import { answering, hostedWaker } from "#assistant/answering";
import { chats } from "#assistant/chats";
import { evalProcedure, evals } from "#assistant/evals";
import { featureRequests } from "#assistant/feature-requests";
import { forge, functionDrafting } from "#assistant/forge";
import { guardrails } from "#assistant/guardrails";
import { httpTools } from "#assistant/http-tools";
import { compilation, knowledge, knowledgePage } from "#assistant/knowledge";
import { loopProcedure, loops } from "#assistant/loops";
import { mcpServers } from "#assistant/mcp-servers";
import { prompts } from "#assistant/prompts";
import { type Procedure, runs } from "#assistant/runs";
import { skills } from "#assistant/skills";
import { toolPolicies } from "#assistant/tools";
import { usage } from "#assistant/usage";
import { vault } from "#assistant/vault";
import { webSearch } from "#assistant/web-search";
import { automations } from "#automation/automations";
import { email } from "#automation/email";
import { listeners, listenerTrigger } from "#automation/listeners";
import { schedules, scheduleTrigger } from "#automation/schedules";
import { security, securityScan, securitySummary } from "#automation/security";
import { slack, slackTrigger } from "#automation/slack";
import { webhooks, webhookTrigger } from "#automation/webhooks";
import { workers } from "#automation/workers";
import { activity } from "#bus/activity";
import { board } from "#bus/board";
import { briefing } from "#bus/briefing";
import { claims } from "#bus/claims";
import { conversations } from "#bus/conversations";
import { grants } from "#bus/grants";
import { inbox } from "#bus/inbox";
import { letters } from "#bus/letters";
import { mail } from "#bus/mail";
import { commandLineCredential, members } from "#bus/members";
import { notifications, notificationWakers } from "#bus/notifications";
import { oversight } from "#bus/oversight";
import { people } from "#bus/people";
import { plans } from "#bus/plans";
import { reservations } from "#bus/reservations";
import { results } from "#bus/results";
import { reviews } from "#bus/reviews";
import { rooms } from "#bus/rooms";
import { search } from "#bus/search";
import { signInFeature } from "#bus/sign-in";
import { tasks } from "#bus/tasks";
import { upkeep } from "#bus/upkeep";
import { wakers } from "#bus/wakers";
import { type Clock, type Credential, SERVER, type Settings } from "#kernel";
import { createLog, type Feature, type Log, type Network, type Runtime, startRuntime } from "#runtime";
import { artifacts } from "#workspace/artifacts";
import { blobs } from "#workspace/blobs";
import { canvases } from "#workspace/canvas";
import { cardBoard, cardBoards } from "#workspace/card-boards";
import { collections } from "#workspace/collections";
import { documents, passageSource } from "#workspace/documents";
import { files } from "#workspace/files";
import { home } from "#workspace/home";
import { incoming } from "#workspace/incoming";
import { collection, items, type Kind, searchSourceOf, titlesOver } from "#workspace/items";
import { links } from "#workspace/links";
import { memories } from "#workspace/memory";
import { models } from "#workspace/models";
import { preferences } from "#workspace/preferences";
import { tableFiles } from "#workspace/table-files";
import { tableForms } from "#workspace/table-forms";
import { tables } from "#workspace/tables";
import { terms } from "#workspace/terms";
import { todos } from "#workspace/todos";
import { toolRuns } from "#workspace/tool-runs";
import { whiteboard, whiteboards } from "#workspace/whiteboards";
import { widget, widgets } from "#workspace/widgets";

/** Each brings its kinds of item, which then share one rule of access, one trash and one search. */
const ITEM_FEATURES = [
  artifacts,
  links,
  files,
  memories,
  skills,
  tables,
  terms,
  todos,
  whiteboards,
  cardBoards,
  incoming,
  featureRequests,
] as const;
export const KINDS = [
  collection,
  ...ITEM_FEATURES.flatMap((feature): readonly Kind[] => feature.kinds),
  knowledgePage,
  widget,
];

const PROCEDURES: Procedure[] = [
  compilation(KINDS),
  evalProcedure,
  functionDrafting,
  loopProcedure,
  securityScan,
  securitySummary,
];
const TRIGGERS = [listenerTrigger(KINDS), scheduleTrigger, webhookTrigger, slackTrigger];

/** The order is that of the gates, the reactions and the tool list. */
const createFeatures = (finder = search(...KINDS.map(searchSourceOf), passageSource)) =>
  [
    members(),
    oversight(),
    letters,
    signInFeature,
    people,
    grants,
    conversations,
    briefing,
    inbox,
    mail,
    rooms,
    tasks,
    claims,
    reviews,
    plans,
    results,
    reservations,
    board,
    finder,
    activity(titlesOver(KINDS)),
    wakers([...notificationWakers, hostedWaker]),
    notifications,
    upkeep,
    preferences,
    blobs,
    models,
    documents(finder.catchUp),
    items(KINDS),
    collections(KINDS),
    ...ITEM_FEATURES,
    canvases([whiteboard, cardBoard]),
    tableFiles,
    tableForms,
    home,
    widgets(titlesOver(KINDS)),
    toolRuns,
    hostedAgents,
    prompts,
    toolPolicies,
    vault,
    httpTools,
    forge,
    webSearch,
    mcpServers(),
    guardrails,
    knowledge(KINDS),
    runs(PROCEDURES),
    evals,
    loops,
    answering,
    chats,
    usage,
    listeners(KINDS),
    schedules,
    webhooks,
    slack,
    automations(TRIGGERS),
    workers,
    email,
    security,
  ] as const;

export const allOperations = () => createFeatures().flatMap((feature: Feature) => feature.operations ?? []);

type OperationsOf<F> = F extends { operations: readonly (infer Each)[] } ? Each : never;
/** Every operation, with its exact types. Clients are typed from this. */
type AnyOperation = OperationsOf<ReturnType<typeof createFeatures>[number]>;

interface Signature<Each extends AnyOperation> {
  input: z.input<Each["input"]>;
  output: z.output<Each["output"]> & { unanswered: number };
}
// Tables, because searching the union with `Extract` takes the compiler time in the square of its size.
export type ByName = { [Each in AnyOperation as Each["name"]]: Signature<Each> };
export type ByRoute = { [Each in AnyOperation as Each["http"]]: Signature<Each> };
export type OperationName = keyof ByName;
export type InputOf<Name extends OperationName> = ByName[Name]["input"];
export type OutputOf<Name extends OperationName> = ByName[Name]["output"];

export type Caller = <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;

export interface App extends Runtime {
  /** Calls operations as the command line does: as an administrator, under the owner's name or another's. */
  commandLine(as?: string): Promise<Caller>;
  /** Ensures the owner, starts the background work, and returns what answers HTTP. Without loops, drain the jobs. */
  serve(options?: { loops?: boolean }): Promise<import("#surfaces/http").Http>;
}

export interface AppOptions {
  log?: Log;
  clock?: Clock;
  network?: Partial<Network>;
}

export async function openApp(settings: Settings, options: AppOptions = {}): Promise<App> {
  const { log = createLog(settings.LOG_LEVEL), clock = Date.now, network } = options;
  const runtime = await startRuntime({ settings, features: createFeatures(), log, clock, network });

  const callerFor =
    (credential: Credential): Caller =>
    (name, input) =>
      runtime.dispatcher.call({ name, credential, input, surface: credential.actor.via }) as Promise<never>;
  const ensureOwner = () => callerFor({ actor: SERVER, delegates: [] })("ensure_owner", {});

  return {
    ...runtime,
    async commandLine(as) {
      if (!(await commandLineCredential(runtime.services))) await ensureOwner();
      return callerFor((await commandLineCredential(runtime.services, as)) as Credential);
    },
    async serve({ loops = true } = {}) {
      await ensureOwner();
      await runtime.startFeatures();
      if (loops) runtime.startLoops();
      // Loaded here, so that a one-off command does not pay for it.
      return (await import("#surfaces")).createHttp(runtime);
    },
  };
}
