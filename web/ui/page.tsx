import { ChevronLeft } from "lucide-react";
import { createContext, type PropsWithChildren, type ReactNode, use, useEffect, useId } from "react";
import { ButtonLink } from "./button.tsx";

/** Goes before the page's name in the tab's title. */
export const TitlePrefix = createContext("");

interface HeaderProps {
  title: string;
  /** The list that this page is one of. */
  parent?: { label: string; to: string };
  actions?: ReactNode;
}

export function PageHeader({ title, parent, actions }: HeaderProps) {
  const prefix = use(TitlePrefix);
  useEffect(() => {
    document.title = `${prefix}${title} · agent-bus`;
  }, [prefix, title]);
  return (
    <header className="flex h-14 shrink-0 items-center gap-2 border-b px-4 md:px-6">
      {parent && (
        <span className="-ml-2 flex">
          <ButtonLink look="quiet" to={parent.to} icon={ChevronLeft} label={`Back to ${parent.label}`} />
        </span>
      )}
      <h1 className="min-w-0 flex-1 truncate text-[15px] font-semibold tracking-tight">{title}</h1>
      {actions}
    </header>
  );
}

export const Page = ({ children, ...header }: PropsWithChildren<HeaderProps>) => (
  <>
    <PageHeader {...header} />
    <Scroller label={header.title} className="flex-1 overflow-y-auto">
      <div className="mx-auto max-w-5xl space-y-8 p-4 pb-10 md:p-6 md:pb-12">{children}</div>
    </Scroller>
  </>
);

/** What scrolls must take the focus, or a keyboard could not scroll it. */
export const Scroller = ({ label, className, children }: PropsWithChildren<{ label: string; className: string }>) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  <section aria-label={label} tabIndex={0} className={`relative -outline-offset-2 ${className}`}>
    {children}
  </section>
);

type SectionProps = PropsWithChildren<{ title: string; aside?: ReactNode }>;

export function Section({ title, aside, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0">
      <div className="mb-2 flex min-h-8 items-center justify-between gap-3">
        <h2 id={id} className="text-[13px] font-semibold">
          {title}
        </h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** One topic of a settings page: what it is on the left, its controls on the right. */
export function Panel({ title, about, children }: PropsWithChildren<{ title: string; about: ReactNode }>) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="grid gap-x-10 gap-y-3 lg:grid-cols-[15rem_1fr]">
      <div>
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        <p className="mt-1 text-[13px] text-muted">{about}</p>
      </div>
      <div className="card min-w-0 space-y-4 self-start p-4 md:p-5">{children}</div>
    </section>
  );
}
