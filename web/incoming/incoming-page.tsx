import { CheckCheck, Mail, MailOpen } from "lucide-react";
import { useRead, write } from "../api/operations.ts";
import { inBatches } from "../items/batches.ts";
import { ItemsPage, useItems } from "../items/parts.ts";
import { useAddress } from "../ui/address.ts";
import { Button } from "../ui/button.tsx";
import { Checkbox, Select } from "../ui/fields.tsx";
import { List } from "../ui/list.tsx";
import { inboundMessage } from "./index.ts";
import { MessageRow } from "./message-row.tsx";
import { NewMessage } from "./new-message.tsx";
import { SOURCE_NAMES, SOURCES, type Source, sourceNamed } from "./sources.ts";

const mark = (rows: { id: string }[], read: boolean) =>
  inBatches(
    rows.map(({ id }) => id),
    (ids) => write("POST /inbound-messages/mark", { ids, read }),
  );

function useUnread() {
  const { data } = useRead("GET /inbound-unread", {}, { changedBy: [inboundMessage.name, "inbound_marks"] });
  return (source?: Source) =>
    (data?.sources ?? []).reduce((sum, each) => sum + (!source || each.source === source ? each.unread : 0), 0);
}

export default function IncomingPage() {
  const [search, choose] = useAddress<"source" | "unread">();
  const [source, unread_only] = [sourceNamed(search.source), search.unread === true];
  const items = useItems(
    inboundMessage,
    "GET /inbound-messages",
    { source, unread_only },
    { rows: (page) => page.messages, changedBy: ["inbound_marks"] },
  );
  const unreadIn = useUnread();
  const counted = (label: string, of?: Source) => (unreadIn(of) > 0 ? `${label} (${unreadIn(of)} unread)` : label);
  // It marks a whole source, and would go past what any other filter shows.
  const canMarkAll = unreadIn(source) > 0 && items.filter.text === "" && items.filter.collections.length === 0;

  const filters = (
    <>
      <Select
        label="Source"
        hideLabel
        value={source ?? ""}
        onChange={({ target }) => choose({ source: sourceNamed(target.value) })}
        options={[
          ["", counted("All sources")],
          ...SOURCE_NAMES.map((name) => [name, counted(SOURCES[name].label, name)] as const),
        ]}
      />
      <span className="px-1 text-[13px]">
        <Checkbox checked={unread_only} onChange={({ target }) => choose({ unread: target.checked || undefined })}>
          Unread only
        </Checkbox>
      </span>
      {canMarkAll && (
        <Button
          look="quiet"
          icon={CheckCheck}
          action={() => write("POST /inbound-messages/mark", { all: true, source })}
        >
          Mark all read
        </Button>
      )}
    </>
  );
  return (
    <ItemsPage
      items={items}
      about="Email, Slack and whatever your scripts push to /api/inbound-messages arrives here. Mail from people and agents on the bus is under Direct."
      actions={<NewMessage collections={items.filter.collections} />}
      filters={filters}
      isFiltered={source !== undefined || unread_only}
      bulk={(selected) => {
        const isAllRead = selected.every(({ read }) => read);
        return (
          <Button icon={isAllRead ? Mail : MailOpen} action={() => mark(selected, !isAllRead)}>
            Mark {isAllRead ? "unread" : "read"}
          </Button>
        );
      }}
    >
      {(rows) => (
        <List>
          {rows.map((row) => (
            <MessageRow key={row.id} message={row} />
          ))}
        </List>
      )}
    </ItemsPage>
  );
}
