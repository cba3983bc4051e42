import { SearchX } from "lucide-react";
import { useState } from "react";
import type { Destination } from "../feature.ts";
import { useFlags } from "../preferences/flags.ts";
import { TextField } from "../ui/fields.tsx";
import { CoverLink } from "../ui/list.tsx";
import { Keys } from "../ui/navigation.tsx";
import { Section } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { PURPOSES } from "./purposes.ts";

const Card = ({ destination: { label, to, icon: Icon, key, Count } }: { destination: Destination }) => (
  <li className="card relative flex items-start gap-3 p-4 hover:border-edge">
    <span className="rounded-lg bg-wash p-2 text-muted">
      <Icon />
    </span>
    <div className="min-w-0 flex-1">
      <div className="flex items-center gap-2 font-medium">
        <CoverLink to={to}>{label}</CoverLink>
        {Count && <Count />}
        <span className="ml-auto">{key && <Keys>G {key.toUpperCase()}</Keys>}</span>
      </div>
      <p className="mt-0.5 text-[13px] text-muted">{PURPOSES[to]}</p>
    </div>
  </li>
);

export function Explore() {
  const [text, setText] = useState("");
  const words = text.toLowerCase().split(/\s+/);
  const found = useFlags().navigation.filter(({ label, to }) => {
    const described = `${label} ${PURPOSES[to] ?? ""}`.toLowerCase();
    return to !== "/home" && words.every((word) => described.includes(word));
  });
  const groups = Object.entries({
    Bus: found.filter(({ inWorkspace }) => !inWorkspace),
    Workspace: found.filter(({ inWorkspace }) => inWorkspace),
  }).filter(([, destinations]) => destinations.length > 0);
  return (
    <>
      <div className="mb-4 flex items-center justify-between gap-4">
        <div className="flex-1 md:max-w-72">
          <TextField
            type="search"
            label="Find a feature"
            hideLabel
            placeholder="Find a feature…"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </div>
        <p className="flex items-center gap-1.5 text-xs text-muted max-md:hidden">
          <Keys>/</Keys> searches everything
        </p>
      </div>
      {groups.map(([title, destinations]) => (
        <Section key={title} title={title}>
          <ul className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
            {destinations.map((destination) => (
              <Card key={destination.to} destination={destination} />
            ))}
          </ul>
        </Section>
      ))}
      {groups.length === 0 && (
        <Empty icon={SearchX} title="No feature matches">
          Try another word.
        </Empty>
      )}
    </>
  );
}
