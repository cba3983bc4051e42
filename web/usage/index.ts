import { ChartColumn, Wallet } from "lucide-react";
import { type Feature, page } from "../feature.ts";

const told = (says: string) => () => ({ says, to: "/usage" });

export const usage: Feature = {
  pages: [page("/usage", () => import("./usage-page.tsx"))],
  navigation: [{ label: "Usage", to: "/usage", icon: ChartColumn, inWorkspace: true }],
  reviews: { budget: { label: "Budget", icon: Wallet, to: () => "/usage" } },
  activity: { "budget.set": told("set a budget"), "budget.raised": told("raised a budget"), "budget.spent": null },
};
