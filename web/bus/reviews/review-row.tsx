import { Link } from "@tanstack/react-router";
import { Bell } from "lucide-react";
import type { Review } from "../../feature.ts";
import { registered } from "../../features.ts";
import { MemberName } from "../../ui/avatar.tsx";
import { Part } from "../../ui/part.tsx";
import { Skeleton } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { inWords } from "../../ui/words.ts";
import { splitAnswers } from "../conversations/answers.ts";
import { RoomLink } from "../rooms/room-link.tsx";
import { detailOf, PlainReview } from "./plain-review.tsx";
import { SubjectCard } from "./subject-card.tsx";

/** A long question's title is only its first words, which would then stand twice. */
const isExcerpt = (review: Review) =>
  detailOf(review)?.replace(/\s+/g, " ").trim().startsWith(review.title.replace(/…$/, ""));

export function ReviewRow({ review }: { review: Review }) {
  const { kind, title, requested_by, room, created_at } = review;
  const { label = inWords(kind), icon = Bell, to, Body = PlainReview } = registered("reviews", kind) ?? {};
  const heading =
    Body === PlainReview && isExcerpt(review) ? `${requested_by} asks` : splitAnswers(title).text || title;
  return (
    <SubjectCard
      icon={icon}
      name={title}
      title={
        to ? (
          <Link to={to(review)} className="hover:underline">
            {heading}
          </Link>
        ) : (
          heading
        )
      }
      facts={
        <>
          <span>
            {label}
            {/* The server is no member, and its name is in brackets. */}
            {!requested_by.startsWith("(") && (
              <>
                {" "}
                from <MemberName name={requested_by} />
              </>
            )}
          </span>
          {room && <RoomLink room={room} />}
          <Time at={created_at} />
        </>
      }
    >
      <Part meanwhile={<Skeleton />}>
        <Body review={review} />
      </Part>
    </SubjectCard>
  );
}
