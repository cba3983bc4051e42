import { type Actor, SERVER } from "#kernel";
import { serverState } from "#runtime";

export const TOKEN = "github_pat";

export interface Repository {
  repository: string;
  api_url: string;
  label: string;
  connected_by: string;
}

export const connected = serverState<Repository | null>("feature_repository");

/** The token may be private to the administrator who chose where it goes. */
export const tokenHolder = ({ connected_by }: Repository): Actor => ({ ...SERVER, name: connected_by });
