import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { SESSION_KEY } from "./cache.ts";
import { request } from "./client.ts";

interface SignedIn {
  person: { name: string; is_admin: boolean };
  cursor: number;
  public_url: string;
  hidden_features: string[];
  can_mail: boolean;
}

type Session = SignedIn | { person: null; needs_setup: boolean; can_mail: boolean };

export const useSessionQuery = () =>
  useQuery({
    queryKey: SESSION_KEY,
    meta: { changedBy: ["member.role_set", "email_settings"] },
    queryFn: () => request<Session>("GET", "/session"),
    refetchInterval: (query) => query.state.status === "error" && 3000,
  });

export const SessionContext = createContext<SignedIn | undefined>(undefined);

export function useSession(): SignedIn {
  const session = use(SessionContext);
  if (!session) throw new Error("Nobody is signed in.");
  return session;
}

export const useMe = () => useSession().person;
