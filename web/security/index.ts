import { ShieldAlert } from "lucide-react";
import { type Feature, page } from "../feature.ts";

const to = "/security";

export const security: Feature = {
  pages: [page(to, () => import("./security-page.tsx"))],
  navigation: [{ label: "Security", to, icon: ShieldAlert, inWorkspace: true, isForAdmins: true }],
  reviews: { security_finding: { label: "Security", icon: ShieldAlert, to: () => to } },
  activity: {
    "security.scanned": ({ data }) => ({ says: `ran a security scan: ${data.opened} new, ${data.fixed} fixed`, to }),
    "finding.dismissed": () => ({ says: "accepted a security risk", to: `${to}?status=dismissed` }),
    "finding.promoted": () => ({ says: "put a security finding on the features board", to: `${to}?status=promoted` }),
    "finding.opened": null,
    "finding.fixed": null,
  },
};
