import { type ComponentType, Suspense } from "react";

/** Draws what the features put in one slot. Each part appears as soon as its own code is there. */
export function Each<Props extends object>({ of, props }: { of: ComponentType<Props>[]; props?: Props }) {
  return of.map((Part, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the list is fixed when the app starts
    <Suspense key={index}>
      <Part {...(props as Props)} />
    </Suspense>
  ));
}
