import type { Migration } from "./migration.ts";

export const correspondence: Migration = ({ sortedText }) => [
  // The sender's side of `messages_by_shelf`. It takes the place of a narrower index, so a request costs no more.
  "drop index messages_asked",
  `create index messages_sent_by_shelf on messages (sender, (case
    when is_new = 1 and deadline_at is not null then 0
    when is_new = 1 then 1
    when deadline_at is not null and kind = 'request' then 2
    when deadline_at is not null then 3
    else 4 end), seq) where recipient is not null`,

  `create table closed_mail (
    sender ${sortedText} not null references members,
    recipient ${sortedText} not null references members,
    delivery text not null,
    total integer not null,
    primary key (sender, recipient, delivery)
  )`,
  `insert into closed_mail
    select sender, recipient, delivery, count(*) from messages
    where delivery in ('replied', 'acked', 'expired')
    group by sender, recipient, delivery`,
];
