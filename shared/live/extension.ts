import type { Extension } from "../core/agent/extension.ts";
import { announce, feedPerformer, joinFeed } from "./announce.ts";
import { notifyFeed, openFeed, readFeed, touchFeed } from "./feed.ts";

/** Sync feeds, which gather the events of many agents under one cursor. */
export const liveExtension: Extension = {
  hubOperations: { openFeed, touchFeed, readFeed, notifyFeed },
  jobs: { feed: feedPerformer },
  onCreate: joinFeed,
  onAccept: joinFeed,
  onClose: announce,
};
