import { updateMember } from "#bus/members";
import { SERVER, TOOLSETS } from "#kernel";
import { after } from "../scene.ts";

export const options = { toolsets: [...TOOLSETS] };

const key = "lone_administrator";
const scan = ({ owner }) => owner.call("run_security_scan");

/** Stands in for an administrator's key. */
const codexAsAdministrator = ({ app }) =>
  app.services.write(SERVER, ({ db }) => updateMember(db, "codex", { is_admin: 1 }));

export const samples = {
  run_security_scan: after(codexAsAdministrator),
  list_security_findings: after((scene) => scan(scene).then(() => codexAsAdministrator(scene))),
  dismiss_security_finding: after(scan, { key, note: "We are one person" }),
  promote_security_finding: after(scan, { key }),
  reopen_security_finding: after(
    (scene) => scan(scene).then(() => scene.owner.call("dismiss_security_finding", { key })),
    { key },
  ),
};
