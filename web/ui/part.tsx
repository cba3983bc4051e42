import { CatchBoundary } from "@tanstack/react-router";
import { type ComponentType, type PropsWithChildren, type ReactNode, Suspense } from "react";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";

export const Reload = () => <Button onPress={() => location.reload()}>Reload</Button>;

const Failed = () => (
  <Notice tone="bad" action={<Reload />}>
    A part of this page could not be loaded. The server may be away, or may have been updated.
  </Notice>
);

/** Code that loads on demand. If it cannot load, or fails, the page around it goes on working. */
export const Part = ({ meanwhile, children }: PropsWithChildren<{ meanwhile?: ReactNode }>) => (
  <CatchBoundary getResetKey={() => "never"} errorComponent={Failed}>
    <Suspense fallback={meanwhile}>{children}</Suspense>
  </CatchBoundary>
);

/** Draws what the features put in one slot. Each appears as soon as its own code is there. */
export function Each<Props extends object>({ of, props }: { of: ComponentType<Props>[]; props?: Props }) {
  return of.map((Component, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the list is fixed when the app starts
    <Part key={index}>
      <Component {...(props as Props)} />
    </Part>
  ));
}
