import { pathOf } from "../base/address.ts";
import type { Extension } from "../core/agent/extension.ts";
import { hubAddress } from "../core/runtime/hub.ts";
import { announce, feedPerformer, joinFeed, leavePerformer, readLeavings } from "./announce.ts";
import { leaveFeed, notifyFeed, openFeed, readFeed, touchFeed } from "./feed.ts";

/** Sync feeds, which gather the events of many agents under one cursor. */
export const liveExtension: Extension = {
  hubOperations: { openFeed, touchFeed, readFeed, notifyFeed, leaveFeed },
  jobs: { feed: feedPerformer, leave: leavePerformer },
  onCreate: joinFeed,
  onAccept: joinFeed,
  onClose: announce,
  lastDeliveries: readLeavings,
  async beforeErase({ host, address, store }, _person, whole, ended) {
    for (const feed of whole ? (store.record.feeds ?? []) : [])
      await host.fleet.call(
        hubAddress(address.space, "feed", feed),
        "leaveFeed",
        { agent: pathOf(address), incarnation: store.record.incarnation },
        ended,
      );
  },
};
