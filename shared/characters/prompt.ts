import type { CurrentTurn, PromptPart } from "../chat/state/extension.ts";
import { escaperFor, speakerNote } from "../chat/state/model-context.ts";
import { NOBODY } from "../define/names.ts";
import { readPerson } from "../memory/memory.ts";
import { actionsPrompt } from "./marks.ts";
import { readSenses } from "./senses.ts";

/** The prompts that a persona adds to the agent's own. */
export function personaPrompts(current: CurrentTurn): string[] {
  const { prompt, firstPrompt, addOnPrompt } = current.persona;
  const { user, addOn } = current.turn();
  const isGreeted = (): boolean =>
    current.agent
      ? readPerson(current.agent, user)?.greeted === true
      : current
          .earlierTurns(Infinity)
          .some(({ status, model, text }) => status === "done" && model !== undefined && text !== null);
  const first = firstPrompt && user !== NOBODY && !isGreeted();
  return [prompt, first && firstPrompt, addOn && addOnPrompt].flatMap((text) => text || []);
}

/** Tells the model what the agent perceives, and which actions it may take. */
export function situationPrompt(current: CurrentTurn): PromptPart {
  const { agent, persona } = current;
  const safe = escaperFor(persona);
  const { text, present } = agent ? readSenses(agent) : {};
  const instructions = [
    ...(text ? [`What you perceive now: ${safe(JSON.stringify(text))}`] : []),
    ...(present?.length ? [`Who is here: ${safe(JSON.stringify(present))}`] : []),
    ...(persona.actions.length > 0
      ? [...speakerNote(current.turn().user, persona), actionsPrompt(persona.actions)]
      : []),
  ];
  return { instructions };
}
