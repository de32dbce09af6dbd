import { agent, characters, createApp, fact, flow, query, rule, signal, skill } from "systole";
import { z } from "zod";

export const Count = signal("count", z.object({ from: z.int(), to: z.int() }));
export const Cheer = signal("cheer", z.object({ text: z.string() }), { public: true });
export const Confide = signal("confide", z.object({ text: z.string() }));
export const Pass = signal("pass", z.object({ to: z.string(), text: z.string() }));
export const Secret = fact("secret", z.object({ text: z.string() }));

const Rang = signal("rang", z.object({ bell: z.string() }), { key: ({ bell }) => bell });

export const secrets = query("secrets")
  .match("secret", Secret)
  .select(({ secret }) => secret.text);

export const quiz = flow("quiz", { waitsFor: [Rang] }, async (chat) => {
  const colour = await chat.ask("colour", "Which colour?");
  return { colour, sure: await chat.confirm("sure", "Sure?") };
});

const proclaim = skill(
  "proclaim",
  { description: "Says it louder.", phrases: ["proclaim"] },
  ({ draft }) => ({
    output: draft.toUpperCase(),
  }),
);

export const crier = agent("crier", {
  prompt: "The hidden prompt.",
  actions: ["wave", "bow"],
  flows: [quiz],
  queries: [secrets],
  skills: [proclaim],
  rules: [
    rule("count aloud")
      .on("count", Count)
      .do(({ count }, self) => {
        for (let n = count.from; n <= count.to; n++) self.emit("number", { n }, { audience: "public" });
      }),
    rule("join a cheer")
      .on("cheer", Cheer)
      .do(({ cheer }, self) => self.emit("cheer", cheer, { audience: "public" })),
    rule("keep a secret")
      .on("confide", Confide)
      .do(({ confide }, self) => {
        self.insert(Secret, confide);
        self.emit("secret", confide);
      }),
    rule("pass a secret on")
      .on("pass", Pass)
      .do(({ pass }, self) => self.send(`crier/${pass.to}`, Confide, { text: pass.text })),
  ],
});

export const app = createApp({ agents: [crier, characters()] });
