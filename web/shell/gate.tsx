import { useLocation } from "@tanstack/react-router";
import { lazy } from "react";
import { SessionContext, useSessionQuery } from "../api/session.ts";
import { Part } from "../ui/part.tsx";
import { Failure } from "../ui/states.tsx";
import { Shell } from "./shell.tsx";

const SignIn = lazy(() => import("../bus/sign-in/sign-in-page.tsx"));
const Join = lazy(() => import("../bus/people/join-page.tsx"));
const Link = lazy(() => import("../bus/sign-in/link-page.tsx"));
const Setup = lazy(() => import("../bus/sign-in/setup-page.tsx"));

/** Signing in keeps the address, so a link leads where it should afterwards. */
export function Gate() {
  const { data: session, error } = useSessionQuery();
  const path = useLocation({ select: ({ pathname }) => pathname });

  if (!session) return error && <Failure error={error} />;
  if (path === "/setup")
    return (
      <Part>
        <Setup />
      </Part>
    );
  if (path === "/join")
    return (
      <Part>
        <Join signedInAs={session.person?.name} />
      </Part>
    );
  if (path === "/link")
    return (
      <Part>
        <Link signedInAs={session.person?.name} />
      </Part>
    );
  if (!session.person)
    return (
      <Part>
        <SignIn needsSetup={session.needs_setup} canMail={session.can_mail} />
      </Part>
    );
  return (
    <SessionContext value={session}>
      <Shell />
    </SessionContext>
  );
}
