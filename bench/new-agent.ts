import { DIRECTORY_DELAY_MS } from "../shared/core/store/directory.ts";
import { Connection } from "./connection.ts";
import { type Comparison, compare, interleave, median } from "./measure.ts";
import { join, untilListed, untilSettled } from "./members.ts";
import { floorWorker, sdkWorker, systoleWorker, withWorkerd } from "./servers.ts";

const BURST = 40;
const LONG_RUN = 500;

/** Creates members on one server, one request at a time. */
class Creator {
  created = 0;
  readonly #url: URL;

  constructor(url: URL) {
    this.#url = url;
  }

  /** The median time of a first request, in a burst that ends before its first agent writes to the directory. */
  async burst(): Promise<number> {
    const end = performance.now() + 0.9 * DIRECTORY_DELAY_MS;
    return median(await this.#createWhile((count) => count < BURST && performance.now() < end));
  }

  /** The time for each agent of a long run, up to the end of the work that they leave behind. */
  async sustained(finished?: () => Promise<void>): Promise<number> {
    const began = performance.now();
    await this.#createWhile((count) => count < LONG_RUN);
    await finished?.();
    return (performance.now() - began) / LONG_RUN;
  }

  #createWhile(goOn: (count: number) => boolean): Promise<number[]> {
    return Connection.use(this.#url, 1, async ([connection]) => {
      const times: number[] = [];
      while (goOn(times.length)) {
        const began = performance.now();
        await join(connection as Connection, `member/m${this.created}`);
        times.push(performance.now() - began);
        this.created++;
      }
      return times;
    });
  }
}

export async function measureNewAgents(): Promise<Comparison[]> {
  const workers = [
    await systoleWorker("examples/worker.ts"),
    await floorWorker(),
    await sdkWorker("sdk", "StateMember"),
  ];
  return withWorkerd(workers, async (workerd) => {
    const systole = new Creator(await workerd.urlOf("systole"));
    const floor = new Creator(await workerd.urlOf("floor"));
    const sdk = new Creator(await workerd.urlOf("sdk"));
    const thenSettle = async (measuring: Promise<number>): Promise<number> => {
      const sample = await measuring;
      await untilSettled(workerd, systole.created);
      return sample;
    };

    const first = await interleave(
      "new agent, ms for the first request",
      { warmUps: 3, rounds: 15 },
      {
        systole: () => thenSettle(systole.burst()),
        floor: () => thenSettle(floor.burst()),
        sdk: () => thenSettle(sdk.burst()),
      },
    );
    const sustained = await interleave(
      "new agent, ms sustained",
      { rounds: 3 },
      {
        systole: () => thenSettle(systole.sustained(() => untilListed(workerd, systole.created))),
        floor: () => thenSettle(floor.sustained()),
      },
    );

    const common = { name: "New agent, first request", unit: "ms", systole: first.systole };
    return [
      compare({ ...common, baselineName: "floor", baseline: first.floor, target: { atMost: 1.5 } }),
      compare({ ...common, baselineName: "SDK", baseline: first.sdk, target: { atMost: 0.5 } }),
      compare({
        name: "New agent, sustained, with its directory entry",
        unit: "ms",
        systole: sustained.systole,
        baselineName: "floor",
        baseline: sustained.floor,
      }),
    ];
  });
}
