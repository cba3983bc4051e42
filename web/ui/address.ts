import { useNavigate, useSearch } from "@tanstack/react-router";

/** Choices that are kept in the address, so that a link or the back button brings them back. Anyone can type one. */
export function useAddress<Field extends string>() {
  type Choices = Partial<Record<Field, unknown>>;
  const search: Choices = useSearch({ strict: false });
  const navigate = useNavigate();
  const choose = (fields: Choices) => void navigate({ to: ".", search: (old: object) => ({ ...old, ...fields }) });
  return [search, choose] as const;
}
