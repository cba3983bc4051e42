import { X } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { Dialog as AriaDialog, DialogTrigger, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Button } from "./button.tsx";
import { Form } from "./form.tsx";

type OverlayProps = PropsWithChildren<{
  isWide?: boolean;
  isOpen?: boolean;
  onOpenChange?(): void;
  isDismissable?: boolean;
}>;

/** A sheet from the bottom on a phone, and a window elsewhere. */
export const Overlay = ({ isWide, isDismissable = true, children, ...props }: OverlayProps) => (
  <ModalOverlay
    {...props}
    isDismissable={isDismissable}
    className="fixed inset-0 z-40 flex items-end justify-center bg-scrim md:items-start md:p-6 md:pt-[10dvh]"
  >
    <Modal
      className={`card w-full overflow-clip shadow-float motion-safe:animate-appear max-md:rounded-b-none ${isWide ? "md:max-w-3xl" : "md:max-w-xl"}`}
    >
      {children}
    </Modal>
  </ModalOverlay>
);

interface WindowProps {
  /** For one that no trigger opens: it is open for as long as it is drawn. */
  onClose?(): void;
  title: string;
  isWide?: boolean;
  children(close: () => void): ReactNode;
}

/** A click beside it does not close it, which would throw away what was typed, or a key that is shown once. */
export const DialogWindow = ({ title, isWide, onClose, children }: WindowProps) => (
  <Overlay isWide={isWide} isDismissable={false} isOpen={onClose && true} onOpenChange={onClose}>
    <AriaDialog className="flex max-h-[90dvh] flex-col outline-none md:max-h-[82dvh]">
      {({ close }) => (
        <>
          <div className="flex items-center gap-3 border-b py-2.5 pr-3 pl-5">
            <Heading slot="title" className="min-w-0 flex-1 text-[15px] font-semibold">
              {title}
            </Heading>
            <Button look="quiet" icon={X} label="Close" onPress={close} />
          </div>
          <div className="overflow-y-auto p-5">{children(close)}</div>
        </>
      )}
    </AriaDialog>
  </Overlay>
);

/** `trigger` is the button that opens it. */
export const Dialog = ({ trigger, ...window }: Omit<WindowProps, "onClose"> & { trigger: ReactNode }) => (
  <DialogTrigger>
    {trigger}
    <DialogWindow {...window} />
  </DialogTrigger>
);

type ConfirmProps = PropsWithChildren<{ verb: string; what: string; action(): Promise<unknown> }>;

/** A button for what cannot be taken back. Its children say what will happen. */
export const Confirm = ({ verb, what, action, children }: ConfirmProps) => (
  <Dialog
    title={`${verb} ${what}?`}
    trigger={
      <Button look="danger" label={`${verb} ${what}`}>
        {verb}
      </Button>
    }
  >
    {(close) => (
      <Form submit={verb} look="danger" onCancel={close} action={() => action().then(close)}>
        <p className="text-muted">{children}</p>
      </Form>
    )}
  </Dialog>
);
