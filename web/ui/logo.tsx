export const Logo = () => (
  <span className="flex items-center gap-2.5 text-[15px] font-semibold tracking-tight">
    <img src="/chat/icon.svg" alt="" className="size-6.5 rounded-[7px] ring-1 ring-line" />
    agent-bus
  </span>
);
