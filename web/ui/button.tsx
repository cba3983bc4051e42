import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent, PropsWithChildren, ReactNode } from "react";
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from "react-aria-components";
import { toastError } from "./toast.tsx";

const LOOKS = {
  primary: "bg-action text-white shadow-card hover:brightness-110",
  plain: "border border-edge bg-raised text-ink shadow-card hover:bg-wash",
  quiet: "text-muted hover:bg-wash hover:text-ink",
  danger: "border border-bad/40 text-bad hover:bg-bad/10",
};

export type Look = keyof typeof LOOKS;

const classesOf = (look: Look, hasText: boolean) =>
  `inline-flex min-h-9 max-w-full shrink-0 items-center justify-center gap-1.5 rounded-lg text-[13px] font-medium transition-colors disabled:opacity-50 md:min-h-8 ${hasText ? "px-3" : "w-9 md:w-8"} ${LOOKS[look]}`;

interface ButtonProps extends Omit<AriaButtonProps, "children" | "className"> {
  look?: Look;
  icon?: LucideIcon;
  /** Names a button that shows only its icon, or whose text does not say enough. */
  label?: string;
  /** Work that takes a moment. The button waits for it, and shows its failure. */
  action?(): Promise<unknown>;
  children?: ReactNode;
}

export function Button({ look = "plain", icon, label, action, isPending, children, ...props }: ButtonProps) {
  const work = useMutation({ mutationFn: action, onError: toastError });
  const isBusy = isPending || work.isPending;
  const Icon = isBusy && icon ? LoaderCircle : icon;
  // The second half of a double click would land on whatever has moved up into this place.
  const act = ({ detail }: MouseEvent<unknown>) => detail < 2 && !isBusy && work.mutate();
  return (
    <AriaButton
      {...props}
      aria-label={label}
      // Not React Aria's isPending, whose announcement points at this button even after a dialog has taken it away.
      aria-disabled={isBusy || undefined}
      onPress={isBusy ? undefined : props.onPress}
      onClick={action && act}
      className={`${classesOf(look, children !== undefined)} aria-disabled:cursor-progress aria-disabled:opacity-75`}
    >
      {Icon && <Icon className={isBusy ? "motion-safe:animate-spin" : ""} />}
      {children}
    </AriaButton>
  );
}

type ButtonLinkProps = PropsWithChildren<{ to: string; look?: Look; icon?: LucideIcon; label?: string }>;

export const ButtonLink = ({ to, look = "plain", icon: Icon, label, children }: ButtonLinkProps) => (
  <Link to={to} activeOptions={{ exact: true }} aria-label={label} className={classesOf(look, children !== undefined)}>
    {Icon && <Icon />}
    {children}
  </Link>
);

type ButtonAnchorProps = ComponentProps<"a"> & { look?: Look; icon: LucideIcon };

/** To what is no page of the app, such as a download. */
export const ButtonAnchor = ({ look = "plain", icon: Icon, children, ...props }: ButtonAnchorProps) => (
  <a {...props} className={classesOf(look, true)}>
    <Icon />
    {children}
  </a>
);
