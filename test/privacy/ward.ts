// A ward whose patients use every feature. Each has an agent of their own, and a part in those of the others.

import { MockEmbeddingModelV3, MockSpeechModelV3, MockTranscriptionModelV3 } from "ai/test";
import {
  agent,
  characters,
  createApp,
  Erased,
  fact,
  flow,
  Message,
  route,
  rule,
  signal,
  skill,
  task,
} from "systole";
import { telegram, twilio } from "systole/channels";
import { traces } from "systole/traces";
import { uiStream } from "systole/ui";
import { outboundWebhook } from "systole/webhooks";
import { z } from "zod";

const text = z.string();
export const Alert = signal("alert", z.object({ text }));
export const Later = signal("later", z.object({ text }));
export const Admit = signal("admit", z.object({ patient: text, bed: z.number() }));
export const Diary = signal("diary", z.object({ text }), { public: true });
export const Result = signal("result", z.object({ text }), { key: () => "lab" });
export const Lost = signal("lost", z.object({ patient: text }));

export const Stay = fact("stay", z.object({ patient: text, since: z.number() }), {
  person: "patient",
  index: "patient",
});
export const Bed = fact("bed", z.object({ number: z.number(), who: text.nullable() }), { key: "number" });
export const Entry = fact("entry", z.object({ user: text, text }), { person: "user", index: "text" });
export const Symptom = fact("symptom", z.object({ text }));

const on = (name, type, act) =>
  rule(name)
    .on("it", type)
    .do(({ it }, self) => act(it, self));
const command = (word, act) =>
  rule(word)
    .on("message", Message, {}, (message) => message.text.startsWith(`${word} `))
    .do(({ message }, self) => {
      self.consume();
      act(message.text.slice(word.length + 1), self);
    });

const slow = task("slow", z.object({ text }), async ({ text }, run) => {
  await run.step("first", () => text);
  await run.step("second", ({ signal, env }) => env.SLEEP("1m", signal));
});
const survey = flow("survey", { waitsFor: [Result] }, async (chat) => {
  await chat.ask("pain", "Where does it hurt?");
  await chat.form("details", z.object({ since: text }), { questions: { since: "Since when?" } });
  await chat.waitFor("result", Result, "never");
});
const leave = flow("leave", async (chat) => {
  await chat.approval("nurse", `May this one leave? ${chat.message}`, { from: "kim" });
});
const round = flow("round", async (chat) => {
  const patients = await chat.step("list", () => ["patient-17", "patient-18"]);
  await chat.ask("go", "Ready?");
  await chat.say("end", patients.join());
});
const weigh = skill("weigh", { description: "Weighs", input: z.object({ text }) }, ({ input }) => ({
  output: input.text,
}));

const embeddings = new MockEmbeddingModelV3({
  maxEmbeddingsPerCall: 100,
  doEmbed: async ({ values }) => ({ embeddings: values.map((value) => [value.length, 1]), warnings: [] }),
});
const voice = new MockSpeechModelV3({
  doGenerate: async ({ text }) => ({
    audio: new TextEncoder().encode(text),
    warnings: [],
    response: { timestamp: new Date(0), modelId: "voice" },
  }),
});

const everything = {
  transcription: { model: new MockTranscriptionModelV3() },
  handOver: true,
  memory: { exchanges: 2, noteTools: true, summaries: true, embeddings },
  reminders: true,
  tools: { weigh },
  speech: { model: voice },
  tasks: [slow],
  flows: [survey, leave],
};

const commands = [
  command("tell", (text, self) => self.send("nurse/kim", Alert, { text })),
  command("later", (text, self) => self.schedule(Later, { text }, { after: "30d" })),
  command("post", (text, self) => self.send("nurse/kim", Alert, { text }, { after: "30d" })),
  command("shout", (text, self) => self.say(text, { to: "everyone", buttons: ["Good"] })),
  command("note", (text, self) => self.remember(text, { user: self.origin.user })),
  command("gossip", (text, self) => self.remember(text, { user: "kim" })),
  command("work", (text, self) => self.start(slow, { text })),
  command("file", (text, self) =>
    self.say("Filed.", { attachments: [self.saveFile(text, { mediaType: "text/plain" })] }),
  ),
  command("emit", (text, self) => self.emit("logged", { text })),
  command("human", (reason, self) => self.handOver({ reason, say: "A colleague will answer." })),
  command("survey", (_, self) => self.start(survey)),
  command("erase", (_, self) => {
    self.say("Goodbye.");
    self.erasePerson(self.origin.user);
  }),
  on("say later", Later, ({ text }, self) => self.say(text)),
  on("keep diary", Diary, ({ text }, self) => self.insert(Entry, { user: self.origin.user, text })),
];

export const patient = agent("patient", {
  ...everything,
  monthlyBudget: (self) => ({ calls: 1000, shared: self.address.id }),
  rules: [
    ...commands,
    command("feel", (text, self) => self.insert(Symptom, { text })),
    rule("worry")
      .match("symptom", Symptom)
      .after("1h", () => 0)
      .do(({ symptom }, self) => self.send("nurse/kim", Alert, symptom)),
  ],
});

export const desk = agent("desk", {
  ...everything,
  facts: [Entry],
  routes: [route(Lost).toConnection("badge", ({ patient }) => patient)],
  rules: [
    ...commands,
    on("lost", Lost, () => {}),
    on("admit", Admit, ({ patient, bed }, self) => {
      self.insert(Stay, { patient, since: self.now });
      self.insert(Bed, { number: bed, who: patient });
      self.connect("patient", patient);
    }),
    rule("long stay")
      .match("stay", Stay)
      .after("1h", ({ stay }) => stay.since)
      .do(({ stay }, self) =>
        self.say(`Still here: ${stay.patient}`, { to: { channel: "chat", recipient: "kim" } }),
      ),
    rule("free the bed")
      .on("erased", Erased)
      .match("bed", Bed, ({ erased }) => ({ who: erased.user }))
      .do(({ bed }, self) => self.update(bed, { who: null })),
  ],
});

export const nurse = agent("nurse", {
  memory: 1,
  flows: [round],
  rules: [
    command("round", (_, self) => self.start(round)),
    on("alert", Alert, ({ text }, self) => {
      self.say(`Alert: ${text}`, { buttons: ["Seen"] });
      self.send("office/main", Alert, { text });
      self.schedule(Later, { text }, { after: "30d" });
    }),
    on("say later", Later, ({ text }, self) => self.say(text)),
  ],
});

/** It has no owner, so its lines are public. */
const office = agent("office", { rules: [on("alert", Alert, ({ text }, self) => self.say(text))] });

/** Lets a channel stand beside `traces()`. Its token here is made up, so no trace can give it away. */
const withTraces = (channel) => ({ ...channel, secretInUrls: undefined });

export const wardApp = (agents = []) =>
  createApp({
    agents: [patient, desk, nurse, office, characters(), ...agents],
    plugins: [uiStream(), traces({ content: true })],
    channels: [withTraces(telegram({ agent: patient, link: true })), twilio({ agent: patient, link: true })],
    // It has no address, so all that it is to carry becomes a dead letter.
    webhooks: [outboundWebhook({ name: "log", events: ["message", "logged"] })],
  });

export const app = wardApp();
