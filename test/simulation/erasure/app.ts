// Patients' own agents, a shared desk and a character, and the agents to which they pass on what they hear.

import { agent, characters, createApp, Erased, fact, Message, rule, signal, task } from "systole";
import { z } from "zod";

export const [ERASED, KEPT] = [
  { user: "patient-17", phone: "+385911111111" },
  { user: "patient-18", phone: "+385922222222" },
];
export const [DESK, OWL, NURSE] = ["desk/main", "character/owl", "nurse/kim"];
export const AGENTS = [DESK, OWL, NURSE, "archive/main", `patient/${ERASED.user}`, `patient/${KEPT.user}`];
export const VERBS = ["chat", "tell", "later", "post", "note", "work", "keep", "nag"];

const Text = z.object({ text: z.string() });
const [Alert, Later] = ["alert", "later"].map((name) => signal(name, Text));
/** It is passed on again and again, so an agent that an erasure reaches late writes to those that it has visited. */
const Nag = signal("nag", Text.extend({ left: z.int() }));
const Admit = signal("admit", z.object({ patient: z.string(), text: z.string() }));
const Stay = fact("stay", Admit.schema.extend({ since: z.number() }), { person: "patient" });
const Chart = fact("chart", z.object({ of: z.string(), text: z.string() }));

const work = task("work", Text, ({ text }, run) =>
  run.step("work", ({ env, signal }) => env.OUTSIDE.work(signal).then(() => text)),
);

const on = (name, type, act) =>
  rule(name)
    .on("it", type)
    .do(({ it }, self) => act(it, self));
const ACTS = {
  tell: (text, self) => self.send(NURSE, Alert, { text }),
  later: (text, self) => self.schedule(Later, { text }, { after: "40s" }),
  post: (text, self) => self.send(NURSE, Alert, { text }, { after: "25s" }),
  note: (text, self) => self.remember(text, { user: self.origin.user }),
  work: (text, self) => self.start(work, { text }),
  keep: (text, self) => self.insert(Chart, { of: self.origin.user, text }),
  nag: (text, self) => self.schedule(Nag, { text, left: 8 }, { after: "5s" }),
};

const talker = {
  tasks: [work],
  rules: [
    on("verbs", Message, ({ text }, self) => ACTS[text.split(" ")[0]]?.(text, self)),
    on("later", Later, ({ text }, self) => self.say(text)),
    on("nag", Nag, ({ text, left }, self) => {
      self.send(NURSE, Alert, { text });
      if (left > 0) self.schedule(Nag, { text, left: left - 1 }, { after: "5s" });
    }),
    on("worked", work.done, ({ result }, self) => self.send(NURSE, Alert, { text: result })),
    on("admit", Admit, (admit, self) => self.insert(Stay, { ...admit, since: self.now })),
    rule("long stay")
      .match("stay", Stay)
      .after("20s", ({ stay }) => stay.since)
      .do(({ stay }, self) => self.send(NURSE, Alert, { text: stay.text })),
    rule("drop the charts")
      .on("erased", Erased)
      .match("chart", Chart, ({ erased }) => ({ of: erased.user }))
      .do(({ chart }, self) => self.retract(chart)),
  ],
};

const nurse = agent("nurse", {
  rules: [
    on("alert", Alert, (alert, self) => {
      self.say(alert.text);
      self.send("archive/main", Alert, alert);
    }),
  ],
});
const archive = agent("archive", { rules: [on("file", Alert, (alert, self) => self.emit("filed", alert))] });

function release() {
  const patient = agent("patient", talker);
  const sms = {
    name: "sms",
    leadsTo: { agent: patient, link: true },
    verify: () => true,
    parse: ({ body }) => ({ updates: [JSON.parse(new TextDecoder().decode(body))] }),
    send: (_part, { env, signal }) => env.OUTSIDE.send(signal),
  };
  return createApp({
    agents: [patient, agent("desk", { ...talker, memory: 2 }), nurse, archive, characters(talker)],
    channels: [sms],
  });
}

export const RELEASES = [release(), release()];
