import { useState } from "react";
import { write } from "../api/operations.ts";
import { useRooms } from "../bus/rooms/rooms.tsx";
import type { Review } from "../feature.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select, TextArea } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Notice } from "../ui/notice.tsx";
import { Loaded } from "../ui/states.tsx";
import { type FeatureRequest, useRepository, useRequest } from "./request.tsx";
import { Screenshots } from "./screenshots.tsx";

export default function IdeaReview({ review }: { review: Review }) {
  return (
    <Loaded query={useRequest(review.subject)}>
      {(idea) => (
        <>
          {idea.description && <Markdown>{idea.description}</Markdown>}
          <Screenshots paths={idea.screenshots} />
          <IdeaChoices idea={idea} review={review} />
        </>
      )}
    </Loaded>
  );
}

export function IdeaChoices({ idea, review }: { idea: FeatureRequest; review: Review }) {
  const decline = ({ text }: Values) =>
    write("POST /reviews/:id", { id: review.id, version: idea.version, decision: "decline", note: text("note") });
  return (
    <div className="flex flex-wrap gap-2">
      <Dialog title="Approve this idea" trigger={<Button look="primary">Approve</Button>}>
        {(close) => <Approval idea={idea} close={close} />}
      </Dialog>
      <Dialog title="Decline this idea" trigger={<Button>Decline</Button>}>
        {(close) => (
          <Form submit="Decline" onCancel={close} action={(values) => decline(values).then(close)}>
            <TextArea label="Your note" name="note" hint={`${idea.owner} gets it.`} maxLength={4000} autoFocus />
          </Form>
        )}
      </Dialog>
    </div>
  );
}

/** No member can have this name. */
const GITHUB = "(github)";

function Approval({ idea, close }: { idea: FeatureRequest; close(): void }) {
  // The dialog covers the text, so an edit from now on has not been seen.
  const [{ id, version }] = useState(idea);
  const [chosen, choose] = useState<string>();
  const github = useRepository().data?.github;
  const rooms = useRooms().data?.rooms ?? [];
  const members = [...new Set(rooms.flatMap((room) => room.members))].sort();
  const builder = chosen ?? (github ? GITHUB : members[0]);
  if (builder === undefined) return <Notice>Join a room, or connect GitHub under Settings.</Notice>;

  const approve = ({ text }: Values) =>
    write("POST /feature-requests/:id/approve", {
      ...{ id, version },
      ...(builder !== GITHUB && { assignee: builder, room: text("room") }),
    }).then(close);
  return (
    <Form submit="Approve" onCancel={close} action={approve}>
      <Select
        label="Who builds it"
        hint={
          builder === GITHUB
            ? `Opens an issue labelled ${github?.label}. Its pull request comes back to you.`
            : "They get a task. Its result comes back to you."
        }
        options={[...(github ? [[GITHUB, `GitHub: ${github.repository}`] as const] : []), ...members]}
        value={builder}
        onChange={({ target }) => choose(target.value)}
      />
      {builder !== GITHUB && (
        <Select
          label="Room"
          name="room"
          options={rooms.filter((room) => room.members.includes(builder)).map(({ name }) => name)}
        />
      )}
    </Form>
  );
}
