import { answers } from "./answers.ts";
import { artifacts } from "./artifacts.ts";
import { assistant } from "./assistant.ts";
import { automations } from "./automations.ts";
import { bus } from "./bus.ts";
import { canvases } from "./canvases.ts";
import { chats } from "./chats.ts";
import { coordination } from "./coordination.ts";
import { correspondence } from "./correspondence.ts";
import { documentFreshness } from "./document-freshness.ts";
import { email } from "./email.ts";
import { evals } from "./evals.ts";
import { files } from "./files.ts";
import { forge } from "./forge.ts";
import { grants } from "./grants.ts";
import { home } from "./home.ts";
import { itemCreation } from "./item-creation.ts";
import { items } from "./items.ts";
import { knowledge } from "./knowledge.ts";
import type { Migration } from "./migration.ts";
import { outsideTools } from "./outside-tools.ts";
import { people } from "./people.ts";
import { resultLists } from "./result-lists.ts";
import { reviews } from "./reviews.ts";
import { runtime } from "./runtime.ts";
import { searchPages } from "./search-pages.ts";
import { sharedVersions } from "./shared-versions.ts";
import { slack } from "./slack.ts";
import { tableForms } from "./table-forms.ts";
import { todos } from "./todos.ts";
import { toolPolicies } from "./tool-policies.ts";
import { wakers } from "./wakers.ts";
import { workerJobs } from "./worker-jobs.ts";

/** Applied in this order and recorded by name. A released migration is never edited or renamed: add another. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-runtime": runtime,
  "002-bus": bus,
  "003-reviews": reviews,
  "004-wakers": wakers,
  "005-grants": grants,
  "006-coordination": coordination,
  "007-items": items,
  "008-files": files,
  "009-artifacts": artifacts,
  "010-todos": todos,
  "011-people": people,
  "012-correspondence": correspondence,
  "013-assistant": assistant,
  "014-tool-policies": toolPolicies,
  "015-table-forms": tableForms,
  "016-canvases": canvases,
  "017-home": home,
  "018-shared-versions": sharedVersions,
  "019-item-creation": itemCreation,
  "020-chats": chats,
  "021-outside-tools": outsideTools,
  "022-automations": automations,
  "023-email": email,
  "024-slack": slack,
  "025-worker-jobs": workerJobs,
  "026-knowledge": knowledge,
  "027-evals": evals,
  "028-forge": forge,
  "029-answers": answers,
  "030-search-pages": searchPages,
  "031-document-freshness": documentFreshness,
  "032-result-lists": resultLists,
};
