import { channelMessageIn } from "../chat/state/message.ts";
import type { ChatWork } from "../chat/state/work.ts";
import type { Attempt } from "../core/agent/job.ts";
import type { ChannelContext } from "../define/channel.ts";
import { withChannelContext } from "./context.ts";

/** A turn that ends sooner than this shows no indicator, and so costs no request. */
const SHOW_AFTER_MS = 400;

/** Shows the person that their message is being answered, until the attempt ends. */
export function showTyping({ agent, work, signal }: Attempt<ChatWork>): void {
  const heard = channelMessageIn(work.origin);
  const typing = heard && agent.catalog.channels.get(heard.contact.channel)?.typing;
  if (!heard || !typing) return;
  const { host } = agent;
  let calls: Promise<unknown> | undefined;
  // The calls are made in order, since a slow "show" could otherwise arrive after its "hide".
  const call = (work: (context: ChannelContext) => unknown): void => {
    calls = Promise.resolve(calls).then(() => withChannelContext(host, work).catch(() => {}));
    host.background(calls);
  };
  const show = (): void => {
    call((context) => typing.show(heard.contact, heard.source, context));
    cancel = host.clock.timer(typing.every, show);
  };
  let cancel = host.clock.timer(SHOW_AFTER_MS, show);
  signal.addEventListener("abort", () => {
    cancel();
    if (calls && typing.hide) call((context) => typing.hide?.(heard.contact, heard.source, context));
  });
}
