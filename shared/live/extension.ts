import type { Extension } from "../core/agent/extension.ts";
import { announce, joinFeed } from "./announce.ts";
import { notifyFeed, openFeed, readFeed, touchFeed } from "./feed.ts";
import { feedPerformer } from "./feed-performer.ts";

/** Sync feeds, which gather the events of many agents under one cursor. */
export const liveExtension: Extension = {
  hubOperations: { openFeed, touchFeed, readFeed, notifyFeed },
  jobs: { feed: feedPerformer },
  onCreate: joinFeed,
  onAccept: joinFeed,
  onClose: announce,
};
