const DAY = 86_400_000;

/** Sizes are bytes of UTF-8 unless named otherwise; times are milliseconds. */
export const LIMITS = {
  body: 1_048_576,
  /** The most that a webhook may be set to take. GitHub sends no more. */
  webhookBody: 26_214_400,
  /** WhatsApp sends up to 3 MB at once. */
  channelBody: 3_145_728,
  depth: 64,
  name: 256,
  messageCharacters: 32_768,
  replyCharacters: 131_072,
  /** Production refuses a larger row, and local workerd does not. */
  row: 2_000_000,
  /** It leaves room in a row for the other columns. */
  storedValue: 1_500_000,
  /** A queue message holds 128,000 bytes, envelope included. */
  queuedSignal: 120_000,
  /** A serialized session. */
  session: 16_777_216,
  /** What an object reads back of a transcript in D1: the latest so many turns, within `session` characters. */
  restoredTurns: 20_000,
  stepValue: 262_144,
  /** Of one run, since its last checkpoint. They bound a replay, and what is written to D1. */
  journalSteps: 2000,
  journalBytes: 1_000_000,
  /** Of one execution log. */
  logNodes: 1500,
  /** One spoken reply. */
  audio: 8_388_608,
  messagesInTurn: 100,
  /** Of one session: the messages whose buttons still work, and the characters of JSON that they may take. */
  openButtons: 100,
  openButtonsSize: 131_072,
  signalsInBatch: 1000,
  page: 1000,
  socketBacklog: 10_000,
  socketsOfUser: 16,
  syncCalls: 500,
  /** Roblox gives a request 30 s. */
  syncWait: 25_000,
  /** In characters. Calls that come after so much are not made. */
  syncAnswers: 4_000_000,
  /** Of one agent. */
  feeds: 32,
  feedLife: 3_600_000,
  tokenPatterns: 16,
  tokenLife: 90 * DAY,
  /** No longer than an object stays in memory after a request, which is where requests are counted. */
  rateWindow: 10_000,
  firings: 10_000,
  hops: 64,
  waitingTurns: 200,
  /** In one lane of a handler. */
  waitingCalls: 200,
  handlers: 32,
  actions: 100,
  synonyms: 100,
  actionsInReply: 16,
  memoryCapacity: 1000,
  stateNumbers: 64,
  present: 200,
  dailyBudget: 100_000,
  /** A character with the most actions, each of this size, still fits in one row. */
  registryEntry: 8192,
  character: 524_288,
  waitingDeliveries: 10_000,
  /** Requests that wait for a turn to end, in all the sessions of an agent. */
  waitingRequests: 1000,
  jobsAtOnce: 256,
  /** What the jobs under way in an agent may hold in memory. Its waiting requests may hold as much again. */
  workInMemory: 8_388_608,
  /** Of heap, as `weightOf` puts it: what all the agents of an isolate may cache. The isolate has 128 MB. */
  caches: 41_943_040,
  /** Of heap: the facts of one agent that are looked up without a key. Less than `caches`, so that they stay there. */
  loadedFacts: 33_554_432,
  /** In characters: where a page ends early, and the most of a memory that is read. */
  readAtOnce: 4_000_000,
  /** Longer than any retry, here or at a chat platform, so that a redelivery is always recognised. */
  history: 8 * DAY,
  /** Even for a stream that is never silent. */
  modelCall: 600_000,
  modelMiddleware: 10_000,
  retrying: 7 * DAY,
  deadLetter: 30 * DAY,
} as const;
