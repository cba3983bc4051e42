import { Lightbulb, Rocket } from "lucide-react";
import { lazy } from "react";
import { type Feature, type ItemKind, page, type Telling } from "../feature.ts";
import { itemFeature, pathOf } from "../items/kind.ts";

export const featureRequest: ItemKind = {
  name: "feature_request",
  noun: "feature request",
  label: "Feature requests",
  to: "/feature-requests",
  icon: Lightbulb,
  visibilities: ["workspace"],
};

const to = ({ subject }: { subject: string }) => pathOf(featureRequest, subject);
const did =
  (says: string): Telling =>
  (event) => ({ says, to: to(event) });

export const featureRequests = itemFeature(featureRequest, {
  pages: [
    page("/feature-requests", () => import("./board-page.tsx")),
    page("/feature-requests/$id", () => import("./request-page.tsx")),
  ],
  reviews: {
    feature_idea: { label: "Feature request", icon: Lightbulb, to, Body: lazy(() => import("./idea-review.tsx")) },
    feature_release: { label: "Feature to ship", icon: Rocket, to },
  },
  activity: {
    "feature_request.approved": did("approved a feature request"),
    "feature_request.ready": did("put a feature up for review"),
    "feature_request.shipped": did("shipped a feature"),
    "feature_request.sent_back": did("sent a feature request back"),
    "feature_request.image_added": null,
    "feature_request.sync_requested": null,
    "feature_repository.set": ({ subject }) => ({ says: `connected ${subject} on GitHub`, to: "/settings" }),
    "feature_repository.cleared": () => ({ says: "disconnected GitHub", to: "/settings" }),
  },
});

/** Apart, so that its panel stands with those of the other outside services. */
export const github: Feature = { adminPanels: [lazy(() => import("./github-panel.tsx"))] };
