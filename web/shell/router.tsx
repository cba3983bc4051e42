import { createRootRoute, createRoute, createRouter, useParams } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import type { ComponentType } from "react";
import { all } from "../features.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Failure, Skeleton } from "../ui/states.tsx";
import { Gate } from "./gate.tsx";

const root = createRootRoute({ component: Gate });

function WithParameters({ Component }: { Component: ComponentType }) {
  const parameters = useParams({ strict: false });
  // The key gives each room, say, a state of its own.
  return <Component key={JSON.stringify(parameters)} {...parameters} />;
}

const routes = all("pages").map(({ path, Component }) =>
  createRoute({
    getParentRoute: () => root,
    path,
    loader: () => Component.preload?.(),
    component: () => <WithParameters Component={Component} />,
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
      <Button onPress={() => location.reload()}>Reload</Button>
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
