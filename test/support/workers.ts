import { capabilityOf, JOB_OPERATIONS } from "#kernel/worker-jobs";
import { startBus } from "./bus.ts";

export const JOB_TOOLSETS = ["bus", "workspace", "automation"];

export const startJobs = (settings = {}) => startBus({ toolsets: JOB_TOOLSETS, settings });

/** Uploads a file and makes a job of it. */
export async function jobOn(member, name = "report.docx", content = "a document", order = {}) {
  const file = await member.upload("/files", name, content);
  return (await member.call("create_agent_job", { operation: "office.convert", file: file.id, ...order })).job;
}

/** Speaks the workers' protocol with this key, and runs no program. Each step but `claim` gives the response. */
export function workerClient(bus, token, capability = "office") {
  const operations = JOB_OPERATIONS.filter((operation) => capabilityOf(operation) === capability);
  const send = (method, path, body, init = {}) =>
    fetch(`${bus.url}/api/worker${path}`, { method, body, headers: { authorization: `Bearer ${token}` }, ...init });
  const post = (path, body = {}) => send("POST", path, JSON.stringify(body));
  const ask = (further) => post("/claim", { capability, operations, program: "None 1.0", sandboxed: true, ...further });
  return {
    token,
    ask,
    claim: async (further) => (await (await ask(further)).json()).assignment,
    heartbeat: ({ lease }, body) => post(`/leases/${lease}/heartbeat`, body),
    input: ({ lease }) => send("GET", `/leases/${lease}/input`),
    output: ({ lease }, body = "the result") => send("PUT", `/leases/${lease}/output`, body, { duplex: "half" }),
    fail: ({ lease }, transient, reason = "It broke.") => post(`/leases/${lease}/failure`, { reason, transient }),
    release: ({ lease }) => post(`/leases/${lease}/release`),
  };
}

export async function addWorker(bus, name = "office-1", capability = "office") {
  const { token } = await bus.admin("create_worker", { name, capability });
  return workerClient(bus, token, capability);
}
