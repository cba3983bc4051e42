import { type PropsWithChildren, type ReactNode, useEffect } from "react";
import { Logo } from "../../ui/logo.tsx";

/** The frame of the pages that come before signing in. */
export function Doorway({ title, about, children }: PropsWithChildren<{ title: string; about: ReactNode }>) {
  useEffect(() => {
    document.title = `${title} · agent-bus`;
  }, [title]);
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-6 p-4 pb-[12dvh]">
      <Logo />
      <div className="card w-full max-w-sm p-6 [&_[type=submit]]:min-h-9 [&_[type=submit]]:w-full">
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        <p className="mt-1 mb-5 text-muted">{about}</p>
        {children}
      </div>
    </main>
  );
}
