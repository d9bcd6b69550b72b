import { collectionPage, collectionsPage } from "./collections.js";
import { consumerPage, consumersPage } from "./consumers.js";
import { definitionPage } from "./definition.js";
import { documentPage } from "./document.js";
import { entryPage } from "./entry.js";
import { erasuresPage } from "./erasures.js";
import { eventPage } from "./event.js";
import { livePage } from "./live.js";
import { logPage } from "./log.js";
import { membersPage } from "./members.js";
import { receiptPage } from "./receipt.js";
import { searchPage } from "./search.js";
import { sourcesPage } from "./sources.js";
import { sqlPage } from "./sql.js";
import { streamsPage } from "./streams.js";
import { viewPage } from "./view.js";
import { viewsPage } from "./views.js";

/** @type {Map<string, import("../router.js").Route>} */
export const ROUTES = new Map(Object.entries({
  views: { page: viewsPage },
  view: { page: viewPage, under: "views" },
  definition: { page: definitionPage, under: "views" },
  search: { page: searchPage },
  document: { page: documentPage, under: "search" },
  sql: { page: sqlPage },
  collections: { page: collectionsPage },
  collection: { page: collectionPage, under: "collections" },
  entry: { page: entryPage, under: "collections", isReadAnew: true },
  streams: { page: streamsPage },
  event: { page: eventPage, under: "streams", isReadAnew: true },
  log: { page: logPage },
  live: { page: livePage },
  sources: { page: sourcesPage },
  consumers: { page: consumersPage },
  consumer: { page: consumerPage, under: "consumers" },
  erasures: { page: erasuresPage },
  receipt: { page: receiptPage, under: "erasures" },
  members: { page: membersPage },
}));
