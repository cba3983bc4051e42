import { LogOut, Search, SunMoon, X } from "lucide-react";
import { useState } from "react";
import { Autocomplete, Dialog, Input, Menu, TextField } from "react-aria-components";
import { useMe } from "../api/session.ts";
import { signOut } from "../bus/sign-in/sign-out.ts";
import { all } from "../features.ts";
import { destinationsFor } from "../preferences/flags.ts";
import { Button } from "../ui/button.tsx";
import { Commands } from "../ui/commands.tsx";
import { Overlay } from "../ui/dialog.tsx";
import { Keys } from "../ui/navigation.tsx";
import { Scroller } from "../ui/page.tsx";
import { Each } from "../ui/part.tsx";
import { useTheme } from "../ui/theme.ts";

export default function Palette({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  const query = text.trim();
  const { toggle } = useTheme();
  const destinations = destinationsFor(useMe().is_admin).map(({ key, Count, ...destination }) => ({
    ...destination,
    aside: (
      <>
        {Count && <Count />}
        {key && <Keys>G {key.toUpperCase()}</Keys>}
      </>
    ),
  }));
  const actions = [
    { label: "Switch theme", icon: SunMoon, run: toggle },
    { label: "Sign out", icon: LogOut, run: signOut },
  ];

  return (
    <Overlay isOpen onOpenChange={onClose}>
      <Dialog aria-label="Command palette" className="flex h-[75dvh] flex-col outline-none md:h-auto md:max-h-[60dvh]">
        <Autocomplete inputValue={text} onInputChange={setText}>
          <div className="flex items-center gap-3 border-b pr-2 pl-4 text-muted">
            <Search />
            {/* On a phone this is also the More menu, which the keyboard would cover. */}
            <TextField aria-label="Search or jump to" autoFocus={matchMedia("(hover)").matches} className="flex-1">
              <Input placeholder="Search or jump to…" className="h-12 w-full text-base text-ink outline-none" />
            </TextField>
            <Button look="quiet" icon={X} label="Close" onPress={onClose} />
          </div>
          <Scroller label="Results" className="flex-1 overflow-y-auto">
            <Menu
              aria-label="Results"
              onAction={onClose}
              className="p-2 outline-none"
              renderEmptyState={() => <p className="p-8 text-center text-muted">Nothing matches.</p>}
            >
              <Commands title="Go to" matching={query} commands={destinations.filter((each) => !each.inWorkspace)} />
              <Commands title="Workspace" matching={query} commands={destinations.filter((each) => each.inWorkspace)} />
              <Each of={all("commands")} props={{ query }} />
              <Commands title="Actions" matching={query} commands={actions} />
            </Menu>
          </Scroller>
        </Autocomplete>
      </Dialog>
    </Overlay>
  );
}
