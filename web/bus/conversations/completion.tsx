import { Zap } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { mentionsInText } from "#markdown";
import { Avatar } from "../../ui/avatar.tsx";

const MAX_OFFERED = 6;

/** The start of a name that is being typed at the end of `text`, if what is typed there would be a mention. */
function nameBegun(text: string): string | undefined {
  const mention = mentionsInText(`${text}x`).at(-1);
  return mention?.end === text.length + 1 ? mention.name.slice(0, -1) : undefined;
}

/** A command starts a message, though mentions may come first. */
export const COMMAND_START = /^\s*(?:@[\w-]+[\s,:]+)*\//;

function offerFor(text: string, names: readonly string[], commands: readonly string[]) {
  const name = nameBegun(text);
  if (name !== undefined) return { isCommand: false, begun: name, all: names };
  return { isCommand: true, begun: text.replace(COMMAND_START, ""), all: COMMAND_START.test(text) ? commands : [] };
}

/** Offers names after an @, and commands after a /. `onPick` gets how many letters are typed, and the whole name. */
export function useCompletion(
  beforeCaret: string,
  names: readonly string[],
  commands: readonly string[],
  onPick: (typed: number, name: string) => void,
) {
  const id = useId();
  const [choice, setChoice] = useState({ at: "", index: 0, isDismissed: false });
  const { index, isDismissed } = choice.at === beforeCaret ? choice : { index: 0, isDismissed: false };
  const { isCommand, begun, all } = offerFor(beforeCaret, names, commands);
  const fitting = all.filter((name) => name.toLowerCase().startsWith(begun.toLowerCase()));
  const offered = isDismissed ? [] : fitting.slice(0, MAX_OFFERED);
  const active = offered[index];
  const pick = (name: string) => onPick(begun.length, name);

  /** Whether the key was for the list. */
  function takes({ key, shiftKey }: KeyboardEvent): boolean {
    if (active === undefined || shiftKey) return false;
    const move = (by: number) =>
      setChoice({ at: beforeCaret, index: (index + by + offered.length) % offered.length, isDismissed: false });
    if (key === "ArrowDown" || key === "ArrowUp") move(key === "ArrowDown" ? 1 : -1);
    else if (key === "Enter" || key === "Tab") pick(active);
    else if (key === "Escape") setChoice({ at: beforeCaret, index, isDismissed: true });
    else return false;
    return true;
  }

  const list = active !== undefined && (
    <div
      id={id}
      role="listbox"
      aria-label={isCommand ? "Skills" : "Members"}
      className="card absolute bottom-full left-0 z-10 mb-2 w-64 p-1 shadow-float"
    >
      {offered.map((name, at) => (
        <div
          key={name}
          id={`${id}-${at}`}
          role="option"
          tabIndex={-1}
          aria-selected={name === active}
          // Not a click: by then the field would have lost the focus, and a phone its keyboard.
          onMouseDown={(event) => {
            event.preventDefault();
            pick(name);
          }}
          className="flex cursor-pointer items-center gap-2.5 rounded-lg p-2 hover:bg-wash aria-selected:bg-wash"
        >
          {isCommand ? <Zap className="text-muted" /> : <Avatar name={name} size="small" />}
          <span className="truncate">{name}</span>
        </div>
      ))}
    </div>
  );
  const fieldProps = active === undefined ? {} : { "aria-controls": id, "aria-activedescendant": `${id}-${index}` };
  return { list, takes, fieldProps };
}
