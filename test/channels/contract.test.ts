import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe } from "vitest";
import { eventually } from "../support/client.ts";
import { startFakeModel } from "../support/fake-model.ts";
import { startMetered } from "../support/workerd.ts";
import { channelContract } from "./contract.ts";
import { approvalContract, timedApprovalContract } from "./contract-approvals.ts";
import { groupContract, timedGroupContract } from "./contract-groups.ts";
import { timedContract } from "./contract-in-time.ts";
import { timedOwnerContract } from "./contract-owners.ts";
import { pressContract, timedPressContract } from "./contract-presses.ts";
import { timedTypedAnswerContract } from "./contract-typed-answers.ts";
import { posterOn, settingsOf, simulated, useFakes } from "./hosts.ts";

const fakes = useFakes();

/** How long a person on workerd takes to read a question. */
const READING_MS = 400;

const ON_ANY_HOST = [channelContract, groupContract, pressContract, approvalContract];
const IN_SIMULATOR = [
  timedContract,
  timedGroupContract,
  timedOwnerContract,
  timedPressContract,
  timedTypedAnswerContract,
  timedApprovalContract,
];

for (const fake of Object.values(fakes)) {
  describe(`${fake.name} in the simulator`, () => {
    for (const contract of [...ON_ANY_HOST, ...IN_SIMULATOR])
      contract(fake, (options) => simulated(fakes, options));
  });
}

describe("on workerd", () => {
  let model;
  let server;
  beforeAll(async () => {
    model = await startFakeModel();
    server = await startMetered("test/channels/app.ts", {
      settings: { ...settingsOf(fakes), ...model.settings },
    });
    for (const fake of Object.values(fakes)) Object.assign(fake, { now: Date.now, origin: server.url });
  });
  afterAll(() => Promise.all([server?.stop(), model?.stop()]));

  const fetch = (path, init) => globalThis.fetch(server.url + path, init);
  for (const fake of Object.values(fakes)) {
    describe(fake.name, () => {
      for (const contract of ON_ANY_HOST)
        contract(fake, () => ({
          fetch,
          post: posterOn(fetch),
          request: server.request,
          until: eventually,
          // A fake shows a question before the agent has its receipt, and a typed answer counts only after that.
          read: () => setTimeout(READING_MS),
          model,
        }));
    });
  }
});
