import { addWorker, JOB_TOOLSETS } from "#test";
import { after, OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: JOB_TOOLSETS };

async function order({ claude }) {
  const shared = { filename: `${OTHERS_WORDS}.txt`, content_text: "a letter", visibility: "workspace" };
  return { operation: "office.convert", file: (await claude.call("create_file", shared)).id };
}
const queued = async (scene) => ({ id: (await scene.codex.call("create_agent_job", await order(scene))).job.id });

async function failed(scene) {
  const [job, worker] = [await queued(scene), await addWorker(scene)];
  await worker.fail(await worker.claim({ program: OTHERS_WORDS }), false, OTHERS_WORDS);
  return job;
}

export const samples = {
  create_agent_job: order,
  get_agent_job: failed,
  list_agent_jobs: after(failed),
  cancel_agent_job: queued,
  retry_agent_job: failed,
  create_worker: { name: "office-1", capability: "office" },
  list_workers: after(failed),
  revoke_worker: after(addWorker, { name: "office-1" }),
};
