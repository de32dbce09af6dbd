/** What can befall the platform in any story. A crash strikes one of `agents`. */
export function platformUpsets({ hazards }, { pick, span, upTo }, agents) {
  return {
    crash: () => hazards.crash(pick(agents)),
    evict: () => hazards.evict(),
    deploy: () => hazards.deploy(),
    blackout: () => hazards.blackout(span(120_000)),
    outage: () => hazards.outage(pick(["d1", "queue", "model", "platform", "network"]), upTo(90_000)),
    "d1 outage": () => hazards.outage("d1", upTo(90_000)),
    congestion: () => hazards.outage("network", upTo(30_000)),
    "model outage": () => hazards.outage("model", upTo(60_000)),
    unreachable: () => hazards.outage("person ana", upTo(120_000)),
  };
}

/** Plays so many moves, and returns when every caller has finished. `afterEach` is called between them. */
export async function playMoves(setting, { traffic, upsets, always }, random, length, afterEach = () => {}) {
  // Each story keeps to a few kinds of move. Those then meet far more often than they would among all.
  const some = (moves, share) => Object.keys(moves).filter(() => random.chance(share));
  const [usual, unusual] = [
    [...always, ...some(traffic, 0.4)],
    ["evict", ...some(upsets, 0.35)],
  ];
  const pace = random.pick([300, 3000, 15_000]);
  const underWay = [];
  for (let played = 0; played < length; played++) {
    const move = random.pick(random.chance(0.25) ? unusual : usual);
    setting.moves.push({ at: setting.world.now, move });
    underWay.push((traffic[move] ?? upsets[move])());
    await setting.world.advance(random.span(pace));
    setting.hazards.forgetKills();
    afterEach();
  }
  let finished = false;
  const all = Promise.all(underWay).finally(() => {
    finished = true;
  });
  all.catch(() => {});
  while (!finished) {
    await setting.world.advance("10s");
    setting.hazards.forgetKills();
    afterEach();
  }
  await all;
}
