import type { Agent } from "../../core/agent/agent.ts";
import type { StandingFinding } from "./finding.ts";
import { type FactSurvey, surveyFacts } from "./survey-facts.ts";
import { type RuleSurvey, surveyRules } from "./survey-rules.ts";
import { surveyRuns, surveyWork } from "./survey-work.ts";

/**
 * What one version of the code makes of an agent's storage. The server surveys an agent and the rehearsal
 * its copy, so whatever differs is the doing of the new code. Surveys only gain fields.
 */
export interface Survey extends RuleSurvey, FactSurvey {
  problems: StandingFinding[];
}

/** Only reads. It runs conditions, schemas and the replay of waiting runs, and no action or step. */
export async function survey(agent: Agent): Promise<Survey> {
  const problems: StandingFinding[] = [];
  const rules = surveyRules(agent, problems);
  const facts = surveyFacts(agent, problems);
  problems.push(...surveyWork(agent), ...(await surveyRuns(agent)));
  return { ...rules, ...facts, problems };
}
