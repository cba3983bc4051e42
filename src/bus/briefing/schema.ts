import { z } from "zod";
import { Member } from "#bus/members";
import { Reservation } from "#bus/reservations";
import { SentBack } from "#bus/results";
import { Task } from "#bus/tasks";

const Request = z.object({
  message_id: z.string(),
  from: z.string(),
  to: z.string().nullable(),
  preview: z.string(),
  seen: z.boolean(),
  created_at: z.string(),
  untrusted: z.boolean(),
});

const PlanState = z.object({
  id: z.string(),
  room: z.string(),
  title: z.string(),
  status: z.string(),
  steps: z.int(),
  steps_done: z.int(),
  untrusted: z.literal(true),
});

export const Sections = z.object({
  requests_to_you: z.array(Request).describe("Open requests that wait for your reply, oldest first"),
  tasks: z.array(Task).describe("Your unfinished tasks, those that you started first"),
  changes_requested: z.array(SentBack).describe("Your results that were sent back, until you post a new card"),
  requests_from_you: z.array(Request).describe("Your requests that are still unanswered, oldest first"),
  reservations: z.array(Reservation),
  plans: z.array(PlanState).describe("The pending, executing and paused plans of your rooms"),
  rooms: z
    .array(z.object({ name: z.string(), unread: z.int(), claimable: z.int(), paused: z.boolean() }))
    .describe("Your rooms that have unread posts or tasks to claim, or are paused"),
  agents: z
    .array(Member.pick({ name: true, status: true, status_text: true, online: true, paused: true, untrusted: true }))
    .describe("The other members, last seen first"),
});
export type Sections = z.input<typeof Sections>;

export const Briefing = z.object({
  agent: z.string(),
  description: z.string(),
  status: Member.shape.status,
  paused: z.boolean(),
  unseen_mail: z.int().describe("Direct messages that no read has returned, counted up to 100"),
  ...Sections.shape,
  next: z.string().describe("What to do first"),
  cursor: z.int(),
  more: z.boolean(),
  left_out: z.array(Sections.keyof()).optional().describe("The lists that did not fit whole"),
});
