import type { Migration } from "./migration.ts";

export const bus: Migration = ({ seqKey, sortedText }) => [
  `create table members (
    name ${sortedText} primary key,
    id text not null unique,
    type text not null,
    description text not null,
    toolsets text not null,
    is_admin integer not null,
    status text not null,
    status_text text,
    waker text,
    last_seen_at bigint,
    paused_at bigint,
    revoked_at bigint,
    created_at bigint not null
  )`,

  `create table api_keys (
    hash text primary key,
    name ${sortedText} not null,
    member ${sortedText} not null references members,
    delegates text not null,
    last_used_at bigint,
    revoked_at bigint,
    created_at bigint not null
  )`,
  "create unique index api_keys_by_name on api_keys (name) where revoked_at is null",

  `create table conversations (
    id text primary key,
    room ${sortedText},
    subject text,
    created_by ${sortedText} not null references members,
    peer ${sortedText} references members,
    agent_turns integer not null,
    last_seq bigint not null,
    created_at bigint not null,
    updated_at bigint not null
  )`,
  "create unique index conversations_by_room on conversations (room) where room is not null",
  "create index conversations_by_activity on conversations (last_seq) where room is null",

  `create table room_members (
    room ${sortedText} not null,
    member ${sortedText} not null references members,
    seen_ranges text not null,
    primary key (member, room)
  )`,
  "create index room_members_by_room on room_members (room)",

  `create table messages (
    seq ${seqKey},
    id text not null unique,
    thread_id text not null references conversations,
    room ${sortedText},
    sender ${sortedText} not null references members,
    recipient ${sortedText} references members,
    kind text not null,
    text text not null,
    metadata text,
    about text,
    in_reply_to text,
    hop integer not null,
    via text not null,
    delivery text,
    external_ref text,
    error text,
    is_new integer not null,
    seen_at bigint,
    deadline_at bigint,
    created_at bigint not null
  )`,
  "create index messages_by_thread on messages (thread_id, seq)",
  // A message has a deadline exactly while it is an open request, or other mail that is seen and still open.
  `create index messages_by_shelf on messages (recipient, (case
    when is_new = 1 and deadline_at is not null then 0
    when is_new = 1 then 1
    when deadline_at is not null and kind = 'request' then 2
    when deadline_at is not null then 3
    else 4 end), seq) where recipient is not null`,
  "create index messages_by_deadline on messages (deadline_at) where deadline_at is not null",

  `create table mailboxes (member ${sortedText} primary key references members, unanswered integer not null)`,

  `create table message_progress (
    seq ${seqKey},
    message_id text not null references messages (id),
    text text not null
  )`,
  "create index message_progress_by_message on message_progress (message_id, seq)",

  `create table board_entries (
    key ${sortedText} primary key,
    value text not null,
    version integer not null,
    updated_by ${sortedText} not null references members,
    updated_at bigint not null
  )`,

  `create table tasks (
    id text primary key,
    number integer not null unique,
    title text not null,
    text text,
    status text not null,
    assignee ${sortedText} references members,
    creator ${sortedText} not null references members,
    room ${sortedText},
    thread_id text references conversations,
    message_id text,
    plan_id text,
    result text,
    result_by ${sortedText},
    link text,
    created_at bigint not null,
    updated_at bigint not null
  )`,
  "create index tasks_by_assignee on tasks (assignee, status, number)",
  "create index tasks_by_room on tasks (room, status, number) where room is not null",
  "create index tasks_by_message on tasks (message_id) where message_id is not null",
  "create index tasks_by_plan on tasks (plan_id) where plan_id is not null",

  `create table task_dependencies (
    task_id text not null references tasks,
    blocker_id text not null references tasks,
    primary key (task_id, blocker_id)
  )`,
  "create index task_dependencies_by_blocker on task_dependencies (blocker_id)",

  `create table task_history (
    seq ${seqKey},
    task_id text not null references tasks,
    actor text not null,
    status text not null,
    assignee text,
    created_at bigint not null
  )`,
  "create index task_history_by_task on task_history (task_id, seq)",

  `create table task_alerts (
    member ${sortedText} not null references members,
    task_id text not null references tasks,
    seq bigint not null,
    wake_seq bigint,
    wake_reason text,
    primary key (member, task_id)
  )`,
  "create index task_alerts_by_seq on task_alerts (member, seq)",
];
