import { useNavigate } from "@tanstack/react-router";
import { Mail, Paperclip } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { sizeInWords } from "../files/facts.tsx";
import { ItemActions } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { ExternalLink } from "../ui/external-link.tsx";
import { List, Row } from "../ui/list.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { dateAndTime } from "../ui/time.tsx";
import { toastError } from "../ui/toast.tsx";
import { inboundMessage } from "./index.ts";
import { SOURCES } from "./sources.ts";

type Message = Output<"GET /inbound-messages/:id">;

const mark = (id: string, read: boolean) => write("POST /inbound-messages/mark", { ids: [id], read });

export default function MessagePage({ id }: { id: string }) {
  const read = useRead("GET /inbound-messages/:id", { id }, { changedBy: [inboundMessage.name, "collection"] });
  const navigate = useNavigate();
  const putBack = () => mark(id, false).then(() => navigate({ to: inboundMessage.to }));
  const actions = read.data && (
    <>
      <Button icon={Mail} label="Mark unread" action={putBack} />
      <ItemActions kind={inboundMessage} item={read.data} />
    </>
  );
  return (
    <Page title={read.data?.title ?? "Incoming message"} parent={inboundMessage} actions={actions}>
      <Loaded query={read}>{(message) => <Reading message={message} />}</Loaded>
    </Page>
  );
}

const Fact = ({ name, children }: { name: string; children: ReactNode }) =>
  children && (
    <>
      <dt className="text-muted">{name}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </>
  );

function Reading({ message }: { message: Message }) {
  const { source, received_at, url, attachments } = message;
  // Once, or marking it unread here would be undone at once.
  const markOpened = useEffectEvent(() => message.read || mark(message.id, true).catch(toastError));
  useEffect(() => void markOpened(), []);
  return (
    <div className="space-y-6">
      <article className="card divide-y">
        <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 p-4 text-[13px] md:px-5">
          <Fact name="Subject">{message.subject}</Fact>
          <Fact name="From">{message.from}</Fact>
          <Fact name="To">{message.to}</Fact>
          <Fact name="Received">{`${dateAndTime(received_at)} · ${SOURCES[source].label}`}</Fact>
          <Fact name="Original">{url && <ExternalLink href={url} />}</Fact>
          <Fact name="Filed in">{message.collections.join(", ")}</Fact>
        </dl>
        {/* A stranger's text: nothing in it becomes a link or loads a picture. */}
        <p dir="auto" className="p-4 leading-relaxed whitespace-pre-wrap wrap-anywhere md:p-5">
          {message.text || <span className="text-muted">It has no text.</span>}
        </p>
      </article>
      {attachments.length > 0 && (
        <Section title="Attachments">
          <List>
            {attachments.map(({ name, size, file_id, left_out }, at) => (
              <Row
                key={file_id ?? at}
                lead={<Paperclip className="text-muted" />}
                title={name}
                to={file_id && `/files/${file_id}`}
                detail={left_out ? `Not kept. ${left_out}` : sizeInWords(size)}
              />
            ))}
          </List>
        </Section>
      )}
    </div>
  );
}
