import { useLocation } from "@tanstack/react-router";
import { lazy, Suspense } from "react";
import { SessionContext, useSessionQuery } from "../api/session.ts";
import { Failure } from "../ui/states.tsx";
import { Shell } from "./shell.tsx";

const SignIn = lazy(() => import("../bus/sign-in/sign-in-page.tsx"));
const Setup = lazy(() => import("../bus/sign-in/setup-page.tsx"));

/** Signing in keeps the address, so a link leads where it should afterwards. */
export function Gate() {
  const { data: session, error } = useSessionQuery();
  const isSetup = useLocation({ select: ({ pathname }) => pathname.endsWith("/setup") });

  if (!session) return error && <Failure error={error} />;
  if (isSetup || !session.person) {
    return <Suspense>{isSetup || session.person ? <Setup /> : <SignIn needsSetup={session.needs_setup} />}</Suspense>;
  }
  return (
    <SessionContext value={session}>
      <Shell />
    </SessionContext>
  );
}
