import { agent, createApp, flow, Message, rule, signal, skill } from "systole";
import { z } from "zod";
import { start } from "../people/harness.ts";

export const OUTDATED = "That button has been used already, or no longer applies.";
export const CHANGED = "Something has changed, so I have to ask again.";

const Say = signal("say", z.looseObject({ text: z.string() }));

/**
 * Ana's own agent. A rule says what it is told to, and another notes what the rules hear. With `options.consume`,
 * the rules keep each press of their own buttons from the model.
 */
export function setUp(body, { consume = false, ...options } = {}) {
  const heard = [];
  const rules = [
    rule("say")
      .on("say", Say)
      .do(({ say: { text, ...extras } }, self) => self.say(text, extras)),
    rule("hear")
      .on("message", Message)
      .do(({ message }, self) => {
        heard.push(message);
        if (consume && message.press?.data) self.consume();
      }),
  ];
  const typeOf = (root, more) =>
    agent("desk", { rules, root: root && flow("main", root), ...options, ...more });
  const started = start([typeOf(body)]);
  const { world } = started;
  const desk = world.agent("desk/ana");
  const send = (text, more = {}) => desk.chat(text, { user: "ana", ...more });
  return {
    ...started,
    desk,
    heard,
    send,
    reply: async (text, more) => (await send(text, more)).reply,
    /** Presses a button of the last message of an answer, or of one that `say` gave. */
    press: (shown, label, more) =>
      send(label, { question: (shown.messages?.at(-1) ?? shown).question, ...more }),
    say: async (text, extras) => (await desk.send(Say, { text, ...extras })).events[0].data,
    deploy: (root, more) => world.redeploy(createApp({ agents: [typeOf(root, more)] })),
  };
}

export function refunding(approval = {}, input = z.object({ amount: z.number() })) {
  const paid = [];
  const refund = skill("refund", { description: "Refunds.", input, approval }, ({ input }) => {
    paid.push(input.amount);
    return { output: `Refunded ${input.amount}.` };
  });
  return { paid, refund };
}
