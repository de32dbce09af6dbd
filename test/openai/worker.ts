import { agent, createApp, Message, rule } from "systole";
import { agentObject } from "systole/workers";
import { booking } from "../../examples/booking.ts";
import { tutor } from "../../examples/tutor.ts";

const guide = agent("guide", {
  prompt: "You are a guide.",
  rules: [
    rule("welcome")
      .on("message", Message, { text: "New here" })
      .do((_, self) => self.say("Welcome!")),
  ],
});

const app = createApp({ agents: [guide, booking, tutor] });

export const AgentObject = agentObject(app);
export default app;
