import { useNavigate } from "@tanstack/react-router";
import { Settings2, Zap } from "lucide-react";
import { useEffect } from "react";
import { useList } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { COMMAND_START } from "../bus/conversations/completion.tsx";
import type { Typed } from "../bus/conversations/composer.tsx";
import { Button } from "../ui/button.tsx";
import { Menu, Option } from "../ui/menu.tsx";
import { Chip } from "./chip.tsx";

/** Those that a run here can read. An administrator's list holds others' private ones too. */
export function useSkills(isTeam: boolean) {
  const me = useMe().name;
  const {
    data = [],
    hasNextPage,
    isFetching,
    isError,
    fetchNextPage,
  } = useList(
    "GET /skills",
    { limit: 200 },
    {
      rows: (page) => page.skills,
      next: (page, pages) => page.more && { offset: pages.length * 200 },
      changedBy: ["skill"],
    },
  );
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  return data
    .filter(({ visibility, owner }) => visibility === "workspace" || (owner === me && !isTeam))
    .sort((a, b) => a.name.localeCompare(b.name));
}

interface SkillControlProps {
  skills: ReturnType<typeof useSkills>;
  typed: Typed;
  /** What a message must hold to be answered. */
  summons: string | undefined;
}

/** Picking a skill only writes its name. It runs when the message is sent. */
export function SkillControl({ skills, typed: { text, rewrite }, summons }: SkillControlProps) {
  const navigate = useNavigate();
  const start = COMMAND_START.exec(text)?.[0] ?? "";
  const rest = text.slice(start.length);
  const [armed] = skills
    .filter(({ name }) => start && rest.toLowerCase().startsWith(name.toLowerCase()))
    .filter(({ name }) => /^($|[\s.,:;!?])/.test(rest.slice(name.length)))
    .sort((a, b) => b.name.length - a.name.length);

  if (armed) {
    const disarm = () => rewrite(start.slice(0, -1) + rest.slice(armed.name.length).trimStart());
    return (
      <Chip icon={Zap} name={armed.name} onRemove={disarm}>
        {summons && !text.toLowerCase().includes(summons) && `needs ${summons}`}
      </Chip>
    );
  }
  const arm = (name: string) =>
    rewrite(`${summons && !text.toLowerCase().includes(summons) ? `${summons} ` : ""}/${name} ${text}`);
  return (
    <Menu trigger={<Button look="quiet" icon={Zap} label="Use a skill" />}>
      {skills.map(({ id, name, description }) => (
        <Option key={id} icon={Zap} label={name} detail={description} onAction={() => arm(name)} />
      ))}
      <Option icon={Settings2} label="Manage skills" onAction={() => navigate({ to: "/skills" })} />
    </Menu>
  );
}
