import { Paperclip } from "lucide-react";
import type { DragEvent } from "react";
import { FileTrigger } from "react-aria-components";
import { Composer, ComposerArea, type Outgoing } from "../bus/conversations/composer.tsx";
import { NoModel } from "../runs/no-model.tsx";
import { Button } from "../ui/button.tsx";
import { Attached, useAttachments } from "./attachments.tsx";
import { Material } from "./material.tsx";
import { SkillControl, useSkills } from "./skills.tsx";

export type Saying = Outgoing & { attachments?: string[] };

interface ChatComposerProps {
  /** Names the unsent text. */
  draft: string;
  agent: string;
  /** The other people in a team thread. */
  others?: string[];
  collections: string[];
  onPick(ids: string[]): unknown;
  send(saying: Saying): Promise<{ message_id?: string }>;
}

export function ChatComposer({ draft, agent, others = [], collections, onPick, send }: ChatComposerProps) {
  const isTeam = others.length > 0;
  const attachments = useAttachments(draft, isTeam);
  const skills = useSkills(isTeam);

  async function sendWithFiles(outgoing: Outgoing) {
    const { ids, forget } = attachments;
    return send({ ...outgoing, attachments: ids }).then((sent) => {
      forget(ids);
      return sent;
    });
  }
  function takeFiles(event: { preventDefault(): void }, { files }: DataTransfer) {
    if (files.length === 0) return;
    event.preventDefault();
    attachments.add(files);
  }
  const allowDrop = (event: DragEvent) => event.dataTransfer.types.includes("Files") && event.preventDefault();

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a short cut to the Attach button
    <div
      onDragOver={allowDrop}
      onDrop={(event) => takeFiles(event, event.dataTransfer)}
      // A spreadsheet puts a picture of its cells beside their text.
      onPaste={(event) => event.clipboardData.types.includes("text/plain") || takeFiles(event, event.clipboardData)}
    >
      <ComposerArea>
        <NoModel />
        <Attached attachments={attachments} />
        <Composer
          conversation={draft}
          label={isTeam ? `Message the thread, or ask @${agent}` : `Message ${agent}`}
          names={isTeam ? [agent, ...others] : []}
          commands={[...new Set(skills.map(({ name }) => name))]}
          send={sendWithFiles}
          isHeld={!attachments.areReady}
          autoFocus={matchMedia("(pointer: fine)").matches}
          tools={(typed) => (
            <>
              <FileTrigger allowsMultiple onSelect={(files) => attachments.add(files ?? [])}>
                <Button look="quiet" icon={Paperclip} label="Attach files" />
              </FileTrigger>
              <SkillControl skills={skills} typed={typed} summons={isTeam ? `@${agent}` : undefined} />
              <Material picked={collections} onPick={onPick} isTeam={isTeam} />
            </>
          )}
        />
        {isTeam && (
          <p className="px-1 text-xs text-muted">
            Files attached and artifacts made here are shared with the whole workspace.
          </p>
        )}
      </ComposerArea>
    </div>
  );
}
