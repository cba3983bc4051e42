import { Link } from "@tanstack/react-router";
import { CircleAlert, Footprints, RotateCw, ThumbsDown, ThumbsUp } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { all } from "../features.ts";
import { pathOf } from "../items/kind.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import type { ChatMessage } from "./chat.ts";

/** The link that stands for a saved block says nothing that its card does not. */
export const withoutCardLinks = ({ text, attachments }: ChatMessage) =>
  text
    .split("\n")
    .filter((line) => {
      const linked = /^\[(?:\\.|[^\\\]])*\]\(\S+\/chat\/artifacts\/(\w+)\)$/.exec(line)?.[1];
      return !attachments.some(({ id }) => id === linked);
    })
    .join("\n");

function Card({ id, kind: name, title }: ChatMessage["attachments"][number]) {
  const kind = all("kinds").find((each) => each.name === name);
  if (!kind) return null;
  return (
    <Link to={pathOf(kind, id)} className="card flex max-w-full items-center gap-2 px-3 py-2 text-[13px] hover:bg-wash">
      <kind.icon className="text-muted" />
      <span className="truncate font-medium">{title}</span>
      <span className="shrink-0 text-muted">{kind.noun}</span>
    </Link>
  );
}

const THUMBS = [
  { value: "up", icon: ThumbsUp, label: "Good answer" },
  { value: "down", icon: ThumbsDown, label: "Bad answer" },
] as const;

function Thumbs({ message }: { message: ChatMessage }) {
  const { message_id } = message;
  const stored = message.rating ?? "none";
  // Older pages of a chat are not read again, so they would not show it.
  const [given, setGiven] = useState<{ was: string; rating: string }>();
  const current = given?.was === stored ? given.rating : stored;
  async function rate(rating: "up" | "down" | "none") {
    await write("PUT /messages/:message_id/rating", { message_id, rating });
    setGiven({ was: stored, rating });
  }
  return THUMBS.map(({ value, icon, label }) => (
    <Button
      key={value}
      look="quiet"
      icon={icon}
      label={label}
      aria-pressed={current === value}
      action={() => rate(current === value ? "none" : value)}
    />
  ));
}

interface ExtrasProps {
  message: ChatMessage;
  mayRate: boolean;
  /** Asks once more what this failed to answer. */
  tryAgain?: (() => Promise<unknown>) | undefined;
}

/** Under a message: its files or what it made, and for an answer its thumbs and its run. */
export function Extras({ message, mayRate, tryAgain }: ExtrasProps) {
  const { attachments, error, external_ref: run } = message;
  return (
    <>
      {attachments.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {attachments.map((attachment) => (
            <Card key={attachment.id} {...attachment} />
          ))}
        </div>
      )}
      {run && (
        <div className="-mt-1 -ml-2 flex items-center [&_[aria-pressed=true]]:bg-wash [&_[aria-pressed=true]]:text-link [&_svg]:size-3.5">
          {error ? (
            <span className="mr-1 ml-2 flex">
              <Badge tone="bad" icon={CircleAlert}>
                No answer
              </Badge>
            </span>
          ) : (
            mayRate && <Thumbs message={message} />
          )}
          {tryAgain && (
            <Button look="quiet" icon={RotateCw} action={tryAgain}>
              Try again
            </Button>
          )}
          <ButtonLink look="quiet" to={`/runs/${run}`} icon={Footprints} label="See its steps" />
        </div>
      )}
    </>
  );
}
