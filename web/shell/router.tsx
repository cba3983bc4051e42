import { createRootRoute, createRoute, createRouter, useLoaderData, useMatch, useParams } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { type ComponentType, use } from "react";
import { ApiError } from "../api/client.ts";
import { all } from "../features.ts";
import { HiddenPage } from "../preferences/hidden-page.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { HiddenAt } from "../ui/navigation.tsx";
import { Page } from "../ui/page.tsx";
import { Reload } from "../ui/part.tsx";
import { Empty, Failure, Skeleton } from "../ui/states.tsx";
import { Gate } from "./gate.tsx";

const root = createRootRoute({ component: Gate });

function LoadedPage() {
  const { Component }: { Component: ComponentType } = useLoaderData({ strict: false });
  const parameters = useParams({ strict: false });
  const hidden = use(HiddenAt)(useMatch({ strict: false }).pathname);
  if (hidden) return <HiddenPage label={hidden} />;
  // The key gives each room, say, a state of its own.
  return <Component key={JSON.stringify(parameters)} {...parameters} />;
}

function cannotLoad(): never {
  throw new ApiError("unreachable", "This page could not be loaded. The server may be away, or may have been updated.");
}

// Not the router's own lazy components: they answer a failure by reloading, which leaves nothing while offline.
const routes = all("pages").map(({ path, load }) =>
  createRoute({
    getParentRoute: () => root,
    path,
    loader: () => load().then((module) => ({ Component: module.default }), cannotLoad),
    component: LoadedPage,
  }),
);

export const router = createRouter({
  routeTree: root.addChildren(routes),
  basepath: "/chat",
  defaultPreload: "intent",
  defaultPendingComponent: () => (
    <div className="p-8">
      <Skeleton />
    </div>
  ),
  defaultErrorComponent: ({ error }) => (
    <Failure error={error}>
      <Reload />
    </Failure>
  ),
  defaultNotFoundComponent: () => (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no such page" action={<ButtonLink to="/">Go to Needs you</ButtonLink>}>
        The address may be mistyped.
      </Empty>
    </Page>
  ),
});
