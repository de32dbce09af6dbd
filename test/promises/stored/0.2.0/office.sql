-- world {"now":1799884891000,"ids":186,"deploys":0}

-- d1 {"migrations":["0000_initial.sql","0001_memories.sql","0002_links.sql","0003_holds.sql","0004_indexes.sql","0005_databases.sql"]}
CREATE TABLE `agents` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`incarnation` integer NOT NULL,
	`revision` integer NOT NULL,
	`created_at` integer NOT NULL,
	`paused` integer NOT NULL,
	`deleted` integer NOT NULL, `paused_by_fleet` integer, `indexed` text,
	PRIMARY KEY(`space`, `type`, `id`)
) WITHOUT ROWID;
INSERT INTO agents VALUES ('default', 'aide', 'ana', 1799798400000, 5, 1799798400000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'bo', 1799884800000, 1, 1799884800000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'cy', 1799884800000, 1, 1799884800000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'di', 1799884800000, 3, 1799884800000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'flo', 1799884876000, 1, 1799884876000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'gus', 1799884876000, 1, 1799884876000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'sms:554', 1799884829000, 2, 1799884829000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'sms:555', 1799884829000, 1, 1799884829000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'sms:556', 1799884829000, 1, 1799884829000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'sms:557', 1799884829000, 1, 1799884829000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'aide', 'ward', 1799884822000, 1, 1799884822000, 0, 0, 0, 'p4n3zl85w7w2');
INSERT INTO agents VALUES ('default', 'cat', 'tom', 1799884876000, 1, 1799884876000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'character', 'bard', 1799884801000, 1, 1799884801000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'character', 'smith', 1799884801000, 1, 1799884801000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'clerk', '$erased:e6a873d5b20905516b9d323f', 1799884831000, 2, 0, 0, 1, 0, null);
INSERT INTO agents VALUES ('default', 'clerk', 'gone', 1799884831000, 2, 0, 0, 1, 0, null);
INSERT INTO agents VALUES ('default', 'clerk', 'main', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'clerk', 'old', 1799884829000, 1, 1799884829000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'clerk', 'reader', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'companion', 'ana', 1799884800000, 3, 1799884800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'diary', 'ana', 1799884829000, 1, 1799884829000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'diary', 'front', 1799884800000, 1, 1799884800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'diary', 'hall', 1799884829000, 1, 1799884829000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'dog', 'rex', 1799884801000, 1, 1799884801000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'helper', 'desk', 1799884800000, 1, 1799884800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'thrifty', '1', 1799884800000, 3, 1799884800000, 1, 0, 1, null);
CREATE TABLE `connections` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`name` text NOT NULL,
	`value` text NOT NULL,
	`id` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `name`, `value`, `id`)
) WITHOUT ROWID;
CREATE INDEX `connections_agent` ON `connections` (`space`,`type`,`id`);
CREATE TABLE `dead_letters` (
	`space` text NOT NULL,
	`id` text NOT NULL,
	`at` integer NOT NULL,
	`agent` text,
	`kind` text NOT NULL,
	`subject` text NOT NULL,
	`error` text NOT NULL,
	`message` text,
	PRIMARY KEY(`space`, `id`)
) WITHOUT ROWID;
INSERT INTO dead_letters VALUES ('default', 'myusxs00000000000113-4-turn', 1799884800000, 'thrifty/1', 'chat', 'user', '{"code":"out_of_budget","detail":"The agent''s daily budget has no room for this model call (calls: 1 of 1 used). Raise dailyBudget, or wait until 2027-01-15T00:00:00.000Z.","retryAfter":86400000}', null);
CREATE INDEX `dead_letters_at` ON `dead_letters` (`space`,`at`);
CREATE INDEX `dead_letters_agent` ON `dead_letters` (`space`,`agent`);
CREATE TABLE `pauses` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`paused` integer NOT NULL,
	`revision` integer NOT NULL,
	PRIMARY KEY(`space`, `type`)
) WITHOUT ROWID;
INSERT INTO pauses VALUES ('default', 'thrifty', 1, 1);
CREATE TABLE `registry` (
	`space` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`version` integer NOT NULL,
	`origin` text NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`space`, `kind`, `name`)
) WITHOUT ROWID;
INSERT INTO registry VALUES ('default', 'action', 'give', 1, '00000000-0000-4000-8000-000000000124', '{"synonyms":[]}');
INSERT INTO registry VALUES ('default', 'character', 'bard', 1, '00000000-0000-4000-8000-000000000121', '{"model":"own","actions":[],"hasGlobalMemory":true,"hasLocalMemory":true,"hasSenseMemory":true,"globalMemoryCapacity":100,"localMemoryCapacity":25,"initialHiddenChatPrompt":null,"addOnHiddenPrompt":null,"hiddenPrompt":null,"fallbackLine":null,"freeWill":null,"eraseCopiesAfter":null}');
INSERT INTO registry VALUES ('default', 'character', 'smith', 1, '00000000-0000-4000-8000-000000000125', '{"model":null,"actions":["give"],"hasGlobalMemory":true,"hasLocalMemory":true,"hasSenseMemory":true,"globalMemoryCapacity":100,"localMemoryCapacity":25,"initialHiddenChatPrompt":null,"addOnHiddenPrompt":null,"hiddenPrompt":null,"fallbackLine":null,"freeWill":null,"eraseCopiesAfter":null}');
INSERT INTO registry VALUES ('default', 'interactor', 'ana', 1, '00000000-0000-4000-8000-000000000128', '{"title":"Captain"}');
INSERT INTO registry VALUES ('default', 'model', 'own', 1, '00000000-0000-4000-8000-000000000120', '{"address":"https://models.example/v1","sealedKey":"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIiwia2lkIjoiNmFkZDlmYzI4MTk1MjQ2MCJ9..S0fAWoYqwHjE11eH.VBaZUxXO9sMK27kiMA.PumGgo1QqEGHjghMAhED5g","inputKey":"message","outputKey":"answer"}');
CREATE TABLE `registry_uses` (
	`space` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`character` text NOT NULL,
	PRIMARY KEY(`space`, `kind`, `name`, `character`),
	FOREIGN KEY (`space`,`kind`,`name`) REFERENCES `registry`(`space`,`kind`,`name`) ON UPDATE no action ON DELETE no action
) WITHOUT ROWID;
INSERT INTO registry_uses VALUES ('default', 'model', 'own', 'bard');
INSERT INTO registry_uses VALUES ('default', 'action', 'give', 'smith');
CREATE INDEX `registry_uses_character` ON `registry_uses` (`space`,`character`);
CREATE TABLE `sessions` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`incarnation` integer NOT NULL,
	`revision` integer NOT NULL,
	`owner` text NOT NULL,
	`flow` text,
	`question` text,
	`pending` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`head` text,
	PRIMARY KEY(`space`, `type`, `id`, `name`)
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('default', 'aide', 'ward', '$erased:e4f891f85fad2719c4a74a3c', 1799884822000, 14, '', null, null, 0, 0, null);
CREATE TABLE `turns` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`incarnation` integer NOT NULL,
	`turn` integer NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `id`, `name`, `incarnation`, `turn`)
) WITHOUT ROWID;
CREATE TABLE `memories` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`user` text NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `id`, `user`)
) WITHOUT ROWID;
INSERT INTO memories VALUES ('default', 'aide', 'ana', 'ana', '{"notes":[{"id":-7156917964799993,"rank":0,"at":1799884800000,"note":"Prefers mornings","source":{"by":"request"},"cause":{"cycle":7,"firing":0,"incarnation":1799798400000},"key":"b1bs1bl1","pinned":true},{"id":-7156917964799989,"rank":0,"at":1799884800000,"note":"Keeps bees","source":{"by":"model","session":"ana"},"cause":{"cycle":11,"firing":0,"incarnation":1799798400000},"key":"91am86zj","pinned":true},{"id":-7156917964799974,"rank":0,"at":1799884800000,"note":"Has called twice","source":{"by":"request"},"cause":{"cycle":26,"firing":0,"incarnation":1799798400000},"key":"d1bg0721"}]}');
INSERT INTO memories VALUES ('default', 'companion', 'ana', 'ana', '{"notes":[],"summary":{"text":"Summary of 1799884800000.","at":1799884800000,"through":[-7156917964799992,"ana"],"throughAt":1799884800000}}');
CREATE INDEX `memories_user` ON `memories` (`space`,`user`);
CREATE TABLE `link_codes` (
	`space` text NOT NULL,
	`hash` text NOT NULL,
	`user` text NOT NULL,
	`expires_at` integer NOT NULL,
	`used_by` text,
	PRIMARY KEY(`space`, `hash`)
) WITHOUT ROWID;
INSERT INTO link_codes VALUES ('default', '3425e1a4995f3cb9d83eb1b8', 'bo', 1799885429000, null);
INSERT INTO link_codes VALUES ('default', '40a67f97f486b6a26ac2488e', 'ana', 1799885429000, '79853b0f8ed852c141ca2932');
CREATE TABLE `links` (
	`space` text NOT NULL,
	`name` text NOT NULL,
	`user` text NOT NULL,
	`by_code` integer NOT NULL,
	PRIMARY KEY(`space`, `name`)
) WITHOUT ROWID;
INSERT INTO links VALUES ('default', 'sms:554', 'ana', 1);
CREATE INDEX `links_user` ON `links` (`space`,`user`);
CREATE TABLE `holds` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`owner` text NOT NULL,
	`since` integer NOT NULL,
	`reason` text,
	`waiting_since` integer,
	`until` integer,
	PRIMARY KEY(`space`, `type`, `id`, `name`)
) WITHOUT ROWID;
INSERT INTO holds VALUES ('default', 'aide', 'di', 'di', 'di', 1799884800000, 'Legal', 1799884800000, null);
CREATE TABLE `index_fills` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`version` text NOT NULL,
	`filled` integer NOT NULL,
	`due_at` integer NOT NULL,
	PRIMARY KEY(`space`, `type`)
) WITHOUT ROWID;
INSERT INTO index_fills VALUES ('default', 'aide', 'version-0 p4n3zl85w7w2', 1, 1799885400000);
CREATE TABLE `indexed_facts` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`fact` text NOT NULL,
	`fact_id` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `id`, `fact_id`)
) WITHOUT ROWID;
INSERT INTO indexed_facts VALUES ('default', 'aide', 'ana', 'dose', 1, '{"pill":"iron"}');
INSERT INTO indexed_facts VALUES ('default', 'aide', 'sms:554', 'dose', 1, '{"pill":"zinc"}');
CREATE TABLE `indexed_values` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`fact` text NOT NULL,
	`fact_id` integer NOT NULL,
	`field` text NOT NULL,
	`value` blob NOT NULL,
	PRIMARY KEY(`space`, `type`, `fact`, `field`, `value`, `id`, `fact_id`)
) WITHOUT ROWID;
INSERT INTO indexed_values VALUES ('default', 'aide', 'ana', 'dose', 1, 'pill', 'iron');
INSERT INTO indexed_values VALUES ('default', 'aide', 'sms:554', 'dose', 1, 'pill', 'zinc');
CREATE INDEX `agents_paused_by_fleet` ON `agents` (`space`,`type`) WHERE paused_by_fleet = 1;
CREATE TABLE `databases` (
	`id` text PRIMARY KEY NOT NULL,
	`binding` text NOT NULL
) WITHOUT ROWID;
INSERT INTO databases VALUES ('00000000-0000-4000-8000-000000000085', 'SYSTOLE_DB_2');

-- object {"name":"default/clerk/main","alarm":1799884891829}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('agent:clerk/new', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"create","id":"mygij9c0000000000002-8-2","to":"clerk/new","signal":{"id":"mygij9c0000000000002-8-2","type":"$create","data":{},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":1,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":8,"firing":0}}}');
INSERT INTO jobs VALUES ('agent:clerk/old', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"delete","id":"mygij9c0000000000002-8-3","to":"clerk/old","signal":{"id":"mygij9c0000000000002-8-3","type":"$delete","data":{},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":1,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":8,"firing":0}}}');
INSERT INTO jobs VALUES ('agent:clerk/reader', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"signal","id":"mygij9c0000000000002-8-1","to":"clerk/reader","signal":{"id":"mygij9c0000000000002-8-1","type":"ping","data":{"text":"In a rush"},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":1,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":8,"firing":0}},"create":true}');
INSERT INTO jobs VALUES ('contact:sms::555:', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"message","id":"mygij9c0000000000002-8-6","message":{"id":"mygij9c0000000000002-8-6","to":{"channel":"sms","recipient":"555"},"text":"In a rush"},"origin":{"event":5,"trace":"00000000-0000-4000-8000-000000000172","hops":0,"cause":{"cycle":8,"firing":0}},"notice":{"id":"mygij9c0000000000002-8-7","type":"$relay","data":{"kind":"said","to":{"channel":"sms","recipient":"555"},"line":{"text":"In a rush"}},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":1,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":8,"firing":0}}}');
INSERT INTO jobs VALUES ('directory', 1, 1799884891829, 1, 'version-0', 1799884891000, '{"kind":"directory","change":{"change":"connect","name":"desk","value":"In a rush","incarnation":1799020800000,"revision":2}}');
INSERT INTO jobs VALUES ('directory', 2, null, 0, null, 1799884891000, '{"kind":"directory","change":{"change":"session","name":"sms::555:"}}');
INSERT INTO jobs VALUES ('directory', 3, null, 0, null, 1799884891000, '{"kind":"directory","change":{"change":"session","name":"hal"}}');
INSERT INTO jobs VALUES ('erase', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"erase","id":"mygij9c0000000000002-8-8","user":"patient-92","signal":{"id":"mygij9c0000000000002-8-8","type":"$erase","data":{},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":1,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":8,"firing":0}}}');
INSERT INTO jobs VALUES ('feed:00000000-0000-4000-8000-000000000170', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"feed","feed":"00000000-0000-4000-8000-000000000170","notice":{"after":3,"count":2,"size":79,"incarnation":1799020800000}}');
INSERT INTO jobs VALUES ('relay:sms::559:', 1, 1799884891942, 1, 'version-0', 1799884891000, '{"kind":"relay","id":"mygij9c0000000000002-9-1","to":{"channel":"sms","recipient":"559"},"signal":{"id":"mygij9c0000000000002-9-1","type":"$relay","data":{"kind":"request","request":{"session":"hal","run":"mygij9c0000000000002-8-9","key":"0/boss:1","line":{"text":"Refund it?","buttons":["Yes","No"]},"approver":{"channel":"sms","recipient":"559"},"about":["232554cace01d13701a849d1"],"agent":{"space":"default","type":"clerk","id":"main"}}},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":2,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":9,"firing":0},"about":["232554cace01d13701a849d1"]}}');
INSERT INTO jobs VALUES ('route:memo', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"publish","id":"mygij9c0000000000002-8-4","signal":{"id":"mygij9c0000000000002-8-4","type":"memo","data":{"text":"In a rush"},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":1,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":8,"firing":0}}}');
INSERT INTO jobs VALUES ('webhook:crm', 1, -1, 1, 'version-0', 1799884891000, '{"kind":"webhook","id":"mygij9c0000000000002-8-5","webhook":"crm","payload":{"type":"order.placed","timestamp":"2027-01-14T00:01:31.000Z","data":{"text":"In a rush"},"space":"default","agent":"clerk/main","seq":4},"about":[]}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (3, 1799884829000, 1799884829000, 0, 1, '["admin","00000000-0000-4000-8000-000000000163",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000163","type":"plan","data":{"text":"announce"},"at":1799884829000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000163","hops":0},"events":1,"rules":[{"name":"pass on","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (4, 1799884829000, 1799884829000, 0, 1, '["admin","00000000-0000-4000-8000-000000000167","hal"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000167","type":"$message","data":{"text":"I want a refund","user":"hal","session":"hal","seen":{"through":1}},"at":1799884829000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000167","hops":0,"origin":{"agent":"clerk/main","user":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"}}}}', 0, null);
INSERT INTO log VALUES (5, 1799884829000, 1799884829000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000167","type":"$message","data":{"text":"I want a refund","user":"hal","session":"hal"},"at":1799884829000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000167","hops":0,"origin":{"agent":"clerk/main","user":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":31,"outputTokens":2,"totalTokens":33,"cost":0}}');
INSERT INTO log VALUES (6, 1799884831000, 1799884831000, 0, 3, '["admin","00000000-0000-4000-8000-000000000171",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000171","type":"ping","data":{"text":"early"},"at":1799884831000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000171","hops":0,"feed":"00000000-0000-4000-8000-000000000170"},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":31,"outputTokens":2,"totalTokens":33,"cost":0}}');
INSERT INTO log VALUES (7, 1799884831000, 1799884831000, 0, 3, '["admin","00000000-0000-4000-8000-000000000172",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000172","type":"plan","data":{"text":"In a rush"},"at":1799884831000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000172","hops":0,"feed":"00000000-0000-4000-8000-000000000170"},"rules":[{"name":"pass on","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":31,"outputTokens":2,"totalTokens":33,"cost":0}}');
INSERT INTO log VALUES (8, 1799884891000, 1799884891000, 0, 5, null, '{"signal":{"id":"mygij9c0000000000002-7-1","type":"rush","data":{"text":"In a rush"},"at":1799884831000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":0,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":7,"firing":0}},"events":2,"rules":[{"name":"rush","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":31,"outputTokens":2,"totalTokens":33,"cost":0}}');
INSERT INTO log VALUES (9, 1799884891000, 1799884891000, 0, 5, null, '{"signal":{"id":"mygij9c0000000000002-8-9","type":"$apply","data":{},"at":1799884891000,"from":{"kind":"agent","agent":"clerk/main"},"trace":"00000000-0000-4000-8000-000000000172","hops":1,"cause":{"agent":"clerk/main","incarnation":1799020800000,"cycle":8,"firing":0},"origin":{"agent":"clerk/main","user":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"}}},"step":"refund"}', 0, '{"usage":{"calls":1,"inputTokens":31,"outputTokens":2,"totalTokens":33,"cost":0}}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","agent","events","kv","turns","sessions","timers"]', '{"address":{"space":"default","type":"clerk","id":"main"},"incarnation":1799020800000,"stem":"mygij9c0000000000002","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"writer":"hal"},"revision":2,"knowsArchive":true,"feeds":["00000000-0000-4000-8000-000000000170"]}', '{"rules":["hear","read","pass on","rush"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 3, 0, 'message', '"public"', '{"text":"We close at ten."}');
INSERT INTO events VALUES (2, 1799884829000, 5, 0, 'message', '{"user":"hal"}', '{"text":"A reply.","session":"hal","user":"hal"}');
INSERT INTO events VALUES (3, 1799884831000, 6, 0, 'pinged', '"private"', '"early"');
INSERT INTO events VALUES (4, 1799884891000, 8, 0, 'order.placed', '"private"', '{"text":"In a rush"}');
INSERT INTO events VALUES (5, 1799884891000, 8, 0, 'message', '{"user":"sms:555"}', '{"text":"In a rush","session":"sms::555:","user":"sms:555"}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('public lines', '', '{"lines":[{"id":3,"at":1799884829000,"text":"We close at ten.","seq":1,"about":[]}],"shown":{"last":1}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('hal', 4, 'hal', 'done', '{"at":1799884829000,"text":"I want a refund","lines":[{"seq":2,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":31,"outputTokens":2,"totalTokens":33,"cost":0},"duration":0,"logged":{"cycles":[[5,5]]}}');
INSERT INTO turns VALUES ('sms::555:', 8, 'sms:555', 'done', '{"at":1799884891000,"text":null,"lines":[{"seq":5,"text":"In a rush"}]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('hal', '{"owner":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"},"createdAt":1799884829000,"updatedAt":1799884891000,"runs":[{"id":"mygij9c0000000000002-8-9","flow":"refund","message":null,"waits":[{"key":"0/boss:1","kind":"approval","approver":{"channel":"sms","recipient":"559"},"line":{"text":"Refund it?","buttons":["Yes","No"]}}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[],"shown":{"last":2}}', '{"revision":6,"epoch":3,"through":4,"logged":{},"written":1799884832000,"queued":1799884894000}');
INSERT INTO sessions VALUES ('sms::555:', '{"owner":"sms:555","contact":{"channel":"sms","recipient":"555"},"createdAt":1799884891000,"updatedAt":1799884891000,"runs":[],"variables":{},"approvals":[],"shown":{"last":5}}', '{"revision":1,"epoch":7,"through":null,"logged":{},"queued":1799884894000}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);

-- object {"name":"default/clerk/reader"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (3, 1799798400000, 1799798400000, 0, 2, '["admin","ping-0",null]', '{"signal":{"id":"ping-0","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000004","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (4, 1799798400000, 1799798400000, 0, 3, '["admin","ping-1",null]', '{"signal":{"id":"ping-1","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000005","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (5, 1799798400000, 1799798400000, 0, 4, '["admin","ping-2",null]', '{"signal":{"id":"ping-2","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000006","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (6, 1799798400000, 1799798400000, 0, 5, '["admin","ping-3",null]', '{"signal":{"id":"ping-3","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000007","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (7, 1799798400000, 1799798400000, 0, 6, '["admin","ping-4",null]', '{"signal":{"id":"ping-4","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000008","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (8, 1799798400000, 1799798400000, 0, 7, '["admin","ping-5",null]', '{"signal":{"id":"ping-5","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000009","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (9, 1799798400000, 1799798400000, 0, 8, '["admin","ping-6",null]', '{"signal":{"id":"ping-6","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000010","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (10, 1799798400000, 1799798400000, 0, 9, '["admin","ping-7",null]', '{"signal":{"id":"ping-7","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000011","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (11, 1799798400000, 1799798400000, 0, 10, '["admin","ping-8",null]', '{"signal":{"id":"ping-8","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000012","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (12, 1799798400000, 1799798400000, 0, 11, '["admin","ping-9",null]', '{"signal":{"id":"ping-9","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000013","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (13, 1799798400000, 1799798400000, 0, 12, '["admin","ping-10",null]', '{"signal":{"id":"ping-10","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000014","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (14, 1799798400000, 1799798400000, 0, 13, '["admin","ping-11",null]', '{"signal":{"id":"ping-11","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000015","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (15, 1799798400000, 1799798400000, 0, 14, '["admin","ping-12",null]', '{"signal":{"id":"ping-12","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000016","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (16, 1799798400000, 1799798400000, 0, 15, '["admin","ping-13",null]', '{"signal":{"id":"ping-13","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000017","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (17, 1799798400000, 1799798400000, 0, 16, '["admin","ping-14",null]', '{"signal":{"id":"ping-14","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000018","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (18, 1799798400000, 1799798400000, 0, 17, '["admin","ping-15",null]', '{"signal":{"id":"ping-15","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000019","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (19, 1799798400000, 1799798400000, 0, 18, '["admin","ping-16",null]', '{"signal":{"id":"ping-16","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000020","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (20, 1799798400000, 1799798400000, 0, 19, '["admin","ping-17",null]', '{"signal":{"id":"ping-17","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000021","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (21, 1799798400000, 1799798400000, 0, 20, '["admin","ping-18",null]', '{"signal":{"id":"ping-18","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000022","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (22, 1799798400000, 1799798400000, 0, 21, '["admin","ping-19",null]', '{"signal":{"id":"ping-19","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000023","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (23, 1799798400000, 1799798400000, 0, 22, '["admin","ping-20",null]', '{"signal":{"id":"ping-20","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000024","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (24, 1799798400000, 1799798400000, 0, 23, '["admin","ping-21",null]', '{"signal":{"id":"ping-21","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000025","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (25, 1799798400000, 1799798400000, 0, 24, '["admin","ping-22",null]', '{"signal":{"id":"ping-22","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000026","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (26, 1799798400000, 1799798400000, 0, 25, '["admin","ping-23",null]', '{"signal":{"id":"ping-23","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000027","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (27, 1799798400000, 1799798400000, 0, 26, '["admin","ping-24",null]', '{"signal":{"id":"ping-24","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000028","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (28, 1799798400000, 1799798400000, 0, 27, '["admin","ping-25",null]', '{"signal":{"id":"ping-25","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000029","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (29, 1799798400000, 1799798400000, 0, 28, '["admin","ping-26",null]', '{"signal":{"id":"ping-26","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000030","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (30, 1799798400000, 1799798400000, 0, 29, '["admin","ping-27",null]', '{"signal":{"id":"ping-27","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000031","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (31, 1799798400000, 1799798400000, 0, 30, '["admin","ping-28",null]', '{"signal":{"id":"ping-28","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000032","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (32, 1799798400000, 1799798400000, 0, 31, '["admin","ping-29",null]', '{"signal":{"id":"ping-29","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000033","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (33, 1799798400000, 1799798400000, 0, 32, '["admin","ping-30",null]', '{"signal":{"id":"ping-30","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000034","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (34, 1799798400000, 1799798400000, 0, 33, '["admin","ping-31",null]', '{"signal":{"id":"ping-31","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000035","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (35, 1799798400000, 1799798400000, 0, 34, '["admin","ping-32",null]', '{"signal":{"id":"ping-32","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000036","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (36, 1799798400000, 1799798400000, 0, 35, '["admin","ping-33",null]', '{"signal":{"id":"ping-33","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000037","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (37, 1799798400000, 1799798400000, 0, 36, '["admin","ping-34",null]', '{"signal":{"id":"ping-34","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000038","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (38, 1799798400000, 1799798400000, 0, 37, '["admin","ping-35",null]', '{"signal":{"id":"ping-35","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000039","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (39, 1799798400000, 1799798400000, 0, 38, '["admin","ping-36",null]', '{"signal":{"id":"ping-36","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000040","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (40, 1799798400000, 1799798400000, 0, 39, '["admin","ping-37",null]', '{"signal":{"id":"ping-37","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000041","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (41, 1799798400000, 1799798400000, 0, 40, '["admin","ping-38",null]', '{"signal":{"id":"ping-38","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000042","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (42, 1799798400000, 1799798400000, 0, 41, '["admin","ping-39",null]', '{"signal":{"id":"ping-39","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000043","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (43, 1799798400000, 1799798400000, 0, 42, '["admin","ping-40",null]', '{"signal":{"id":"ping-40","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000044","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (44, 1799798400000, 1799798400000, 0, 43, '["admin","ping-41",null]', '{"signal":{"id":"ping-41","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000045","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (45, 1799798400000, 1799798400000, 0, 44, '["admin","ping-42",null]', '{"signal":{"id":"ping-42","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000046","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (46, 1799798400000, 1799798400000, 0, 45, '["admin","ping-43",null]', '{"signal":{"id":"ping-43","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000047","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (47, 1799798400000, 1799798400000, 0, 46, '["admin","ping-44",null]', '{"signal":{"id":"ping-44","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000048","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (48, 1799798400000, 1799798400000, 0, 47, '["admin","ping-45",null]', '{"signal":{"id":"ping-45","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000049","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (49, 1799798400000, 1799798400000, 0, 48, '["admin","ping-46",null]', '{"signal":{"id":"ping-46","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000050","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (50, 1799798400000, 1799798400000, 0, 49, '["admin","ping-47",null]', '{"signal":{"id":"ping-47","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000051","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (51, 1799798400000, 1799798400000, 0, 50, '["admin","ping-48",null]', '{"signal":{"id":"ping-48","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000052","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (52, 1799798400000, 1799798400000, 0, 51, '["admin","ping-49",null]', '{"signal":{"id":"ping-49","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000053","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (53, 1799798400000, 1799798400000, 0, 52, '["admin","ping-50",null]', '{"signal":{"id":"ping-50","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000054","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (54, 1799798400000, 1799798400000, 0, 53, '["admin","ping-51",null]', '{"signal":{"id":"ping-51","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000055","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (55, 1799798400000, 1799798400000, 0, 54, '["admin","ping-52",null]', '{"signal":{"id":"ping-52","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000056","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (56, 1799798400000, 1799798400000, 0, 55, '["admin","ping-53",null]', '{"signal":{"id":"ping-53","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000057","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (57, 1799798400000, 1799798400000, 0, 56, '["admin","ping-54",null]', '{"signal":{"id":"ping-54","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000058","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (58, 1799798400000, 1799798400000, 0, 57, '["admin","ping-55",null]', '{"signal":{"id":"ping-55","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000059","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (59, 1799798400000, 1799798400000, 0, 58, '["admin","ping-56",null]', '{"signal":{"id":"ping-56","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000060","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (60, 1799798400000, 1799798400000, 0, 59, '["admin","ping-57",null]', '{"signal":{"id":"ping-57","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000061","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (61, 1799798400000, 1799798400000, 0, 60, '["admin","ping-58",null]', '{"signal":{"id":"ping-58","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000062","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (62, 1799798400000, 1799798400000, 0, 61, '["admin","ping-59",null]', '{"signal":{"id":"ping-59","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000063","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (63, 1799798400000, 1799798400000, 0, 62, '["admin","ping-60",null]', '{"signal":{"id":"ping-60","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000064","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (64, 1799798400000, 1799798400000, 0, 63, '["admin","ping-61",null]', '{"signal":{"id":"ping-61","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000065","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 32, null);
INSERT INTO log VALUES (65, 1799798400000, 1799798400000, 0, 64, '["admin","ping-62",null]', '{"signal":{"id":"ping-62","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000066","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (66, 1799798400000, 1799798400000, 0, 65, '["admin","ping-63",null]', '{"signal":{"id":"ping-63","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000067","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (67, 1799798400000, 1799798400000, 0, 66, '["admin","ping-64",null]', '{"signal":{"id":"ping-64","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000068","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (68, 1799798400000, 1799798400000, 0, 67, '["admin","ping-65",null]', '{"signal":{"id":"ping-65","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000069","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (69, 1799798400000, 1799798400000, 0, 68, '["admin","ping-66",null]', '{"signal":{"id":"ping-66","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000070","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (70, 1799798400000, 1799798400000, 0, 69, '["admin","ping-67",null]', '{"signal":{"id":"ping-67","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000071","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (71, 1799798400000, 1799798400000, 0, 70, '["admin","ping-68",null]', '{"signal":{"id":"ping-68","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000072","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (72, 1799798400000, 1799798400000, 0, 71, '["admin","ping-69",null]', '{"signal":{"id":"ping-69","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000073","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (73, 1799798400000, 1799798400000, 0, 72, '["admin","ping-70",null]', '{"signal":{"id":"ping-70","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000074","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (74, 1799798400000, 1799798400000, 0, 73, '["admin","ping-71",null]', '{"signal":{"id":"ping-71","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000075","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (75, 1799798400000, 1799798400000, 0, 74, '["admin","ping-72",null]', '{"signal":{"id":"ping-72","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000076","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (76, 1799798400000, 1799798400000, 0, 75, '["admin","ping-73",null]', '{"signal":{"id":"ping-73","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000077","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (77, 1799798400000, 1799798400000, 0, 76, '["admin","ping-74",null]', '{"signal":{"id":"ping-74","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000078","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (78, 1799798400000, 1799798400000, 0, 77, '["admin","ping-75",null]', '{"signal":{"id":"ping-75","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000079","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (79, 1799798400000, 1799798400000, 0, 78, '["admin","ping-76",null]', '{"signal":{"id":"ping-76","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000080","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (80, 1799798400000, 1799798400000, 0, 79, '["admin","ping-77",null]', '{"signal":{"id":"ping-77","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000081","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (81, 1799798400000, 1799798400000, 0, 80, '["admin","ping-78",null]', '{"signal":{"id":"ping-78","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000082","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
INSERT INTO log VALUES (82, 1799798400000, 1799798400000, 0, 81, '["admin","ping-79",null]', '{"signal":{"id":"ping-79","type":"ping","data":{"text":""},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000083","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 64, null);
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (2, 1799798400000, 3, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (3, 1799798400000, 4, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (4, 1799798400000, 5, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (5, 1799798400000, 6, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (6, 1799798400000, 7, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (7, 1799798400000, 8, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (8, 1799798400000, 9, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (9, 1799798400000, 10, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (10, 1799798400000, 11, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (11, 1799798400000, 12, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (12, 1799798400000, 13, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (13, 1799798400000, 14, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (14, 1799798400000, 15, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (15, 1799798400000, 16, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (16, 1799798400000, 17, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (17, 1799798400000, 18, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (18, 1799798400000, 19, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (19, 1799798400000, 20, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (20, 1799798400000, 21, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (21, 1799798400000, 22, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (22, 1799798400000, 23, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (23, 1799798400000, 24, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (24, 1799798400000, 25, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (25, 1799798400000, 26, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (26, 1799798400000, 27, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (27, 1799798400000, 28, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (28, 1799798400000, 29, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (29, 1799798400000, 30, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (30, 1799798400000, 31, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (31, 1799798400000, 32, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (32, 1799798400000, 33, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (33, 1799798400000, 34, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (34, 1799798400000, 35, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (35, 1799798400000, 36, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (36, 1799798400000, 37, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (37, 1799798400000, 38, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (38, 1799798400000, 39, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (39, 1799798400000, 40, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (40, 1799798400000, 41, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (41, 1799798400000, 42, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (42, 1799798400000, 43, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (43, 1799798400000, 44, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (44, 1799798400000, 45, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (45, 1799798400000, 46, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (46, 1799798400000, 47, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (47, 1799798400000, 48, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (48, 1799798400000, 49, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (49, 1799798400000, 50, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (50, 1799798400000, 51, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (51, 1799798400000, 52, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (52, 1799798400000, 53, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (53, 1799798400000, 54, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (54, 1799798400000, 55, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (55, 1799798400000, 56, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (56, 1799798400000, 57, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (57, 1799798400000, 58, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (58, 1799798400000, 59, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (59, 1799798400000, 60, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (60, 1799798400000, 61, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (61, 1799798400000, 62, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (62, 1799798400000, 63, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (63, 1799798400000, 64, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (64, 1799798400000, 65, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (65, 1799798400000, 66, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (66, 1799798400000, 67, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (67, 1799798400000, 68, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (68, 1799798400000, 69, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (69, 1799798400000, 70, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (70, 1799798400000, 71, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (71, 1799798400000, 72, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (72, 1799798400000, 73, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (73, 1799798400000, 74, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (74, 1799798400000, 75, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (75, 1799798400000, 76, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (76, 1799798400000, 77, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (77, 1799798400000, 78, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (78, 1799798400000, 79, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (79, 1799798400000, 80, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (80, 1799798400000, 81, 0, 'pinged', '"private"', '""');
INSERT INTO events VALUES (81, 1799798400000, 82, 0, 'pinged', '"private"', '""');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","events","agent","kv","log_keys"]', '{"address":{"space":"default","type":"clerk","id":"reader"},"incarnation":1799020800000,"stem":"mygij9c0000000000003","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":1}', '{"rules":["hear","read","pass on","rush"],"keys":{},"known":[]}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('last deliveries', 'a6vgky6qieig', '["mygij9c0000000000002-2-1"]');
CREATE TABLE `log_keys` (
	`start` integer PRIMARY KEY NOT NULL,
	`entries` text NOT NULL
);
INSERT INTO log_keys VALUES (0, ' 1yu93g:k 2zto23:h 4q76z3:p 513p2y:w 5ok1zl:v 7adxuq:a 8txygw:j aodadl:q cfj4ac:r j9q138:9 jm9q4a:b qajo2t:t qfjnan:m tn62ei:n tvzpc6:5 xxgtkh:e 10mqdc0:7 113epzd:c 1305j1s:o 140xayg:8 16edc27:l 16yqn14:3 18flzq5:i 18yfwhm:g 1dg6cnj:f 1efanff:6 1fim4ov:d 1n20le4:s 1r40iu3:u 1ualih4:4 5gmzw0:18 8hde7k:z 9m6rz2:x bbn0f6:1q ht5rx9:1p nbkmcx:1s o7ba84:1j p41ova:1l sdb4iw:1g uu3bi4:15 vb9uaj:1h w147bp:1c xnghyh:14 ydyaik:1d ypsxk3:1e 11qpm9r:11 127s4ju:1b 131ycap:10 13lk6rk:1k 16j3i16:1i 17p98bx:1f 1a1osz5:17 1ch2xne:1o 1f6dm9r:13 1gdb31a:y 1gupk6d:12 1hbtvxq:1n 1kts8wv:19 1max54e:1r 1mcvvr4:16 1u20u2z:1m 1vcv0fb:1a');

-- object {"name":"default/aide/ana","alarm":1799917200000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799798400000, 1799798400000, 0, 0, null, '{"signal":{"id":"mytdhxc0000000000086-1","type":"$created","data":{},"at":1799798400000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000084","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799798400000, 1799798400000, 0, 0, '["admin","00000000-0000-4000-8000-000000000084","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000084","type":"$message","data":{"text":"I am allergic to penicillin","user":"ana","session":"ana","timeZone":"Asia/Tokyo","base":"http://simulator.test","seen":{"through":0}},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000084","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799798400000, 1799798400000, 0, 0, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000084","type":"$message","data":{"text":"I am allergic to penicillin","user":"ana","session":"ana","timeZone":"Asia/Tokyo","base":"http://simulator.test"},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000084","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799798400000, 1799798400000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000084","type":"$message","data":{"text":"I am allergic to penicillin","user":"ana","session":"ana","timeZone":"Asia/Tokyo","base":"http://simulator.test"},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000084","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0}}');
INSERT INTO log VALUES (5, 1799798400000, 1799798400000, 1, 1, '["admin","00000000-0000-4000-8000-000000000087",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000087","type":"prescribe","data":{"patient":"ana","pill":"iron","zone":"Asia/Tokyo"},"at":1799798400000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000087","hops":0},"rules":[{"name":"prescribe","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0}}');
INSERT INTO log VALUES (6, 1799881200000, 1799881200000, 1, 2, null, '{"signal":{"id":"mytdhxc0000000000086-6","type":"$time","data":{},"at":1799881200000,"from":{"kind":"runtime"},"trace":"mytdhxc0000000000086-6","hops":0},"events":1,"rules":[{"name":"take a dose","facts":[["dose","dose"]]}],"firings":[[0,1,5,0]]}', 0, '{"usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0}}');
INSERT INTO log VALUES (7, 1799884800000, 1799884800000, 1, 2, '["admin","00000000-0000-4000-8000-000000000088",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000088","type":"$remember","data":{"text":"Prefers mornings","pinned":true,"user":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000088","hops":0}}', 0, '{"usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0}}');
INSERT INTO log VALUES (8, 1799884800000, 1799884800000, 1, 2, '["admin","00000000-0000-4000-8000-000000000089","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000089","type":"$message","data":{"text":"I keep bees","user":"ana","session":"ana","base":"http://simulator.test","seen":{"question":"mytdhxc0000000000086-6-1","last":true,"through":2}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000089","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0}}');
INSERT INTO log VALUES (9, 1799884800000, 1799884800000, 1, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000089","type":"$message","data":{"text":"I keep bees","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000089","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0}}');
INSERT INTO log VALUES (10, 1799884800000, 1799884800000, 1, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000089","type":"$message","data":{"text":"I keep bees","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000089","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":112,"outputTokens":8,"totalTokens":120,"cost":0}}');
INSERT INTO log VALUES (11, 1799884800000, 1799884800000, 1, 2, null, '{"signal":{"id":"mytdhxc0000000000086-11","type":"$note","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"mytdhxc0000000000086-11","hops":0,"cause":{"cycle":8,"firing":0},"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, '{"usage":{"calls":2,"inputTokens":112,"outputTokens":8,"totalTokens":120,"cost":0}}');
INSERT INTO log VALUES (12, 1799884800000, 1799884800000, 1, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000089","type":"$message","data":{"text":"I keep bees","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000089","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply","toolCalls":[{"name":"add_note","input":{"text":"Keeps bees"},"output":"Pinned as 91am86zj."}]}', 0, '{"usage":{"calls":2,"inputTokens":112,"outputTokens":8,"totalTokens":120,"cost":0}}');
INSERT INTO log VALUES (13, 1799884800000, 1799884800000, 1, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000089","type":"$message","data":{"text":"I keep bees","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000089","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"note","id":"b1bs1bl1"},{"kind":"note","id":"91am86zj"}],"toolCalls":[{"name":"add_note","input":{"text":"Keeps bees"},"output":"Pinned as 91am86zj."}]}', 0, '{"usage":{"calls":3,"inputTokens":256,"outputTokens":10,"totalTokens":266,"cost":0}}');
INSERT INTO log VALUES (14, 1799884800000, 1799884800000, 1, 3, '["admin","00000000-0000-4000-8000-000000000090","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000090","type":"$message","data":{"text":"Remind me","user":"ana","session":"ana","base":"http://simulator.test","seen":{"through":3}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000090","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":3,"inputTokens":256,"outputTokens":10,"totalTokens":266,"cost":0}}');
INSERT INTO log VALUES (15, 1799884800000, 1799884800000, 1, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000090","type":"$message","data":{"text":"Remind me","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000090","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":3,"inputTokens":256,"outputTokens":10,"totalTokens":266,"cost":0}}');
INSERT INTO log VALUES (16, 1799884800000, 1799884800000, 1, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000090","type":"$message","data":{"text":"Remind me","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000090","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":4,"inputTokens":422,"outputTokens":23,"totalTokens":445,"cost":0}}');
INSERT INTO log VALUES (17, 1799884800000, 1799884800000, 2, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000090","type":"$message","data":{"text":"Remind me","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000090","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"set_reminder"}', 0, '{"usage":{"calls":4,"inputTokens":422,"outputTokens":23,"totalTokens":445,"cost":0}}');
INSERT INTO log VALUES (18, 1799884800000, 1799884800000, 2, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000090","type":"$message","data":{"text":"Remind me","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000090","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":4,"inputTokens":422,"outputTokens":23,"totalTokens":445,"cost":0}}');
INSERT INTO log VALUES (19, 1799884800000, 1799884800000, 2, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000090","type":"$message","data":{"text":"Remind me","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000090","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply","toolCalls":[{"name":"set_reminder","input":{"text":"Stretch","repeat":"daily","time":"18:00"},"output":"{\"id\":\"iugf6u2t\",\"text\":\"Stretch\",\"repeat\":\"daily\",\"time\":\"18:00\",\"zone\":\"Asia/Tokyo\",\"next\":\"2027-01-14 18:00\"}"}]}', 0, '{"usage":{"calls":4,"inputTokens":422,"outputTokens":23,"totalTokens":445,"cost":0}}');
INSERT INTO log VALUES (20, 1799884800000, 1799884800000, 2, 4, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000090","type":"$message","data":{"text":"Remind me","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000090","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"note","id":"b1bs1bl1"},{"kind":"note","id":"91am86zj"}],"toolCalls":[{"name":"set_reminder","input":{"text":"Stretch","repeat":"daily","time":"18:00"},"output":"{\"id\":\"iugf6u2t\",\"text\":\"Stretch\",\"repeat\":\"daily\",\"time\":\"18:00\",\"zone\":\"Asia/Tokyo\",\"next\":\"2027-01-14 18:00\"}"}]}', 0, '{"usage":{"calls":5,"inputTokens":661,"outputTokens":25,"totalTokens":686,"cost":0}}');
INSERT INTO log VALUES (21, 1799884800000, 1799884800000, 2, 4, '["admin","00000000-0000-4000-8000-000000000091","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000091","type":"$message","data":{"text":"What is this?","attachments":[{"kind":"image","mediaType":"image/gif","name":"rash.gif","size":27}],"user":"ana","session":"ana","base":"http://simulator.test","seen":{"through":4}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000091","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, '{"usage":{"calls":5,"inputTokens":661,"outputTokens":25,"totalTokens":686,"cost":0}}');
INSERT INTO log VALUES (22, 1799884800000, 1799884800000, 2, 4, null, '{"signal":{"id":"mytdhxc0000000000086-22","type":"$intake","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"mytdhxc0000000000086-22","hops":0}}', 0, '{"usage":{"calls":5,"inputTokens":661,"outputTokens":25,"totalTokens":686,"cost":0}}');
INSERT INTO log VALUES (23, 1799884800000, 1799884800000, 2, 4, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000091","type":"$message","data":{"text":"What is this?","attachments":[{"kind":"image","file":"mytdhxc0000000000086-21-2","mediaType":"image/gif","name":"rash.gif","size":27}],"user":"ana","session":"ana","base":"http://simulator.test","seen":{"through":4}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000091","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":5,"inputTokens":661,"outputTokens":25,"totalTokens":686,"cost":0}}');
INSERT INTO log VALUES (24, 1799884800000, 1799884800000, 2, 4, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000091","type":"$message","data":{"text":"What is this?","attachments":[{"kind":"image","file":"mytdhxc0000000000086-21-2","mediaType":"image/gif","name":"rash.gif","size":27}],"user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000091","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":5,"inputTokens":661,"outputTokens":25,"totalTokens":686,"cost":0}}');
INSERT INTO log VALUES (25, 1799884800000, 1799884800000, 2, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000091","type":"$message","data":{"text":"What is this?","attachments":[{"kind":"image","file":"mytdhxc0000000000086-21-2","mediaType":"image/gif","name":"rash.gif","size":27}],"user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000091","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"note","id":"b1bs1bl1"},{"kind":"note","id":"91am86zj"}]}', 0, '{"usage":{"calls":6,"inputTokens":884,"outputTokens":27,"totalTokens":911,"cost":0}}');
INSERT INTO log VALUES (26, 1799884800000, 1799884800000, 2, 5, '["admin","00000000-0000-4000-8000-000000000092",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000092","type":"$remember","data":{"text":"Has called twice","user":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000092","hops":0}}', 0, '{"usage":{"calls":6,"inputTokens":884,"outputTokens":27,"totalTokens":911,"cost":0}}');
INSERT INTO log VALUES (27, 1799884800000, 1799884800000, 2, 5, '["admin","00000000-0000-4000-8000-000000000093","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000093","type":"$message","data":{"text":"Any offers?","user":"ana","session":"ana","base":"http://simulator.test","seen":{"through":5}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000093","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":6,"inputTokens":884,"outputTokens":27,"totalTokens":911,"cost":0}}');
INSERT INTO log VALUES (28, 1799884800000, 1799884800000, 2, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000093","type":"$message","data":{"text":"Any offers?","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000093","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":6,"inputTokens":884,"outputTokens":27,"totalTokens":911,"cost":0}}');
INSERT INTO log VALUES (29, 1799884800000, 1799884800000, 2, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000093","type":"$message","data":{"text":"Any offers?","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000093","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":7,"inputTokens":1114,"outputTokens":31,"totalTokens":1145,"cost":0}}');
INSERT INTO log VALUES (30, 1799884800000, 1799884800000, 2, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000093","type":"$message","data":{"text":"Any offers?","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000093","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply","toolCalls":[{"name":"offers","input":{"city":"Split"},"output":{"city":"Split","code":"OFFER-71"}}]}', 0, '{"usage":{"calls":7,"inputTokens":1114,"outputTokens":31,"totalTokens":1145,"cost":0}}');
INSERT INTO log VALUES (31, 1799884800000, 1799884800000, 2, 6, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000093","type":"$message","data":{"text":"Any offers?","user":"ana","session":"ana","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000093","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"note","id":"b1bs1bl1"},{"kind":"note","id":"91am86zj"},{"kind":"note","id":"d1bg0721"}],"toolCalls":[{"name":"offers","input":{"city":"Split"},"output":{"city":"Split","code":"OFFER-71"}}]}', 0, '{"usage":{"calls":9,"inputTokens":1383,"outputTokens":35,"totalTokens":1418,"cost":0}}');
INSERT INTO log VALUES (32, 1799884829000, 1799884829000, 2, 7, '[["channel","sms"],"554 LINK-6YCD-XCS5-JFDY 1799884829000",null]', '{"signal":{"id":"554 LINK-6YCD-XCS5-JFDY 1799884829000","type":"$message","data":{"text":"","source":{"id":"554 LINK-6YCD-XCS5-JFDY 1799884829000","at":1799884829000},"linking":"linked","user":"ana","session":"sms::554:","contact":{"recipient":"554","channel":"sms","user":"ana"},"seen":{"through":0}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000151","hops":0,"origin":{"agent":"aide/ana","user":"ana","contact":{"recipient":"554","channel":"sms","user":"ana"}}},"events":1}', 0, '{"usage":{"calls":9,"inputTokens":1383,"outputTokens":35,"totalTokens":1418,"cost":0}}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('notes:ana', '000000000026:000000000000', '{"id":26,"rank":0,"at":1799884800000,"note":"Has called twice","source":{"by":"request"},"cause":{"cycle":26,"firing":0,"incarnation":1799798400000},"key":"d1bg0721"}');
INSERT INTO kv VALUES ('people', 'ana', '{"pinned":[{"id":7,"rank":0,"at":1799884800000,"note":"Prefers mornings","source":{"by":"request"},"cause":{"cycle":7,"firing":0,"incarnation":1799798400000},"key":"b1bs1bl1","pinned":true},{"id":11,"rank":0,"at":1799884800000,"note":"Keeps bees","source":{"by":"model","session":"ana"},"cause":{"cycle":11,"firing":0,"incarnation":1799798400000},"key":"91am86zj","pinned":true}],"archived":true}');
INSERT INTO kv VALUES ('speech', '0001799888400000/27/', '"audio/wav"');
INSERT INTO kv VALUES ('speech', '0001799888400000/27/0000000000000000', '"UklGRi4uLi5XQVZFVGhlcmUgaXMgb25lLg=="');
INSERT INTO kv VALUES ('time zones', 'ana', '"Asia/Tokyo"');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ana', 2, 'ana', 'done', '{"at":1799798400000,"text":"I am allergic to penicillin","lines":[{"seq":1,"text":"A reply."}],"logged":{"cycles":[[3,4]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('ana', 6, 'ana', 'done', '{"at":1799881200000,"text":null,"lines":[{"seq":2,"text":"2027-01-14: iron","buttons":["Taken"],"question":"mytdhxc0000000000086-6-1"}]}');
INSERT INTO turns VALUES ('ana', 8, 'ana', 'done', '{"at":1799884800000,"text":"I keep bees","lines":[{"seq":3,"text":"Noted."}],"logged":{"cycles":[[9,10],[12,13]]},"toolCalls":[{"name":"add_note","input":{"text":"Keeps bees"},"output":"Pinned as 91am86zj."}],"model":"scripted","usage":{"calls":2,"inputTokens":237,"outputTokens":8,"totalTokens":245,"cost":0},"result":null,"duration":0}');
INSERT INTO turns VALUES ('ana', 14, 'ana', 'done', '{"at":1799884800000,"text":"Remind me","lines":[{"seq":4,"text":"I will."}],"logged":{"cycles":[[15,20]]},"toolCalls":[{"name":"set_reminder","input":{"text":"Stretch","repeat":"daily","time":"18:00"},"output":"{\"id\":\"iugf6u2t\",\"text\":\"Stretch\",\"repeat\":\"daily\",\"time\":\"18:00\",\"zone\":\"Asia/Tokyo\",\"next\":\"2027-01-14 18:00\"}"}],"model":"scripted","usage":{"calls":2,"inputTokens":405,"outputTokens":15,"totalTokens":420,"cost":0},"result":null,"duration":0}');
INSERT INTO turns VALUES ('ana', 21, 'ana', 'done', '{"at":1799884800000,"text":"What is this?","attachments":[{"kind":"image","file":"mytdhxc0000000000086-21-2","mediaType":"image/gif","name":"rash.gif","size":27}],"lines":[{"seq":5,"text":"A reply."}],"logged":{"cycles":[[21,21],[23,25]],"events":[]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":223,"outputTokens":2,"totalTokens":225,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('ana', 27, 'ana', 'done', '{"at":1799884800000,"text":"Any offers?","lines":[{"seq":6,"text":"There is one."}],"logged":{"cycles":[[28,31]]},"toolCalls":[{"name":"offers","input":{"city":"Split"},"output":{"city":"Split","code":"OFFER-71"}}],"model":"scripted","usage":{"calls":2,"inputTokens":499,"outputTokens":8,"totalTokens":507,"cost":0},"result":null,"duration":0}');
INSERT INTO turns VALUES ('sms::554:', 32, 'ana', 'done', '{"at":1799884829000,"text":null,"lines":[{"seq":7,"text":"This chat is now linked to the account ana. If that is not yours, send UNLINK."}],"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ana', '{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799798400000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":6,"asked":2,"askedOfAll":2,"toOwner":{"last":2,"latest":{"id":"mytdhxc0000000000086-6-1","seq":2,"at":1799881200000}},"offers":[{"id":"mytdhxc0000000000086-6-1","seq":2,"text":"2027-01-14: iron","buttons":["Taken"],"values":["2027-01-14"]}]}}', '{"revision":34,"epoch":1,"through":27,"logged":{},"written":1799884803000}');
INSERT INTO sessions VALUES ('sms::554:', '{"owner":"ana","contact":{"recipient":"554","channel":"sms","user":"ana"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000,"shown":{"last":7}}', '{"revision":3,"epoch":31,"through":32,"logged":{},"written":1799884832000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","kv","turns","sessions","agent","steps","events","facts","timers","search_collections","search","files","file_parts"]', '{"address":{"space":"default","type":"aide","id":"ana"},"incarnation":1799798400000,"stem":"mytdhxc0000000000086","createdAt":1799798400000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"ana","wroteInPrivate":true,"contact":{"recipient":"554","channel":"sms","user":"ana"}},"channel":true,"writer":"ana"},"indexed":"p4n3zl85w7w2","revision":5,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799798400000, 4, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (2, 1799881200000, 6, 0, 'message', '{"user":"ana"}', '{"text":"2027-01-14: iron","buttons":["Taken"],"question":"mytdhxc0000000000086-6-1","session":"ana","user":"ana"}');
INSERT INTO events VALUES (3, 1799884800000, 13, 0, 'message', '{"user":"ana"}', '{"text":"Noted.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (4, 1799884800000, 20, 0, 'message', '{"user":"ana"}', '{"text":"I will.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (5, 1799884800000, 25, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (6, 1799884800000, 31, 0, 'message', '{"user":"ana"}', '{"text":"There is one.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (7, 1799884829000, 32, 0, 'message', '{"user":"ana"}', '{"text":"This chat is now linked to the account ana. If that is not yours, send UNLINK.","session":"sms::554:","user":"ana"}');
CREATE TABLE `facts` (
	`type` text NOT NULL,
	`id` integer NOT NULL,
	`key` text,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`type`, `id`)
) WITHOUT ROWID;
INSERT INTO facts VALUES ('dose', 1, '["ana","iron"]', 5, 0, '{"patient":"ana","pill":"iron","zone":"Asia/Tokyo"}');
INSERT INTO facts VALUES ('systole.reminder', 2, null, 17, -1, '{"user":"ana","id":"iugf6u2t","text":"Stretch","to":{"channel":"chat","recipient":"ana","thread":"ana"},"when":{"at":"18:00"},"zone":"Asia/Tokyo"}');
CREATE INDEX `facts_key` ON `facts` (`type`,`key`) WHERE key is not null;
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('f', 1800576000000, 1376256, '{"kind":"hear","id":"mytdhxc0000000000086-21","signal":{"id":"mytdhxc0000000000086-21","type":"$expired-files","data":{},"at":1800576000000,"from":{"kind":"runtime"},"trace":"mytdhxc0000000000086-21","hops":0}}');
INSERT INTO timers VALUES ('m["systole.recurring reminder",2]', 1799917200000, 0, '{"day":20832}');
INSERT INTO timers VALUES ('m["take a dose",1]', 1799967600000, 0, '{"day":20833,"last":20832}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE search_collections (number integer PRIMARY KEY, name text NOT NULL);
INSERT INTO search_collections VALUES (1, 'exchanges:ana');
INSERT INTO search_collections VALUES (2, 'lines:ana');
CREATE UNIQUE INDEX search_collections_name ON search_collections (name);
CREATE VIRTUAL TABLE search USING fts5(tokens, data UNINDEXED, tokenize=ascii, detail=none, columnsize=0);
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663295, 'ts7azh515lr99v wvwr61kxb wt1op1lnt w03ej555r w21mcvpdo wxnv34ayt', '[2,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663296, 'ts7azh515lr99v w31uqrwll widb777f7 wp337h2hz w21mcvpdo wxnv34ayt', '[8,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663297, 'ts7azh515lr99v wz14d07qq w21mcvpdo wxnv34ayt', '[14,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663298, 'ts7azh515lr99v wtm6rnptc w7ucyezi4 wj7zymize w03ej555r w21mcvpdo wxnv34ayt', '[21,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (167772161, 't117j9ey4mk9g2 wu811vio4 wz12pt6gg wuv1ojgik wil4bsk9f w1l9iz5vg', '[6,"ana"]');
CREATE TABLE `files` (
	`id` text PRIMARY KEY NOT NULL,
	`mediaType` text NOT NULL,
	`name` text,
	`size` integer NOT NULL,
	`expires` integer NOT NULL,
	`user` text,
	`session` text,
	`readers` text NOT NULL
) WITHOUT ROWID;
INSERT INTO files VALUES ('mytdhxc0000000000086-21-2', 'image/gif', 'rash.gif', 27, 1800576000000, 'ana', 'ana', '[]');
CREATE TABLE `file_parts` (
	`id` text NOT NULL,
	`part` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`id`, `part`)
) WITHOUT ROWID;
INSERT INTO file_parts VALUES ('mytdhxc0000000000086-21-2', 0, 'R0lGODlhLCBhIHBpY3R1cmUgb2YgYSByYXNo');

-- object {"name":"default/$hub/documents:aide"}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799798400000, 0, 0, 0, null, null, 0, null);
CREATE TABLE documents (name text PRIMARY KEY, summary text NOT NULL, version text NOT NULL) WITHOUT ROWID;
INSERT INTO documents VALUES ('returns', '{"name":"returns","title":"Returns","characters":34,"passages":1,"updatedAt":1799798400000}', 'da0790ec7c818301dc760edd6bf10f74762486cb1b348486e0e5c1435b9157ea');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('documents', 'returns', '"# Returns\n\nA refund takes 14 days."');
CREATE TABLE search_collections (number integer PRIMARY KEY, name text NOT NULL);
INSERT INTO search_collections VALUES (1, 'passages');
CREATE UNIQUE INDEX search_collections_name ON search_collections (name);
CREATE VIRTUAL TABLE search USING fts5(tokens, data UNINDEXED, tokenize=ascii, detail=none, columnsize=0);
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663297, 't1t8rydq1w6tvcr wmlac1gwp w51g207go wi1c5w2zo w0ir02ae8 wh76o8w9r', '{"headings":["Returns"],"text":"A refund takes 14 days.","name":"returns"}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","documents","kv","search_collections","search","agent"]', '{"address":{"space":"default","type":"$hub","id":"documents:aide"},"incarnation":1799798400000,"stem":"","createdAt":1799798400000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0}}', '{"rules":[],"keys":{}}');

-- object {"name":"default/aide/bo","alarm":1802476800000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"myusxs00000000000095-1","type":"$created","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000094","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884800000, 1799884800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000094","bo"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000094","type":"$message","data":{"text":"Pay it","user":"bo","session":"bo","base":"http://simulator.test","seen":{"through":0}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000094","hops":0,"origin":{"agent":"aide/bo","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000094","type":"$message","data":{"text":"Pay it","user":"bo","session":"bo","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000094","hops":0,"origin":{"agent":"aide/bo","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000094","type":"$message","data":{"text":"Pay it","user":"bo","session":"bo","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000094","hops":0,"origin":{"agent":"aide/bo","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"events":1,"step":"reply","toolCalls":[{"name":"pay","input":{"amount":89},"unfinished":true}]}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":4,"totalTokens":15,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('bo', 2, 'bo', 'done', '{"at":1799884800000,"text":"Pay it","lines":[{"seq":1,"text":"May I go ahead with \"pay\"?\namount: 89","buttons":["Yes","No"],"question":"q1ec1z7ixdy653"}],"logged":{"cycles":[[3,4]]},"toolCalls":[{"name":"pay","input":{"amount":89},"unfinished":true}],"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":4,"totalTokens":15,"cost":0},"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('bo', '{"owner":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[{"id":"myusxs00000000000095-2-turn","flow":"$reply","message":"Pay it","waits":[{"key":"0/reply:1/pay:1/approval:1","kind":"question","line":{"text":"May I go ahead with \"pay\"?\namount: 89","buttons":["Yes","No"]},"consent":"approval","due":1802476800000}],"busy":false,"failures":0,"revision":2}],"variables":{},"approvals":[],"shown":{"last":1,"latest":{"id":"q1ec1z7ixdy653","seq":1,"at":1799884800000,"awaited":true},"asked":1,"offers":[{"id":"q1ec1z7ixdy653","seq":1,"text":"May I go ahead with \"pay\"?\namount: 89","buttons":["Yes","No"],"awaited":true}]}}', '{"revision":5,"epoch":1,"through":2,"logged":{},"written":1799884801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events","timers"]', '{"address":{"space":"default","type":"aide","id":"bo"},"incarnation":1799884800000,"stem":"myusxs00000000000095","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"bo","wroteInPrivate":true},"writer":"bo"},"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('myusxs00000000000095-2-turn', '0/%24look%20up:1', '{"kind":"effect","value":{"embedding":{"$undefined":true},"sources":[],"failures":[]},"order":1}');
INSERT INTO steps VALUES ('myusxs00000000000095-2-turn', '0/reply:1/%24call:1', '{"kind":"value","order":3}');
INSERT INTO steps VALUES ('myusxs00000000000095-2-turn', '0/reply:1/model:1', '{"kind":"thought","value":{"text":"","toolCalls":[{"id":"call-1","name":"pay","input":{"amount":89}}],"message":{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call-1","toolName":"pay","input":{"amount":89}}],"providerOptions":{"systole":{"author":"systole scripted"}}},"at":1799884800000},"order":2}');
INSERT INTO steps VALUES ('myusxs00000000000095-2-turn', '0/reply:1/pay:1/input:1', '{"kind":"value","value":{"amount":89},"order":4}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884800000, 4, 0, 'message', '{"user":"bo"}', '{"text":"May I go ahead with \"pay\"?\namount: 89","buttons":["Yes","No"],"question":"q1ec1z7ixdy653","session":"bo","user":"bo"}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('sbo', 1802476800000, 262144, '{"kind":"chat","id":"myusxs00000000000095-4-2","session":"bo","input":{"kind":"timeout"},"origin":{"id":"myusxs00000000000095-4-2","type":"$timeout","data":{},"at":1799884800000,"from":{"kind":"agent","agent":"aide/bo"},"trace":"00000000-0000-4000-8000-000000000094","hops":0,"cause":{"agent":"aide/bo","incarnation":1799884800000,"cycle":4,"firing":0}}}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);

-- object {"name":"default/aide/cy"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"myusxs00000000000097-1","type":"$created","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000096","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884800000, 1799884800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000096","cy"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000096","type":"$apply","data":{"text":"","user":"cy","session":"cy","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000096","hops":0,"origin":{"agent":"aide/cy","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000096","type":"$apply","data":{"text":"","user":"cy","session":"cy","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000096","hops":0,"origin":{"agent":"aide/cy","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}},"events":1,"step":"booking"}', 0, null);
INSERT INTO log VALUES (4, 1799884800000, 1799884800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000098","cy"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000098","type":"$message","data":{"text":"Mira","user":"cy","session":"cy","base":"http://simulator.test","seen":{"open":["qoqe693zqbj4w"],"question":"qoqe693zqbj4w","last":true,"through":1}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000098","hops":0,"origin":{"agent":"aide/cy","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (5, 1799884800000, 1799884800000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000098","type":"$message","data":{"text":"Mira","user":"cy","session":"cy","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000098","hops":0,"origin":{"agent":"aide/cy","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}},"events":1,"step":"booking"}', 0, null);
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('cy', 2, 'cy', 'done', '{"at":1799884800000,"text":null,"lines":[{"seq":1,"text":"Who is it for?"}],"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('cy', 4, 'cy', 'done', '{"at":1799884800000,"text":"Mira","lines":[{"seq":2,"text":"How many guests?"}],"duration":0,"logged":{"cycles":[[5,5]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('cy', '{"owner":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[{"id":"myusxs00000000000097-2-turn","flow":"booking","message":null,"waits":[{"key":"0/table:1/guests:1","kind":"question","line":{"text":"How many guests?"}}],"busy":false,"failures":0,"revision":2}],"variables":{},"approvals":[],"shown":{"last":2,"latest":{"id":"q1tyieq6ofmeaf","seq":2,"at":1799884800000,"awaited":true},"asked":2}}', '{"revision":8,"epoch":1,"through":4,"logged":{},"written":1799884801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events"]', '{"address":{"space":"default","type":"aide","id":"cy"},"incarnation":1799884800000,"stem":"myusxs00000000000097","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"cy","wroteInPrivate":true},"writer":"cy"},"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('myusxs00000000000097-2-turn', '0/table:1/floor:1+default', '{"kind":"value","value":1,"order":1}');
INSERT INTO steps VALUES ('myusxs00000000000097-2-turn', '0/table:1/name:1', '{"kind":"answer","value":{"text":"Mira","at":1799884800000,"input":"Mira"},"order":2}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884800000, 3, 0, 'message', '{"user":"cy"}', '{"text":"Who is it for?","session":"cy","user":"cy"}');
INSERT INTO events VALUES (2, 1799884800000, 5, 0, 'message', '{"user":"cy"}', '{"text":"How many guests?","session":"cy","user":"cy"}');

-- object {"name":"default/aide/di"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"myusxs00000000000100-1","type":"$created","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000099","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884800000, 1799884800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000099","di"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000099","type":"$message","data":{"text":"I want a person","user":"di","session":"di","base":"http://simulator.test","seen":{"through":0}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000099","hops":0,"origin":{"agent":"aide/di","user":"di","contact":{"channel":"chat","recipient":"di","thread":"di"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000099","type":"$message","data":{"text":"I want a person","user":"di","session":"di","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000099","hops":0,"origin":{"agent":"aide/di","user":"di","contact":{"channel":"chat","recipient":"di","thread":"di"}}},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000099","type":"$message","data":{"text":"I want a person","user":"di","session":"di","base":"http://simulator.test"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000099","hops":0,"origin":{"agent":"aide/di","user":"di","contact":{"channel":"chat","recipient":"di","thread":"di"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
INSERT INTO log VALUES (5, 1799884800000, 1799884800000, 0, 2, '["admin","00000000-0000-4000-8000-000000000101",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000101","type":"$hold","data":{},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000101","hops":0},"events":1}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
INSERT INTO log VALUES (6, 1799884800000, 1799884800000, 0, 3, '["admin","00000000-0000-4000-8000-000000000102","di"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000102","type":"$message","data":{"text":"Is anyone there?","user":"di","session":"di","base":"http://simulator.test","seen":{"through":1}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000102","hops":0,"origin":{"agent":"aide/di","user":"di","contact":{"channel":"chat","recipient":"di","thread":"di"}}},"events":1,"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('di', 2, 'di', 'done', '{"at":1799884800000,"text":"I want a person","lines":[{"seq":1,"text":"A reply."}],"logged":{"cycles":[[3,4]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('di', 6, 'di', 'done', '{"at":1799884800000,"text":"Is anyone there?","lines":[],"duration":0,"logged":{"events":[[3,3]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('di', '{"owner":"di","contact":{"channel":"chat","recipient":"di","thread":"di"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1},"hold":{"since":1799884800000,"reason":"Legal","deferred":[],"waitingSince":1799884800000}}', '{"revision":10,"epoch":1,"through":6,"logged":{"events":[[2,2]]},"written":1799884800000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events"]', '{"address":{"space":"default","type":"aide","id":"di"},"incarnation":1799884800000,"stem":"myusxs00000000000100","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"di","wroteInPrivate":true},"writer":"di"},"indexed":"p4n3zl85w7w2","revision":3,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884800000, 4, 0, 'message', '{"user":"di"}', '{"text":"A reply.","session":"di","user":"di"}');
INSERT INTO events VALUES (2, 1799884800000, 5, 0, 'session.held', '"private"', '{"session":"di","user":"di","since":1799884800000,"reason":"Legal","waitingSince":null,"until":null}');
INSERT INTO events VALUES (3, 1799884800000, 6, 0, 'session.message', '"private"', '{"session":"di","user":"di","turn":6,"text":"Is anyone there?"}');

-- object {"name":"default/companion/ana","alarm":1799884899000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('embed:ana', 1, -1, 1, 'version-0', 1799884876000, '{"kind":"embed","user":"ana"}');
INSERT INTO jobs VALUES ('summary:ana', 1, -1, 1, 'version-0', 1799884876000, '{"kind":"summary","user":"ana"}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"myusxs00000000000104-1","type":"$created","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000103","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884800000, 1799884800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000103","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000103","type":"$message","data":{"text":"I have a poodle","user":"ana","session":"ana","seen":{"through":0}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000103","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000103","type":"$message","data":{"text":"I have a poodle","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000103","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
INSERT INTO log VALUES (4, 1799884800000, 1799884800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000105","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000105","type":"$message","data":{"text":"It rains","user":"ana","session":"ana","seen":{"through":1}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000105","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
INSERT INTO log VALUES (5, 1799884800000, 1799884800000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000105","type":"$message","data":{"text":"It rains","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000105","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":3,"inputTokens":218,"outputTokens":11,"totalTokens":229,"cost":0}}');
INSERT INTO log VALUES (6, 1799884800000, 1799884800000, 0, 2, '["admin","00000000-0000-4000-8000-000000000106","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000106","type":"$message","data":{"text":"It snows","user":"ana","session":"ana","seen":{"through":2}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000106","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, '{"usage":{"calls":3,"inputTokens":218,"outputTokens":11,"totalTokens":229,"cost":0}}');
INSERT INTO log VALUES (7, 1799884800000, 1799884800000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000106","type":"$message","data":{"text":"It snows","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000106","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"summary","at":1799884800000}]}', 0, '{"usage":{"calls":5,"inputTokens":318,"outputTokens":13,"totalTokens":331,"cost":0}}');
INSERT INTO log VALUES (8, 1799884800000, 1799884800000, 0, 3, '["admin","00000000-0000-4000-8000-000000000107","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000107","type":"$message","data":{"text":"It thaws","user":"ana","session":"ana","seen":{"through":3}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000107","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, '{"usage":{"calls":5,"inputTokens":318,"outputTokens":13,"totalTokens":331,"cost":0}}');
INSERT INTO log VALUES (9, 1799884800000, 1799884800000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000107","type":"$message","data":{"text":"It thaws","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000107","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":6,"inputTokens":320,"outputTokens":13,"totalTokens":333,"cost":0}}');
INSERT INTO log VALUES (10, 1799884800000, 1799884800000, 0, 4, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000107","type":"$message","data":{"text":"It thaws","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000107","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"summary","at":1799884800000},{"kind":"exchange","entry":100663295,"turn":2}]}', 0, '{"usage":{"calls":9,"inputTokens":648,"outputTokens":22,"totalTokens":670,"cost":0}}');
INSERT INTO log VALUES (11, 1799884800000, 1799884800000, 0, 4, '["admin","00000000-0000-4000-8000-000000000108","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000108","type":"$message","data":{"text":"It is warm","user":"ana","session":"ana","seen":{"through":4}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000108","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, '{"usage":{"calls":9,"inputTokens":648,"outputTokens":22,"totalTokens":670,"cost":0}}');
INSERT INTO log VALUES (12, 1799884800000, 1799884800000, 0, 4, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000108","type":"$message","data":{"text":"It is warm","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000108","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":10,"inputTokens":651,"outputTokens":22,"totalTokens":673,"cost":0}}');
INSERT INTO log VALUES (13, 1799884800000, 1799884800000, 0, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000108","type":"$message","data":{"text":"It is warm","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000108","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"summary","at":1799884800000},{"kind":"exchange","entry":100663296,"turn":4},{"kind":"exchange","entry":100663295,"turn":2}]}', 0, '{"usage":{"calls":12,"inputTokens":811,"outputTokens":24,"totalTokens":835,"cost":0}}');
INSERT INTO log VALUES (14, 1799884876000, 1799884876000, 0, 5, '["admin","00000000-0000-4000-8000-000000000176","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000176","type":"$message","data":{"text":"I am learning the cello","user":"ana","session":"ana","seen":{"through":5}},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000176","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, '{"usage":{"calls":12,"inputTokens":811,"outputTokens":24,"totalTokens":835,"cost":0}}');
INSERT INTO log VALUES (15, 1799884876000, 1799884876000, 0, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000176","type":"$message","data":{"text":"I am learning the cello","user":"ana","session":"ana"},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000176","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":13,"inputTokens":817,"outputTokens":24,"totalTokens":841,"cost":0}}');
INSERT INTO log VALUES (16, 1799884876000, 1799884876000, 0, 6, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000176","type":"$message","data":{"text":"I am learning the cello","user":"ana","session":"ana"},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000176","hops":0,"origin":{"agent":"companion/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","recalled":[{"kind":"summary","at":1799884800000},{"kind":"exchange","entry":100663297,"turn":6},{"kind":"exchange","entry":100663296,"turn":4},{"kind":"exchange","entry":100663295,"turn":2}]}', 0, '{"usage":{"calls":14,"inputTokens":986,"outputTokens":26,"totalTokens":1012,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ana', 2, 'ana', 'done', '{"at":1799884800000,"text":"I have a poodle","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('ana', 4, 'ana', 'done', '{"at":1799884800000,"text":"It rains","lines":[{"seq":2,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":28,"outputTokens":2,"totalTokens":30,"cost":0},"duration":0,"logged":{"cycles":[[5,5]]}}');
INSERT INTO turns VALUES ('ana', 6, 'ana', 'done', '{"at":1799884800000,"text":"It snows","lines":[{"seq":3,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":94,"outputTokens":2,"totalTokens":96,"cost":0},"duration":0,"logged":{"cycles":[[7,7]]}}');
INSERT INTO turns VALUES ('ana', 8, 'ana', 'done', '{"at":1799884800000,"text":"It thaws","lines":[{"seq":4,"text":"A reply."}],"logged":{"cycles":[[9,10]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":143,"outputTokens":2,"totalTokens":145,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('ana', 11, 'ana', 'done', '{"at":1799884800000,"text":"It is warm","lines":[{"seq":5,"text":"A reply."}],"logged":{"cycles":[[12,13]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":155,"outputTokens":2,"totalTokens":157,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('ana', 14, 'ana', 'done', '{"at":1799884876000,"text":"I am learning the cello","lines":[{"seq":6,"text":"A reply."}],"logged":{"cycles":[[15,16]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":169,"outputTokens":2,"totalTokens":171,"cost":0},"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ana', '{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799884800000,"updatedAt":1799884876000,"runs":[],"variables":{},"approvals":[],"shown":{"last":6}}', '{"revision":22,"epoch":1,"through":14,"logged":{},"written":1799884879000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","kv","search_collections","search","search_vectors","steps"]', '{"address":{"space":"default","type":"companion","id":"ana"},"incarnation":1799884800000,"stem":"myusxs00000000000104","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"ana","wroteInPrivate":true},"writer":"ana"},"revision":3,"knowsArchive":true}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884800000, 3, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (2, 1799884800000, 5, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (3, 1799884800000, 7, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (4, 1799884800000, 10, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (5, 1799884800000, 13, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (6, 1799884876000, 16, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('people', 'ana', '{"summary":{"text":"Summary of 1799884800000.","at":1799884800000,"through":[8,"ana"],"throughAt":1799884800000},"archived":true}');
CREATE TABLE search_collections (number integer PRIMARY KEY, name text NOT NULL);
INSERT INTO search_collections VALUES (1, 'exchanges:ana');
CREATE UNIQUE INDEX search_collections_name ON search_collections (name);
CREATE VIRTUAL TABLE search USING fts5(tokens, data UNINDEXED, tokenize=ascii, detail=none, columnsize=0);
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663295, 'ts7azh515lr99v wfhhcs323 w03ej555r w21mcvpdo wxnv34ayt', '[2,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663296, 'ts7azh515lr99v wrdiadquz w03ej555r w21mcvpdo wxnv34ayt', '[4,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663297, 'ts7azh515lr99v wg1q72c8j w03ej555r w21mcvpdo wxnv34ayt', '[6,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663298, 'ts7azh515lr99v w31bai5a6 w03ej555r w21mcvpdo wxnv34ayt', '[8,"ana"]');
CREATE TABLE search_vectors (id integer PRIMARY KEY, model text NOT NULL, vector text NOT NULL);
INSERT INTO search_vectors VALUES (100663295, 'embedder', '/4A=');
INSERT INTO search_vectors VALUES (100663296, 'embedder', 'gP8=');
INSERT INTO search_vectors VALUES (100663297, 'embedder', 'gP8=');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;

-- object {"name":"default/diary/front","alarm":1800576000000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"myusxs00000000000111-1","type":"$created","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000110","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884800000, 1799884800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000110","12d922579d7a5fb6a3c9996ad78f928df3ab6a9899c1e208bcfa0b56c91e63de"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000110","type":"$message","data":{"text":"I have no name","user":"$self:00000000-0000-4000-8000-000000000109","session":"$self:00000000-0000-4000-8000-000000000109","seen":{"through":0}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000110","hops":0,"origin":{"agent":"diary/front","user":"$self:00000000-0000-4000-8000-000000000109","contact":{"channel":"chat","recipient":"$self:00000000-0000-4000-8000-000000000109","thread":"$self:00000000-0000-4000-8000-000000000109"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000110","type":"$message","data":{"text":"I have no name","user":"$self:00000000-0000-4000-8000-000000000109","session":"$self:00000000-0000-4000-8000-000000000109"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000110","hops":0,"origin":{"agent":"diary/front","user":"$self:00000000-0000-4000-8000-000000000109","contact":{"channel":"chat","recipient":"$self:00000000-0000-4000-8000-000000000109","thread":"$self:00000000-0000-4000-8000-000000000109"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":13,"outputTokens":2,"totalTokens":15,"cost":0}}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('p$expire', 1800576000000, 1, '{"kind":"hear","id":"myusxs00000000000111-2","signal":{"id":"myusxs00000000000111-2","type":"$expire","data":{},"at":1800576000000,"from":{"kind":"runtime"},"trace":"myusxs00000000000111-2","hops":0}}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('conversations', '$self:00000000-0000-4000-8000-000000000109', '{"turn":2,"transcript":"ee4e2e4510fd7ed6986541e91d69f9834acbabade8f8bbb8c65c7fbc6b6436b1 1j2gzf9ijbq25"}');
INSERT INTO kv VALUES ('conversations:ee4e2e4510fd7ed6986541e91d69f9834acbabade8f8bbb8c65c7fbc6b6436b1 1j2gzf9ijbq25', '0000000000000002', '"$self:00000000-0000-4000-8000-000000000109"');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('$self:00000000-0000-4000-8000-000000000109', 2, '$self:00000000-0000-4000-8000-000000000109', 'done', '{"at":1799884800000,"text":"I have no name","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":13,"outputTokens":2,"totalTokens":15,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('$self:00000000-0000-4000-8000-000000000109', '{"owner":"$self:00000000-0000-4000-8000-000000000109","contact":{"channel":"chat","recipient":"$self:00000000-0000-4000-8000-000000000109","thread":"$self:00000000-0000-4000-8000-000000000109"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":null,"logged":{}}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","timers","kv","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"diary","id":"front"},"incarnation":1799884800000,"stem":"myusxs00000000000111","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":1,"knowsArchive":true}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884800000, 3, 0, 'message', '{"user":"$self:00000000-0000-4000-8000-000000000109"}', '{"text":"A reply.","session":"$self:00000000-0000-4000-8000-000000000109","user":"$self:00000000-0000-4000-8000-000000000109"}');

-- object {"name":"default/thrifty/1"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"myusxs00000000000113-1","type":"$created","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000112","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884800000, 1799884800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000112","user"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000112","type":"$message","data":{"text":"One","user":"user","session":"user","seen":{"through":0}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000112","hops":0,"origin":{"agent":"thrifty/1","user":"user","contact":{"channel":"chat","recipient":"user","thread":"user"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000112","type":"$message","data":{"text":"One","user":"user","session":"user"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000112","hops":0,"origin":{"agent":"thrifty/1","user":"user","contact":{"channel":"chat","recipient":"user","thread":"user"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"today":{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"resetsAt":1799971200000}}');
INSERT INTO log VALUES (4, 1799884800000, 1799884800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000115","user"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000115","type":"$message","data":{"text":"Two","user":"user","session":"user","seen":{"through":1}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000115","hops":0,"origin":{"agent":"thrifty/1","user":"user","contact":{"channel":"chat","recipient":"user","thread":"user"}}}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"today":{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"resetsAt":1799971200000}}');
INSERT INTO log VALUES (5, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000115","type":"$message","data":{"text":"Two","user":"user","session":"user"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000115","hops":0,"origin":{"agent":"thrifty/1","user":"user","contact":{"channel":"chat","recipient":"user","thread":"user"}}}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"today":{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"resetsAt":1799971200000}}');
INSERT INTO log VALUES (6, 1799884800000, 1799884800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000115","type":"$message","data":{"text":"Two","user":"user","session":"user"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000115","hops":0,"origin":{"agent":"thrifty/1","user":"user","contact":{"channel":"chat","recipient":"user","thread":"user"}}},"failed":"out_of_budget"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"today":{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"resetsAt":1799971200000}}');
INSERT INTO log VALUES (7, 1799884800000, 1799884800000, 0, 2, null, '{"signal":{"id":"myusxs00000000000113-5-1","type":"$budget-reached","data":{"per":"day","limit":"calls","resetsAt":1799971200000},"at":1799884800000,"from":{"kind":"agent","agent":"thrifty/1"},"trace":"00000000-0000-4000-8000-000000000115","hops":1,"cause":{"agent":"thrifty/1","incarnation":1799884800000,"cycle":5,"firing":0},"origin":{"agent":"thrifty/1","user":"user","contact":{"channel":"chat","recipient":"user","thread":"user"}},"about":["04f8996da763b7a969b1028e"]},"events":1,"rules":[{"name":"warn","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"today":{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"resetsAt":1799971200000}}');
INSERT INTO log VALUES (8, 1799884831000, 1799884800000, 0, 2, null, '{"signal":{"id":"myusxs00000000000113-8","type":"$pause","data":{},"at":1799884831000,"from":{"kind":"runtime"},"trace":"myusxs00000000000113-8","hops":0}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"today":{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"resetsAt":1799971200000}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('user', 2, 'user', 'done', '{"at":1799884800000,"text":"One","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('user', 4, 'user', 'failed', '{"at":1799884800000,"text":"Two","lines":[],"failure":{"code":"out_of_budget","detail":"The agent''s daily budget has no room for this model call (calls: 1 of 1 used). Raise dailyBudget, or wait until 2027-01-15T00:00:00.000Z.","retryAfter":86400000},"duration":0,"logged":{"cycles":[[6,6]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('user', '{"owner":"user","contact":{"channel":"chat","recipient":"user","thread":"user"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":6,"epoch":1,"through":4,"logged":{"cycles":[[5,5]]},"written":1799884800000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","kv","timers","dead_letters"]', '{"address":{"space":"default","type":"thrifty","id":"1"},"incarnation":1799884800000,"stem":"myusxs00000000000113","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":true,"revision":1},"people":{"writer":"user"},"revision":3,"knowsArchive":true,"pauses":[{"from":1799884831000}]}', '{"rules":["warn"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884800000, 3, 0, 'message', '{"user":"user"}', '{"text":"A reply.","session":"user","user":"user"}');
INSERT INTO events VALUES (2, 1799884800000, 7, 0, 'reached', '"private"', '{}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('budgets reached', 'day ', '"1799971200000 calls 1"');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `dead_letters` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`letter` text NOT NULL,
	`work` text NOT NULL
) WITHOUT ROWID;
INSERT INTO dead_letters VALUES ('myusxs00000000000113-4-turn', 1799884800000, '{"id":"myusxs00000000000113-4-turn","at":1799884800000,"kind":"chat","subject":"user","error":{"code":"out_of_budget","detail":"The agent''s daily budget has no room for this model call (calls: 1 of 1 used). Raise dailyBudget, or wait until 2027-01-15T00:00:00.000Z.","retryAfter":86400000}}', '{"kind":"chat","id":"myusxs00000000000113-4-turn","session":"user","turn":4,"input":{"kind":"apply","name":"$reply"},"origin":{"id":"00000000-0000-4000-8000-000000000115","type":"$message","data":{"text":"Two","user":"user","session":"user"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000115","hops":0}}');
CREATE INDEX `dead_letters_at` ON `dead_letters` (`at`);

-- object {"name":"default/$hub/budget-month:471cf6f6131919dd315a35af","alarm":1801526400000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('budget', '', '{"reserved":{},"spent":{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"resetsAt":1801440000000}}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"budget-month:471cf6f6131919dd315a35af"},"incarnation":1799884800000,"stem":"","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1801526400000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/helper/desk","alarm":1801094401000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"myusxs00000000000117-1","type":"$created","data":{},"at":1799884800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000116","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884800000, 1799884800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000116","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000116","type":"$message","data":{"text":"Sign me in","user":"ana","session":"ana","seen":{"through":0}},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000116","hops":0,"origin":{"agent":"helper/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000116","type":"$message","data":{"text":"Sign me in","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000116","hops":0,"origin":{"agent":"helper/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (4, 1799884800000, 1799884800000, 0, 0, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000116","type":"$message","data":{"text":"Sign me in","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000116","hops":0,"origin":{"agent":"helper/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (5, 1799884800000, 1799884800000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000116","type":"$message","data":{"text":"Sign me in","user":"ana","session":"ana"},"at":1799884800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000116","hops":0,"origin":{"agent":"helper/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":2,"step":"reply","toolCalls":[{"name":"tracker__sign_in","input":{},"unfinished":true}]}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (6, 1799884800000, 1799884800000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000118","type":"$sign-in","data":{},"at":1799884800000,"trace":"00000000-0000-4000-8000-000000000118","hops":0,"from":{"kind":"runtime"}}}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (7, 1799884800000, 1799884800000, 0, 2, null, '{"signal":{"id":"myusxs00000000000117-6-1","type":"$resolve","data":{},"at":1799884800000,"from":{"kind":"agent","agent":"helper/desk"},"trace":"00000000-0000-4000-8000-000000000118","hops":1,"cause":{"agent":"helper/desk","incarnation":1799884800000,"cycle":6,"firing":0},"origin":{"agent":"helper/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"reply","toolCalls":[{"name":"tracker__sign_in","input":{},"output":"They are signed in. Go on with what they asked for."}]}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (8, 1799884800000, 1799884800000, 0, 3, null, '{"signal":{"id":"myusxs00000000000117-6-1","type":"$resolve","data":{},"at":1799884800000,"from":{"kind":"agent","agent":"helper/desk"},"trace":"00000000-0000-4000-8000-000000000118","hops":1,"cause":{"agent":"helper/desk","incarnation":1799884800000,"cycle":6,"firing":0},"origin":{"agent":"helper/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply","toolCalls":[{"name":"tracker__sign_in","input":{},"output":"They are signed in. Go on with what they asked for."}]}', 0, '{"usage":{"calls":2,"inputTokens":127,"outputTokens":3,"totalTokens":130,"cost":0}}');
INSERT INTO log VALUES (9, 1799884801000, 1799884801000, 0, 3, '["admin","00000000-0000-4000-8000-000000000119","bo"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000119","type":"$message","data":{"text":"Sign me in","user":"bo","session":"bo","seen":{"through":0}},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000119","hops":0,"origin":{"agent":"helper/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}}}', 0, '{"usage":{"calls":2,"inputTokens":127,"outputTokens":3,"totalTokens":130,"cost":0}}');
INSERT INTO log VALUES (10, 1799884801000, 1799884801000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000119","type":"$message","data":{"text":"Sign me in","user":"bo","session":"bo"},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000119","hops":0,"origin":{"agent":"helper/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"step":"reply"}', 0, '{"usage":{"calls":3,"inputTokens":139,"outputTokens":4,"totalTokens":143,"cost":0}}');
INSERT INTO log VALUES (11, 1799884801000, 1799884801000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000119","type":"$message","data":{"text":"Sign me in","user":"bo","session":"bo"},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000119","hops":0,"origin":{"agent":"helper/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"step":"reply"}', 0, '{"usage":{"calls":3,"inputTokens":139,"outputTokens":4,"totalTokens":143,"cost":0}}');
INSERT INTO log VALUES (12, 1799884801000, 1799884801000, 0, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000119","type":"$message","data":{"text":"Sign me in","user":"bo","session":"bo"},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000119","hops":0,"origin":{"agent":"helper/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"events":2,"step":"reply","toolCalls":[{"name":"tracker__sign_in","input":{},"unfinished":true}]}', 0, '{"usage":{"calls":3,"inputTokens":139,"outputTokens":4,"totalTokens":143,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ana', 2, 'ana', 'done', '{"at":1799884800000,"text":"Sign me in","lines":[{"seq":1,"text":"Please sign in to \"tracker\", and I will go on."},{"seq":2,"text":"This link to \"tracker\" is for you alone: https://agents.example/mcp/sign-in/eyJhZGRyZXNzIjp7InNwYWNlIjoiZGVmYXVsdCIsInR5cGUiOiJoZWxwZXIiLCJpZCI6ImRlc2sifSwidXNlciI6ImFuYSIsInNlcnZlciI6ImhsMGowNTF1b3F3dGQiLCJzdGF0ZSI6ImE0MDczMTA1MzFhZTcyOGZmZGU3NmY5MmUyMmE3MzRjIn0?signature=69a20ba0ad6eefad58797ea7edab25af60285ede038ebc26d70f6160740e5429","scope":"$sign-in"}],"toolCalls":[{"name":"tracker__sign_in","input":{},"unfinished":true}],"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0},"logged":{"cycles":[[3,5]]},"duration":0}');
INSERT INTO turns VALUES ('ana', 8, 'ana', 'done', '{"at":1799884800000,"text":null,"lines":[{"seq":3,"text":"A reply."}],"toolCalls":[{"name":"tracker__sign_in","input":{},"output":"They are signed in. Go on with what they asked for."}]}');
INSERT INTO turns VALUES ('bo', 9, 'bo', 'done', '{"at":1799884801000,"text":"Sign me in","lines":[{"seq":4,"text":"Please sign in to \"tracker\", and I will go on."},{"seq":5,"text":"This link to \"tracker\" is for you alone: https://agents.example/mcp/sign-in/eyJhZGRyZXNzIjp7InNwYWNlIjoiZGVmYXVsdCIsInR5cGUiOiJoZWxwZXIiLCJpZCI6ImRlc2sifSwidXNlciI6ImJvIiwic2VydmVyIjoiaGwwajA1MXVvcXd0ZCIsInN0YXRlIjoiN2IxY2JjMTdmOWQxYTJlOGU2OGYwY2Q0YzZhNzExOWIifQ?signature=d364c3d4636d998b0e362002a2238e8a7926aabff6710198ed3f86aaa78bd797","scope":"$sign-in"}],"toolCalls":[{"name":"tracker__sign_in","input":{},"unfinished":true}],"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0},"logged":{"cycles":[[10,12]]},"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ana', '{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":3}}', '{"revision":10,"epoch":1,"through":8,"logged":{},"written":1799884801000}');
INSERT INTO sessions VALUES ('bo', '{"owner":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"},"createdAt":1799884801000,"updatedAt":1799884801000,"runs":[{"id":"myusxs00000000000117-9-turn","flow":"$reply","message":"Sign me in","waits":[{"key":"0/reply:1/tracker__sign_in:1/sign-in:1","kind":"signal","topic":"[\"$sign-in\",\"hl0j051uoqwtd\"]","due":1801094401000}],"busy":false,"failures":0,"revision":3}],"variables":{},"approvals":[],"shown":{"last":5}}', '{"revision":7,"epoch":8,"through":9,"logged":{},"written":1799884804000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","kv","steps","events","timers","mail"]', '{"address":{"space":"default","type":"helper","id":"desk"},"incarnation":1799884800000,"stem":"myusxs00000000000117","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"several":true},"revision":1,"knowsArchive":true}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('credentials of ana', 'hl0j051uoqwtd', '{"system":"tracker","since":1799884800000,"grant":"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIiwia2lkIjoiNmFkZDlmYzI4MTk1MjQ2MCJ9..B1fa0KUTNbfQbfI2.zFYWWByMZ18EGHUdxSX1TKkjWzJgqwZEOYSiHTHAG7Y2_sJhhncuhr9gzIYQT_QHpq5eKxg1Sar4rqgV2pyH5Lr0guzZSssjyS3RhMh7cz2uZCvFlYOB1yjCi1LKImPHFGwZmKIbLDjndCoriBp9rxkXXyqlCveOMbGAmR3Ay75-PJJvquZRrK2ZZrJv3FqymgksZNJgj6hYFcIUXCx8DR155anyxHdjo8w1REBZ4JyLepFYf_wL5MG6g2bsEt8l5m0sCaIX8NfS91cMVtOnBpI5nJn6X5MpSmE9iuClNZR_MPKM4iQDdDro8dFbUEZtwAus4zdC-zla_JX1WsAhHCDH6N9qJ5aniGrMLQD_WT03pG7TUsXKuP8IfYFN4t1CKzBYdw30cPnYK_SYWFZ7IGDaU2QIT8ak7Gu1bh1P6ZUuSDFlZvcpLUHXVuJMMm4WJJT_B9DdulSOQo1JqtkVwFXBy5gg2WlGlZYkL1bLXtWV11hFn1dfKoAK45maOeQQYe0yRbmLtt-7b0naAOOtbMwiceGhkZ9Foc54JZ7F5qKSiP31hBvxU-5pe3ddPcMJJd3FLE3lHME-_W2s10UlaWC348nVkvAE1f1lRd7K_jDGH48dARaXBXZ4CF4YX6vuLRCumFIKixpin2koxOeNM8faFrBtK8InsEiiodACZUDMwt8qrbR_20inmlV66qjZmkgyLrKaRCkCmWGLMYGXYflYri-z4jzTm1RX2CGf_lTnEANeJ-WCTwq0XnN6Zacss4Hn0wctc9M4iDzvSsnVBOy_l_OnP5ChcKZlh_A4t_SPJx4ZDlBBwIEctiTbBv-yAIOjFYjUhud7LYR9J5M3nBTv2Z96LRMo809bgq2-L25qfXrLjHmvMYVHo7aX5HpfxeqdJtdRNVOlWr3HPjLp5E4q0w32F77yzMT3CYTl3sHE0JVNJGHGr2HwvCDF7RJOZ4y4h6gJlbAKJsi5VpyaVWEhLTtzFigN7_OyijQMs-OnBryyDLhaTU4qHvGOqG_vg7_lZsrmos0NEOEKXbVg1agW6xEQppI8uNtmYOdy9J4XXscGxV-kw65VkNBdax_jb2xtPnyadfb6USqY9O-BNY49M_9Zp6F9VepLBEscMZt-k2PZkkzmoEbObKY0Lm_PZoQuo8BEzFa6o5fRKpVOu7WCV5XqYCrBbmHTe1h5r8N7WCizb-WUdSgsMpBJIWuD36pY6Zn1OKVvqy45TV1fvD94F9X0jPDZixy3Ac0UpnegNAf_aJzZW2bi6ujs58kgb7WZaHLAz2yM5p2jEEHDUKpggEbIA_auSJdoR4BnIIbREe1USow4PwxIX9-ceDvkc9YAmGlCDimjIpW0sTc4f7aprZpn7TKsDMT88upZ54nHpChskw2J5sRrYajlFiDXMfvuKZQY_FM2zb-h2J-hxZKZOXko4VVGAXMnIrIYKsO0C1Xx-VoXYGfCP35XmPa4UAd_2nBAfT0FmErw1m1WaNk-ljlinktL8MO1sLQ-rWNda50jMq2bQmRj1F7GrznMdEq0RVLWNirkx8mk-IIC4W-zVBOv6nM0xwHHjwaK1q_6EvAFrVhU4vecXUAQEzsFuw8EYvi87SWmLM08hYDBQIOYbDPbMkBOGPnLELkY6W6P5aZZn11sEhCNO0iuaK7EDngk2RHHSRs-sAyqoDPrPR48lOecOUkw9iXfbTKRCd-93ECt8EDxIOk4_GeimE6slkrc0Y3JIpptgK0-e9fCmdJADEExB_5djQZPjLjzIhlE5QJWUu30Zg.I2jAPBWFMzHL5s-OJCKaIQ","scope":"read","listing":{"tools":[{"name":"tracker__mine","original":"mine","description":"","inputSchema":{"properties":{},"type":"object"},"readOnly":true,"repeatable":true}],"leftOut":0,"source":"1welya251pxmg","until":1799885100000}}');
INSERT INTO kv VALUES ('credentials of bo', 'hl0j051uoqwtd', '{"system":"tracker","pending":{"state":"7b1cbc17f9d1a2e8e68f0cd4c6a7119b","grant":"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIiwia2lkIjoiNmFkZDlmYzI4MTk1MjQ2MCJ9..doekHgqq81MeIn3I.1ZUKSv54HsXH2mQ9bCItAm0uELbEnNUyP6nhE_wT_yj3WQhhjFVkytE2o7me1H7-JJ_VWrJiCkf5LOoY8xC27ickbhzRmqCcgHpV-6GpWnfDPulDPpj30-iJ5vvsrDpu4FU4W_NmxFkZmzq1lUmUCMGrIP0mLMXIOnjHM706rWAUjWvwFVKAVOAWFoEhlqYl3oeNuXN26q9OAyM_vtW7an-HGGbgooESgX79APqM7hEnotiLNxay7mDDLWWqKeVLSX3PIlgvzNwKvgcmesp_vANXCcWTKW09Ah6EJOS3xSOvttZNN84RlCLSIO5gib0p8j0Ayc710AnxvmP06dTbbCOKScztlpvlD8ft6iFxrYRM69CG_6hMUzfhDu1QOKNppG-aFge68PT11oknmO6N6gciWgy0ZIZl3DZkI4FwKQCPhJHdSIzoYtobVwVNB7yU4rFW1mKi4iMn-FjGqMst1rDc8zGFOYEFlmxYuJYoIm3o4Kz920e9a_7pX2sSZX50apZXe9gdnL1Yn1bOh2xBaDEiEGcekJ_Fg3wFvU_ndNk8pPC8R51msfVFxxwaOUcOzVf9d7gaqfURvR4watMFEXlidU8akDbR_aXixA0JJUQA_cBcasDWvbtx_HKY1Hytwj07oFmXdKHW2RVCKxaQ2H-j20OiPZc9stfE1aNKuRCHAA9I-fmIe284ODZJvnzEYHvGBBfNKPxxJah0uUYRXSIiEx-ebuDkWKkWB5emZAoL1wBTgluv6YxzscDaNw5dyqY5cL8u5tRztvaOtNlWPMXv71JKxX-NrPSm68aZrdQRWY1uCndxA3RSKnhJEApNhmyCgHXnaxcwPrPloN4r74toAp_6hqpij4EsbkmNh3h74NmyvIpslRkD7A24KtQAsXCz3dKKRe0qOuJ_Jlrtv31rKHmx3eksLn1kP6Q-mRRmKFTuhcSqm5LA35j35ePj4dd76DpsolhsjVdiAWiZupa-lSO9i-8sg3jKTWCCytqyP0GJ9ceXNkiNkerrt7kO-MGRMBdu395G8tv_a1Qgk632MBgyuX3kENPkCxKemirKDMXsQxMXKZIiXPKhjMf9wcJ-A2WVI8Q7aVxkpjrfUxjKZrkxfiI5i4tkJ-xFleIUu-_xjT2QijGMBB-xjY7iYqdz59dTmSI6nl_vAymn7QX8a31XLxrl-TuZ1eeI9YW2WaKqrQmuAa-lfgOglbeTM73j8Ng45TPjcIVIAvpQ3gkFlplmo47fvpcTeFayH1Q4b0oLbIDj3mi1ZXxHCJVD3O-2Ax1QUr8zvIVau7y74slROvtrAEMDQof-89-oKFTe_APbR1kewpvtFRQ3x_eAn2iDwUwm8MR_-EnU4e-tZYZd-gF2cKEmj9ttAG9c3g1ZiVWwptZjrsAbJRPZosOTvf2aTq6Pu2wG2GWQN_ONFthvZcGO3qNkosPqyFupKA1teM_nnKrkHZ01ZTtZDhDFoA3BltoQzug9RIN2m_SzFLbRvKUylZfLO--ESsYk7tKhztahCM4PLs3Fd5O-6sIqXNwGwmvHs1sfDjyl_klQVWSLK1UFqxt7eCoZGLtjDH_RnvbrR1sD4zWG1tkayBM6Gi80CxAk2m6uGp2Gkjb-SN_VkqnGNyCk4RikPtmeUukIy2_6WkLHwDQnl-Sj1npzzVDYq-Tvenb6RAtoIzQVQvv8mD45ljsPGD2DnZH3WtXQF_VvrH8r1O1gDW-qyAoQKqx1s5ZgJ_Ud5a9evL2mMLtAEHqr6Usav9oSZQuYhCT-yB1BsujyXrA9yd80lr3Q5a2H5qkKgg0kyQnS3zS9aqTsqz0OHShwfMK4fS0M8vnlfEuCciQgeoYaO-0JvMGfvCUl_0IyRuX66KhgJQgOG_bBjyf-v7l7rzum_G0QZO0YREVpPtvoy8v-2y5kGCJEND-39mlPBDhn2JJBRr8mo7qsj2OA99HGduMIZzce4oAGwZxX0k6YTh3tUUsFQ3T9duNMAOHFSrT_nY09LgLfgEUGSetAQlYieo50Ie0vqRFN6hGrPSttLAa_HQ.PhVW6cAIPjYCx4Am7LpTQA","scope":"read","at":1799884801000,"expires":1801094401000}}');
INSERT INTO kv VALUES ('mcp tools', 'tracker', '{"tools":[],"leftOut":0,"challenge":{"metadataUrl":"https://tracker.example/.well-known/oauth-protected-resource/mcp","scope":"read","lacksScope":false},"source":"1welya251pxmg","until":1799885100000}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('myusxs00000000000117-9-turn', '0/reply:1/%24call:1', '{"kind":"value","order":2}');
INSERT INTO steps VALUES ('myusxs00000000000117-9-turn', '0/reply:1/model:1', '{"kind":"thought","value":{"text":"","toolCalls":[{"id":"call-1","name":"tracker__sign_in","input":{}}],"message":{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call-1","toolName":"tracker__sign_in","input":{}}],"providerOptions":{"systole":{"author":"systole scripted"}}},"at":1799884801000},"order":1}');
INSERT INTO steps VALUES ('myusxs00000000000117-9-turn', '0/reply:1/tracker__sign_in:1/plan:1', '{"kind":"thought","value":{"metadataUrl":"https://tracker.example/.well-known/oauth-protected-resource/mcp","scope":"read","lacksScope":false},"order":3}');
INSERT INTO steps VALUES ('myusxs00000000000117-9-turn', '0/reply:1/tracker__sign_in:1/sign-in%20link:1', '{"kind":"effect","value":false,"order":4}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884800000, 5, 0, 'message', '{"user":"ana"}', '{"text":"Please sign in to \"tracker\", and I will go on.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (2, 1799884800000, 5, 0, 'message', '{"user":"ana"}', '{"text":"This link to \"tracker\" is for you alone: https://agents.example/mcp/sign-in/eyJhZGRyZXNzIjp7InNwYWNlIjoiZGVmYXVsdCIsInR5cGUiOiJoZWxwZXIiLCJpZCI6ImRlc2sifSwidXNlciI6ImFuYSIsInNlcnZlciI6ImhsMGowNTF1b3F3dGQiLCJzdGF0ZSI6ImE0MDczMTA1MzFhZTcyOGZmZGU3NmY5MmUyMmE3MzRjIn0?signature=69a20ba0ad6eefad58797ea7edab25af60285ede038ebc26d70f6160740e5429","session":"ana","user":"ana"}');
INSERT INTO events VALUES (3, 1799884800000, 8, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (4, 1799884801000, 12, 0, 'message', '{"user":"bo"}', '{"text":"Please sign in to \"tracker\", and I will go on.","session":"bo","user":"bo"}');
INSERT INTO events VALUES (5, 1799884801000, 12, 0, 'message', '{"user":"bo"}', '{"text":"This link to \"tracker\" is for you alone: https://agents.example/mcp/sign-in/eyJhZGRyZXNzIjp7InNwYWNlIjoiZGVmYXVsdCIsInR5cGUiOiJoZWxwZXIiLCJpZCI6ImRlc2sifSwidXNlciI6ImJvIiwic2VydmVyIjoiaGwwajA1MXVvcXd0ZCIsInN0YXRlIjoiN2IxY2JjMTdmOWQxYTJlOGU2OGYwY2Q0YzZhNzExOWIifQ?signature=d364c3d4636d998b0e362002a2238e8a7926aabff6710198ed3f86aaa78bd797","session":"bo","user":"bo"}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('sbo', 1801094401000, 786432, '{"kind":"chat","id":"myusxs00000000000117-12-3","session":"bo","input":{"kind":"timeout"},"origin":{"id":"myusxs00000000000117-12-3","type":"$timeout","data":{},"at":1799884801000,"from":{"kind":"agent","agent":"helper/desk"},"trace":"00000000-0000-4000-8000-000000000119","hops":0,"cause":{"agent":"helper/desk","incarnation":1799884800000,"cycle":12,"firing":0}}}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `mail` (
	`topic` text NOT NULL,
	`slot` text NOT NULL,
	`at` integer NOT NULL,
	`data` text,
	PRIMARY KEY(`topic`, `slot`)
) WITHOUT ROWID;
INSERT INTO mail VALUES ('["$sign-in","hl0j051uoqwtd"]', 'sbo', 1799884801000, null);
CREATE INDEX `mail_at` ON `mail` (`at`) WHERE data is not null;

-- object {"name":"default/$hub/secrets:sealing"}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884800000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('secrets', '6add9fc281952460', '"93bb325934c72ad9ce92f541b450d69aeb54a7c2a397cf63aa129ce2c89cdd3a"');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"secrets:sealing"},"incarnation":1799884800000,"stem":"","createdAt":1799884800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0}}', '{"rules":[],"keys":{}}');

-- object {"name":"default/character/bard"}
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('character', '', '{"origin":"00000000-0000-4000-8000-000000000121","version":1,"persona":{"localMemory":25,"globalMemory":100,"senseMemory":true,"actions":[]},"server":{"name":"own","address":"https://models.example/v1","sealedKey":"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIiwia2lkIjoiNmFkZDlmYzI4MTk1MjQ2MCJ9..S0fAWoYqwHjE11eH.VBaZUxXO9sMK27kiMA.PumGgo1QqEGHjghMAhED5g","inputKey":"message","outputKey":"answer"}}');
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884801000, 1799884801000, 0, 0, null, '{"signal":{"id":"myusxsrs000000000123-1","type":"$created","data":{},"at":1799884801000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000122","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884801000, 1799884801000, 0, 0, '["admin","00000000-0000-4000-8000-000000000122",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000122","type":"$create","data":{},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000122","hops":0}}', 0, null);
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["kv","jobs","log","agent"]', '{"address":{"space":"default","type":"character","id":"bard"},"incarnation":1799884801000,"stem":"myusxsrs000000000123","createdAt":1799884801000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":1,"beat":{"next":null,"last":null,"idle":0}}', '{"rules":[],"keys":{},"known":[]}');

-- object {"name":"default/character/smith","alarm":1799888401000}
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('calls', 'myusxsrs000000000127-4-2', '{"lane":"action:[\"game\"]","position":1,"call":{"id":"myusxsrs000000000127-4-2","handler":"game","on":"action","deadline":1799888401000,"action":{"id":"myusxsrs000000000127-4-1","name":"give","target":"Ana","source":"request"}}}');
INSERT INTO kv VALUES ('character', '', '{"origin":"00000000-0000-4000-8000-000000000125","version":1,"persona":{"localMemory":25,"globalMemory":100,"senseMemory":true,"actions":[{"name":"give","synonyms":[]}]}}');
INSERT INTO kv VALUES ('handlers', '', '{"remote":[{"on":"action","mode":"sequential","timeout":"1h","name":"game"}],"off":[]}');
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('action:["game"]', 1, 1799888401000, 0, 'version-0', 1799884801000, '{"kind":"call","id":"myusxsrs000000000127-4-2","handler":"game","on":"action","mode":"sequential","action":{"id":"myusxsrs000000000127-4-1","name":"give","target":"Ana","source":"request"},"origin":{"id":"myusxsrs000000000127-4-2","type":"$call","data":{},"at":1799884801000,"from":{"kind":"agent","agent":"character/smith"},"trace":"00000000-0000-4000-8000-000000000130","hops":1,"cause":{"agent":"character/smith","incarnation":1799884801000,"cycle":4,"firing":0}}}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884801000, 1799884801000, 0, 0, null, '{"signal":{"id":"myusxsrs000000000127-1","type":"$created","data":{},"at":1799884801000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000126","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884801000, 1799884801000, 0, 0, '["admin","00000000-0000-4000-8000-000000000126",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000126","type":"$create","data":{},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000126","hops":0}}', 0, null);
INSERT INTO log VALUES (3, 1799884801000, 1799884801000, 0, 0, '["admin","00000000-0000-4000-8000-000000000129",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000129","type":"$bind","data":{"on":"action","mode":"sequential","timeout":"1h","handler":"game"},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000129","hops":0}}', 0, null);
INSERT INTO log VALUES (4, 1799884801000, 1799884801000, 0, 1, '["admin","00000000-0000-4000-8000-000000000130",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000130","type":"$act","data":{"name":"give","target":"Ana"},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000130","hops":0},"events":1}', 0, null);
INSERT INTO log VALUES (5, 1799884801000, 1799884801000, 0, 2, null, '{"signal":{"id":"myusxsrs000000000127-4-2","type":"$call","data":{},"at":1799884801000,"from":{"kind":"agent","agent":"character/smith"},"trace":"00000000-0000-4000-8000-000000000130","hops":1,"cause":{"agent":"character/smith","incarnation":1799884801000,"cycle":4,"firing":0}},"events":1,"step":"game"}', 0, null);
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["kv","jobs","log","agent","events"]', '{"address":{"space":"default","type":"character","id":"smith"},"incarnation":1799884801000,"stem":"myusxsrs000000000127","createdAt":1799884801000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":1,"beat":{"next":null,"last":null,"idle":0}}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884801000, 4, 0, 'action', '"public"', '{"id":"myusxsrs000000000127-4-1","name":"give","target":"Ana","source":"request"}');
INSERT INTO events VALUES (2, 1799884801000, 5, 0, 'handler.call', '"private"', '{"id":"myusxsrs000000000127-4-2","handler":"game","on":"action","deadline":1799888401000,"action":{"id":"myusxsrs000000000127-4-1","name":"give","target":"Ana","source":"request"}}');

-- object {"name":"default/dog/rex","alarm":1799884896000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('action:["throat"]', 1, -1, 1, 'version-0', 1799884876000, '{"kind":"call","id":"myusxsrs000000000132-13-2","handler":"throat","on":"action","mode":"sequential","action":{"id":"myusxsrs000000000132-13-1","name":"bark","target":"postman","source":"request"},"origin":{"id":"myusxsrs000000000132-13-2","type":"$call","data":{},"at":1799884876000,"from":{"kind":"agent","agent":"dog/rex"},"trace":"00000000-0000-4000-8000-000000000177","hops":1,"cause":{"agent":"dog/rex","incarnation":1799884801000,"cycle":13,"firing":0}}}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884801000, 1799884801000, 0, 0, null, '{"signal":{"id":"myusxsrs000000000132-1","type":"$created","data":{},"at":1799884801000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000131","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884801000, 1799884801000, 0, 0, '["admin","00000000-0000-4000-8000-000000000131",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000131","type":"$sense","data":{"text":"Rain on the roof","state":[1,0]},"at":1799884801000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000131","hops":0}}', 0, null);
INSERT INTO log VALUES (3, 1799884801950, 1799884801950, 0, 0, null, '{"signal":{"id":"myusxsrs000000000132-3","type":"$heartbeat","data":{"missed":0},"at":1799884801950,"from":{"kind":"runtime"},"trace":"myusxsrs000000000132-3","hops":0}}', 0, null);
INSERT INTO log VALUES (4, 1799884801950, 1799884801950, 0, 1, null, '{"signal":{"id":"myusxsrs000000000132-3-1","type":"$free-will","data":{},"at":1799884801950,"from":{"kind":"agent","agent":"dog/rex"},"trace":"myusxsrs000000000132-3","hops":1,"cause":{"agent":"dog/rex","incarnation":1799884801000,"cycle":3,"firing":0}},"events":1,"step":"free will"}', 0, null);
INSERT INTO log VALUES (5, 1799884801950, 1799884801950, 0, 2, null, '{"signal":{"id":"myusxsrs000000000132-4-2","type":"$call","data":{},"at":1799884801950,"from":{"kind":"agent","agent":"dog/rex"},"trace":"myusxsrs000000000132-3","hops":2,"cause":{"agent":"dog/rex","incarnation":1799884801000,"cycle":4,"firing":0}},"events":1,"step":"throat"}', 0, null);
INSERT INTO log VALUES (6, 1799884811000, 1799884811000, 0, 2, '["admin","00000000-0000-4000-8000-000000000133",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000133","type":"$reward","data":{"value":1,"done":true},"at":1799884811000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000133","hops":0}}', 0, null);
INSERT INTO log VALUES (7, 1799884811000, 1799884811000, 0, 2, '["admin","00000000-0000-4000-8000-000000000134",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000134","type":"$sense","data":{"text":"Rain on the roof","state":[0,1]},"at":1799884811000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000134","hops":0}}', 0, null);
INSERT INTO log VALUES (8, 1799884821000, 1799884821000, 0, 2, '["admin","00000000-0000-4000-8000-000000000135","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000135","type":"$message","data":{"text":"The postman is late","user":"ana","session":"ana","seen":{"through":0}},"at":1799884821000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000135","hops":0,"origin":{"agent":"dog/rex","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, null);
INSERT INTO log VALUES (9, 1799884821000, 1799884821000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000135","type":"$message","data":{"text":"The postman is late","user":"ana","session":"ana"},"at":1799884821000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000135","hops":0,"origin":{"agent":"dog/rex","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":91,"outputTokens":2,"totalTokens":93,"cost":0}}');
INSERT INTO log VALUES (10, 1799884851950, 1799884851950, 0, 3, null, '{"signal":{"id":"myusxsrs000000000132-10","type":"$heartbeat","data":{"missed":0},"at":1799884851950,"from":{"kind":"runtime"},"trace":"myusxsrs000000000132-10","hops":0}}', 0, '{"usage":{"calls":1,"inputTokens":91,"outputTokens":2,"totalTokens":93,"cost":0}}');
INSERT INTO log VALUES (11, 1799884851950, 1799884851950, 0, 4, null, '{"signal":{"id":"myusxsrs000000000132-10-1","type":"$free-will","data":{},"at":1799884851950,"from":{"kind":"agent","agent":"dog/rex"},"trace":"myusxsrs000000000132-10","hops":1,"cause":{"agent":"dog/rex","incarnation":1799884801000,"cycle":10,"firing":0}},"events":1,"step":"free will"}', 0, '{"usage":{"calls":1,"inputTokens":91,"outputTokens":2,"totalTokens":93,"cost":0}}');
INSERT INTO log VALUES (12, 1799884851950, 1799884851950, 0, 5, null, '{"signal":{"id":"myusxsrs000000000132-11-2","type":"$call","data":{},"at":1799884851950,"from":{"kind":"agent","agent":"dog/rex"},"trace":"myusxsrs000000000132-10","hops":2,"cause":{"agent":"dog/rex","incarnation":1799884801000,"cycle":11,"firing":0}},"events":1,"step":"throat"}', 0, '{"usage":{"calls":1,"inputTokens":91,"outputTokens":2,"totalTokens":93,"cost":0}}');
INSERT INTO log VALUES (13, 1799884876000, 1799884876000, 0, 6, '["admin","00000000-0000-4000-8000-000000000177",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000177","type":"$act","data":{"name":"bark","target":"postman"},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000177","hops":0},"events":1}', 0, '{"usage":{"calls":1,"inputTokens":91,"outputTokens":2,"totalTokens":93,"cost":0}}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('global memory', '000000000008 ana', '{"id":8,"session":"ana"}');
INSERT INTO kv VALUES ('policy', '', '{"policy":"td","inputs":2,"actions":["bark"],"experiences":2,"weights":{"hidden":[[0.6908438655543127,-0.3719838141223686,-0.7786573961141803],[0.866297575087355,0.9834953683124056,-0.7657050429206456],[-0.023502007685320042,-0.9646234231480676,0.7864584937283511],[-0.44910916434741927,-0.6845299197492103,0.34780837044529217],[0.21001215358452005,-0.8215307978947191,0.3948668147887658],[-0.5418624255449735,0.9803752890630579,0.10519202744715941],[0.28993288619181434,0.25747201119608815,-0.7075157491603686],[-0.7739477911290773,0.17041003941230734,0.7953490089799988],[0.5905227547672245,0.7858037085678551,-0.1324164134814616],[-0.04743086494691115,-0.23108157799923426,0.7777774883474317],[-0.8102300591656123,0.5009910691786094,0.11133725739963127],[0.008559097414936375,0.060325310442704,-0.07588059805499135],[-0.4828012086270084,0.9859963645712025,-0.29210510051671096],[-0.41648291762770506,0.07003780861348623,0.24762591648026736],[0.3823833670964281,-0.5235472598974573,-1.003074117227568],[0.41414670356871647,-0.1704936686640665,0.7452683352135627]],"output":[[-0.006529862335868317,0.01362376632072646,0.14420770564426902,-0.009244763322450195,0.13534237203779115,-0.09585821876438681,-0.08470021640230319,-0.0005392179018942191,0.09304804365695957,0.13232134171415547,-0.14522232455391984,-0.0068008495267203655,-0.15117434071522828,-0.04756192553702176,-0.11176109081540957,0.18435860141740626,0.21439787124284243]],"replay":[{"state":[1,0],"action":0,"reward":1,"next":null},{"state":[0,1],"action":0,"reward":0,"next":[0,1]}],"steps":2,"scale":1}}');
INSERT INTO kv VALUES ('senses', '', '{"senses":{"text":"Rain on the roof","state":[0,1]},"at":1799884811000}');
INSERT INTO kv VALUES ('step', '', '{"id":"myusxsrs000000000132-13-1","name":"bark","state":[0,1],"reward":null}');
INSERT INTO kv VALUES ('will', '', '{"stirred":false,"busyAt":1799884851950}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","kv","agent","events","turns","sessions"]', '{"address":{"space":"default","type":"dog","id":"rex"},"incarnation":1799884801000,"stem":"myusxsrs000000000132","createdAt":1799884801000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"writer":"ana"},"revision":1,"beat":{"next":null,"last":1799884851950,"idle":0},"knowsArchive":true}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884801950, 4, 0, 'action', '"public"', '{"id":"myusxsrs000000000132-4-1","name":"bark","target":null,"source":"policy"}');
INSERT INTO events VALUES (2, 1799884801950, 5, 0, 'handler.outcome', '"private"', '{"call":"myusxsrs000000000132-4-2","handler":"throat","status":"done","action":{"id":"myusxsrs000000000132-4-1","name":"bark","target":null,"source":"policy"}}');
INSERT INTO events VALUES (3, 1799884821000, 9, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
INSERT INTO events VALUES (4, 1799884851950, 11, 0, 'action', '"public"', '{"id":"myusxsrs000000000132-11-1","name":"bark","target":null,"source":"policy"}');
INSERT INTO events VALUES (5, 1799884851950, 12, 0, 'handler.outcome', '"private"', '{"call":"myusxsrs000000000132-11-2","handler":"throat","status":"done","action":{"id":"myusxsrs000000000132-11-1","name":"bark","target":null,"source":"policy"}}');
INSERT INTO events VALUES (6, 1799884876000, 13, 0, 'action', '"public"', '{"id":"myusxsrs000000000132-13-1","name":"bark","target":"postman","source":"request"}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ana', 8, 'ana', 'done', '{"at":1799884821000,"text":"The postman is late","lines":[{"seq":3,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":91,"outputTokens":2,"totalTokens":93,"cost":0},"duration":0,"logged":{"cycles":[[9,9]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ana', '{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799884821000,"updatedAt":1799884821000,"runs":[],"variables":{},"approvals":[],"shown":{"last":3}}', '{"revision":4,"epoch":7,"through":8,"logged":{},"written":1799884824000}');

-- object {"name":"default/$hub/person:89a38b0e5cd6845ff73fc8ff","alarm":1802476821000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884821000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('sockets', '0n01o5s7c-89a38b0e5cd6845ff73fc8ff-09fd959f05fc714775d5023e-ZGVmYXVsdA aide/bo', '{"token":{"id":"0n01o5s7c-89a38b0e5cd6845ff73fc8ff-09fd959f05fc714775d5023e-ZGVmYXVsdA","issuedAt":1799884821000,"expiresAt":1802476821000},"agent":"aide/bo"}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"person:89a38b0e5cd6845ff73fc8ff"},"incarnation":1799884821000,"stem":"","createdAt":1799884821000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1802476821000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/$hub/person:e40261d425715c6dc831f7d1","alarm":1799884892300}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884821000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('duties', '', '{"sockets":1799884892300}');
INSERT INTO kv VALUES ('revoked tokens', '0n01o5s7c-e40261d425715c6dc831f7d1-c80ce4dde2397f29a6092a99-ZGVmYXVsdA', 'true');
INSERT INTO kv VALUES ('socket failures', '', '2');
INSERT INTO kv VALUES ('sockets to close', '0n01o5s7c-e40261d425715c6dc831f7d1-c80ce4dde2397f29a6092a99-ZGVmYXVsdA aide/cy', '{"token":{"id":"0n01o5s7c-e40261d425715c6dc831f7d1-c80ce4dde2397f29a6092a99-ZGVmYXVsdA","issuedAt":1799884821000,"expiresAt":1802476821000},"agent":"aide/cy"}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"person:e40261d425715c6dc831f7d1"},"incarnation":1799884821000,"stem":"","createdAt":1799884821000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1807660890300,"dueAt":1799884892300}', '{"rules":[],"keys":{}}');

-- object {"name":"default/$hub/person:f61c7b4ea65bb5706dc22d85","alarm":1807660822000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884822000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('duties', '', '{}');
INSERT INTO kv VALUES ('revoked tokens', '0n01o5s7c-f61c7b4ea65bb5706dc22d85-baa639d134f40fc3dd3f8a09-ZGVmYXVsdA', 'true');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"person:f61c7b4ea65bb5706dc22d85"},"incarnation":1799884822000,"stem":"","createdAt":1799884822000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1807660822000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/aide/ward"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884822000, 1799884822000, 0, 0, null, '{"signal":{"id":"myusy8z4000000000141-1","type":"$created","data":{},"at":1799884822000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000140","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884822000, 1799884822000, 0, 0, '["$erased","d90d4aad14491140c8b71e3a"]', '{"signal":{"id":"erased","type":"$message","at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000140","hops":0},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884822000, 1799884822000, 0, 0, null, '{"signal":{"id":"erased","type":"$message","at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000140","hops":0},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799884822000, 1799884822000, 0, 1, null, '{"signal":{"id":"erased","type":"$message","at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000140","hops":0},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
INSERT INTO log VALUES (5, 1799884822000, 1799884822000, 0, 1, '["admin","first","patient-91"]', '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-91","user":"patient-91","session":"patient-91","base":"http://simulator.test","seen":{"through":0}},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000142","hops":0,"origin":{"agent":"aide/ward","user":"patient-91","contact":{"channel":"chat","recipient":"patient-91","thread":"patient-91"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
INSERT INTO log VALUES (6, 1799884822000, 1799884822000, 0, 1, null, '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-91","user":"patient-91","session":"patient-91","base":"http://simulator.test"},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000142","hops":0,"origin":{"agent":"aide/ward","user":"patient-91","contact":{"channel":"chat","recipient":"patient-91","thread":"patient-91"}}},"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0}}');
INSERT INTO log VALUES (7, 1799884822000, 1799884822000, 0, 2, null, '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-91","user":"patient-91","session":"patient-91","base":"http://simulator.test"},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000142","hops":0,"origin":{"agent":"aide/ward","user":"patient-91","contact":{"channel":"chat","recipient":"patient-91","thread":"patient-91"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":28,"outputTokens":4,"totalTokens":32,"cost":0}}');
INSERT INTO log VALUES (8, 1799884822000, 1799884822000, 0, 2, '["admin","first","patient-92"]', '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-92","user":"patient-92","session":"patient-92","base":"http://simulator.test","seen":{"through":0}},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000143","hops":0,"origin":{"agent":"aide/ward","user":"patient-92","contact":{"channel":"chat","recipient":"patient-92","thread":"patient-92"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":2,"inputTokens":28,"outputTokens":4,"totalTokens":32,"cost":0}}');
INSERT INTO log VALUES (9, 1799884822000, 1799884822000, 0, 2, null, '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-92","user":"patient-92","session":"patient-92","base":"http://simulator.test"},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000143","hops":0,"origin":{"agent":"aide/ward","user":"patient-92","contact":{"channel":"chat","recipient":"patient-92","thread":"patient-92"}}},"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":28,"outputTokens":4,"totalTokens":32,"cost":0}}');
INSERT INTO log VALUES (10, 1799884822000, 1799884822000, 0, 3, null, '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-92","user":"patient-92","session":"patient-92","base":"http://simulator.test"},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000143","hops":0,"origin":{"agent":"aide/ward","user":"patient-92","contact":{"channel":"chat","recipient":"patient-92","thread":"patient-92"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":3,"inputTokens":42,"outputTokens":6,"totalTokens":48,"cost":0}}');
INSERT INTO log VALUES (11, 1799884822000, 1799884822000, 0, 3, '["admin","first","patient-93"]', '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-93","user":"patient-93","session":"patient-93","base":"http://simulator.test","seen":{"through":0}},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000144","hops":0,"origin":{"agent":"aide/ward","user":"patient-93","contact":{"channel":"chat","recipient":"patient-93","thread":"patient-93"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":3,"inputTokens":42,"outputTokens":6,"totalTokens":48,"cost":0}}');
INSERT INTO log VALUES (12, 1799884822000, 1799884822000, 0, 3, null, '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-93","user":"patient-93","session":"patient-93","base":"http://simulator.test"},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000144","hops":0,"origin":{"agent":"aide/ward","user":"patient-93","contact":{"channel":"chat","recipient":"patient-93","thread":"patient-93"}}},"step":"reply"}', 0, '{"usage":{"calls":3,"inputTokens":42,"outputTokens":6,"totalTokens":48,"cost":0}}');
INSERT INTO log VALUES (13, 1799884822000, 1799884822000, 0, 4, null, '{"signal":{"id":"first","type":"$message","data":{"text":"I am patient-93","user":"patient-93","session":"patient-93","base":"http://simulator.test"},"at":1799884822000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000144","hops":0,"origin":{"agent":"aide/ward","user":"patient-93","contact":{"channel":"chat","recipient":"patient-93","thread":"patient-93"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":4,"inputTokens":56,"outputTokens":8,"totalTokens":64,"cost":0}}');
INSERT INTO log VALUES (14, 1799884829000, 1799884822000, 0, 4, null, '{"signal":{"id":"myusy8z4000000000141-14","type":"$forget","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"myusy8z4000000000141-14","hops":0}}', 0, '{"usage":{"calls":4,"inputTokens":56,"outputTokens":8,"totalTokens":64,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('patient-91', 5, 'patient-91', 'done', '{"at":1799884822000,"text":"I am patient-91","lines":[{"seq":2,"text":"A reply."}],"logged":{"cycles":[[6,7]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('patient-92', 8, 'patient-92', 'done', '{"at":1799884822000,"text":"I am patient-92","lines":[{"seq":3,"text":"A reply."}],"logged":{"cycles":[[9,10]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('patient-93', 11, 'patient-93', 'done', '{"at":1799884822000,"text":"I am patient-93","lines":[{"seq":4,"text":"A reply."}],"logged":{"cycles":[[12,13]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('patient-91', '{"owner":"patient-91","contact":{"channel":"chat","recipient":"patient-91","thread":"patient-91"},"createdAt":1799884822000,"updatedAt":1799884822000,"runs":[],"variables":{},"approvals":[],"shown":{"last":2}}', '{"revision":5,"epoch":4,"through":5,"logged":{},"written":1799884823000}');
INSERT INTO sessions VALUES ('patient-92', '{"owner":"patient-92","contact":{"channel":"chat","recipient":"patient-92","thread":"patient-92"},"createdAt":1799884822000,"updatedAt":1799884822000,"runs":[],"variables":{},"approvals":[],"shown":{"last":3}}', '{"revision":5,"epoch":7,"through":8,"logged":{},"written":1799884823000}');
INSERT INTO sessions VALUES ('patient-93', '{"owner":"patient-93","contact":{"channel":"chat","recipient":"patient-93","thread":"patient-93"},"createdAt":1799884822000,"updatedAt":1799884822000,"runs":[],"variables":{},"approvals":[],"shown":{"last":4}}', '{"revision":5,"epoch":10,"through":11,"logged":{},"written":1799884823000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events"]', '{"address":{"space":"default","type":"aide","id":"ward"},"incarnation":1799884822000,"stem":"myusy8z4000000000141","createdAt":1799884822000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"several":true},"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true,"hashedKeys":2}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884822000, 4, 0, 'erased', '"private"', '{}');
INSERT INTO events VALUES (2, 1799884822000, 7, 0, 'message', '{"user":"patient-91"}', '{"text":"A reply.","session":"patient-91","user":"patient-91"}');
INSERT INTO events VALUES (3, 1799884822000, 10, 0, 'message', '{"user":"patient-92"}', '{"text":"A reply.","session":"patient-92","user":"patient-92"}');
INSERT INTO events VALUES (4, 1799884822000, 13, 0, 'message', '{"user":"patient-93"}', '{"text":"A reply.","session":"patient-93","user":"patient-93"}');

-- object {"name":"default/$hub/person:305fefaff09991d6bf4bf286","alarm":1807660829000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884827000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('duties', '', '{}');
INSERT INTO kv VALUES ('erasure', '', '{"visits":23,"namesakes":[],"waitingFor":null,"complete":true,"orderedAt":1799884827000,"completedAt":1799884829000}');
INSERT INTO kv VALUES ('erasure orders', '', '["8fd5ef964e6ef3fdc5a0b773"]');
INSERT INTO kv VALUES ('tokens ended', '', '1799884827000');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"person:305fefaff09991d6bf4bf286"},"incarnation":1799884827000,"stem":"","createdAt":1799884827000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1807660829000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/$hub/erasures:recent","alarm":1802476827000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884827000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('erasures', '0001799884827000 305fefaff09991d6bf4bf286', '["305fefaff09991d6bf4bf286",1799884827000]');
INSERT INTO kv VALUES ('erasures', '0001799884890000 51580822f07b4f3b4f127272', '["51580822f07b4f3b4f127272",1799884890000]');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"erasures:recent"},"incarnation":1799884827000,"stem":"","createdAt":1799884827000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1802476890000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/aide/sms:554","alarm":1799913600000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"myusyedk000000000147-1","type":"$created","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000146","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884829000, 1799884829000, 0, 0, '[["channel","sms"],"554 Hello 1799884829000",null]', '{"signal":{"id":"554 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"554 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:554","session":"sms::554:","contact":{"recipient":"554","channel":"sms"},"seen":{"through":0}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000146","hops":0,"origin":{"agent":"aide/sms:554","user":"sms:554","contact":{"recipient":"554","channel":"sms"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"554 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"554 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:554","session":"sms::554:","contact":{"recipient":"554","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000146","hops":0,"origin":{"agent":"aide/sms:554","user":"sms:554","contact":{"recipient":"554","channel":"sms"}}},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799884829000, 1799884829000, 0, 1, null, '{"signal":{"id":"554 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"554 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:554","session":"sms::554:","contact":{"recipient":"554","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000146","hops":0,"origin":{"agent":"aide/sms:554","user":"sms:554","contact":{"recipient":"554","channel":"sms"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (5, 1799884829000, 1799884829000, 1, 1, '["admin","00000000-0000-4000-8000-000000000148",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000148","type":"prescribe","data":{"patient":"sms:554","pill":"zinc","zone":"UTC"},"at":1799884829000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000148","hops":0},"rules":[{"name":"prescribe","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (6, 1799884829000, 1799884829000, 1, 2, '[["channel","sms"],"554 LINK-6YCD-XCS5-JFDY 1799884829000:linked",null]', '{"signal":{"id":"554 LINK-6YCD-XCS5-JFDY 1799884829000:linked","type":"$name-linked","data":{"user":"sms:554","session":"sms::554:","contact":{"recipient":"554","channel":"sms"},"linkedTo":"ana","stays":false},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000150","hops":0,"origin":{"agent":"aide/sms:554","user":"sms:554","contact":{"recipient":"554","channel":"sms"}}},"events":1}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('sms::554:', 2, 'sms:554', 'done', '{"at":1799884829000,"text":"Hello","lines":[{"seq":1,"text":"A reply."}],"logged":{"cycles":[[3,4]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('sms::554:', 6, 'sms:554', 'done', '{"at":1799884829000,"text":null,"lines":[{"seq":2,"text":"What I had asked or planned here before this chat was linked has stopped."}]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('sms::554:', '{"owner":"sms:554","contact":{"recipient":"554","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000,"shown":{"last":2}}', '{"revision":6,"epoch":1,"through":6,"logged":{},"written":1799884830000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events","facts","timers","kv"]', '{"address":{"space":"default","type":"aide","id":"sms:554"},"incarnation":1799884829000,"stem":"myusyedk000000000147","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"sms:554","wroteInPrivate":true,"contact":{"recipient":"554","channel":"sms"}},"channel":true,"writer":"sms:554"},"indexed":"p4n3zl85w7w2","revision":2,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 4, 0, 'message', '{"user":"sms:554"}', '{"text":"A reply.","session":"sms::554:","user":"sms:554"}');
INSERT INTO events VALUES (2, 1799884829000, 6, 0, 'message', '{"user":"sms:554"}', '{"text":"What I had asked or planned here before this chat was linked has stopped.","session":"sms::554:","user":"sms:554"}');
CREATE TABLE `facts` (
	`type` text NOT NULL,
	`id` integer NOT NULL,
	`key` text,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`type`, `id`)
) WITHOUT ROWID;
INSERT INTO facts VALUES ('dose', 1, '["sms:554","zinc"]', 5, 0, '{"patient":"sms:554","pill":"zinc","zone":"UTC"}');
CREATE INDEX `facts_key` ON `facts` (`type`,`key`) WHERE key is not null;
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('m["take a dose",1]', 1799913600000, 0, '{"day":20832}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('superseded', '', '"00000000-0000-4000-8000-000000000150"');

-- object {"name":"default/aide/sms:555"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"myusyedk000000000153-1","type":"$created","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000152","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884829000, 1799884829000, 0, 0, '[["channel","sms"],"555 Hello 1799884829000",null]', '{"signal":{"id":"555 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"555 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:555","session":"sms::555:","contact":{"recipient":"555","channel":"sms"},"seen":{"through":0}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000152","hops":0,"origin":{"agent":"aide/sms:555","user":"sms:555","contact":{"recipient":"555","channel":"sms"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"555 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"555 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:555","session":"sms::555:","contact":{"recipient":"555","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000152","hops":0,"origin":{"agent":"aide/sms:555","user":"sms:555","contact":{"recipient":"555","channel":"sms"}}},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799884829000, 1799884829000, 0, 1, null, '{"signal":{"id":"555 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"555 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:555","session":"sms::555:","contact":{"recipient":"555","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000152","hops":0,"origin":{"agent":"aide/sms:555","user":"sms:555","contact":{"recipient":"555","channel":"sms"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('sms::555:', 2, 'sms:555', 'done', '{"at":1799884829000,"text":"Hello","lines":[{"seq":1,"text":"A reply."}],"logged":{"cycles":[[3,4]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('sms::555:', '{"owner":"sms:555","contact":{"recipient":"555","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000,"shown":{"last":1}}', '{"revision":5,"epoch":1,"through":2,"logged":{},"written":1799884830000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events"]', '{"address":{"space":"default","type":"aide","id":"sms:555"},"incarnation":1799884829000,"stem":"myusyedk000000000153","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"sms:555","wroteInPrivate":true,"contact":{"recipient":"555","channel":"sms"}},"channel":true,"writer":"sms:555"},"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 4, 0, 'message', '{"user":"sms:555"}', '{"text":"A reply.","session":"sms::555:","user":"sms:555"}');

-- object {"name":"default/aide/sms:556"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"myusyedk000000000155-1","type":"$created","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000154","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884829000, 1799884829000, 0, 0, '[["channel","sms"],"556 Hello 1799884829000",null]', '{"signal":{"id":"556 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"556 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"},"seen":{"through":0}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000154","hops":0,"origin":{"agent":"aide/sms:556","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"556 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"556 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000154","hops":0,"origin":{"agent":"aide/sms:556","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799884829000, 1799884829000, 0, 1, null, '{"signal":{"id":"556 Hello 1799884829000","type":"$message","data":{"text":"Hello","source":{"id":"556 Hello 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000154","hops":0,"origin":{"agent":"aide/sms:556","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0}}');
INSERT INTO log VALUES (5, 1799884829000, 1799884829000, 0, 1, '[["channel","sms"],"556 STOP 1799884829000",null]', '{"signal":{"id":"556 STOP 1799884829000","type":"$message","data":{"text":"STOP","source":{"id":"556 STOP 1799884829000","at":1799884829000},"base":"http://simulator.test","optsOut":true,"user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"},"seen":{"through":1}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000156","hops":0,"origin":{"agent":"aide/sms:556","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('sms::556:', 2, 'sms:556', 'done', '{"at":1799884829000,"text":"Hello","lines":[{"seq":1,"text":"A reply."}],"logged":{"cycles":[[3,4]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0}');
INSERT INTO turns VALUES ('sms::556:', 5, 'sms:556', 'done', '{"at":1799884829000,"text":"STOP","lines":[],"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('sms::556:', '{"owner":"sms:556","contact":{"recipient":"556","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000,"shown":{"last":1}}', '{"revision":7,"epoch":1,"through":5,"logged":{},"written":1799884830000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events"]', '{"address":{"space":"default","type":"aide","id":"sms:556"},"incarnation":1799884829000,"stem":"myusyedk000000000155","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"sms:556","wroteInPrivate":true,"contact":{"recipient":"556","channel":"sms"}},"channel":true,"writer":"sms:556"},"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 4, 0, 'message', '{"user":"sms:556"}', '{"text":"A reply.","session":"sms::556:","user":"sms:556"}');

-- object {"name":"default/$hub/contact:a1b78dd1570e8634df81263f26697796061ae24fc8b53d8bde91bfe142b12abf"}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('contact', '', '"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIiwia2lkIjoiOTljOWI5NzcyZDM1ZTFkNCJ9..0K_YGHV4D1m4i4Eh.WlWs_G3CGeGzLVh5e6c5vk5nDLO1G5PlRVtSH4hT1KP2ZUISNsqCYCl5y8VmzA.SOmg-pxwaDHZ2J_AJ5CMFQ"');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"contact:a1b78dd1570e8634df81263f26697796061ae24fc8b53d8bde91bfe142b12abf"},"incarnation":1799884829000,"stem":"","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0}}', '{"rules":[],"keys":{}}');

-- object {"name":"default/aide/sms:557"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"myusyedk000000000158-1","type":"$created","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000157","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884829000, 1799884829000, 0, 0, '[["channel","sms"],"557 Hello all 1799884829000",null]', '{"signal":{"id":"557 Hello all 1799884829000","type":"$message","data":{"text":"Hello all","source":{"id":"557 Hello all 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:557","session":"sms::557:club","contact":{"recipient":"557","thread":"club","channel":"sms"},"seen":{"through":0}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000157","hops":0,"origin":{"agent":"aide/sms:557","user":"sms:557","contact":{"recipient":"557","thread":"club","channel":"sms"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"557 Hello all 1799884829000","type":"$message","data":{"text":"Hello all","source":{"id":"557 Hello all 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:557","session":"sms::557:club","contact":{"recipient":"557","thread":"club","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000157","hops":0,"origin":{"agent":"aide/sms:557","user":"sms:557","contact":{"recipient":"557","thread":"club","channel":"sms"}}},"step":"reply"}', 0, null);
INSERT INTO log VALUES (4, 1799884829000, 1799884829000, 0, 1, null, '{"signal":{"id":"557 Hello all 1799884829000","type":"$message","data":{"text":"Hello all","source":{"id":"557 Hello all 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"sms:557","session":"sms::557:club","contact":{"recipient":"557","thread":"club","channel":"sms"}},"at":1799884829000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000157","hops":0,"origin":{"agent":"aide/sms:557","user":"sms:557","contact":{"recipient":"557","thread":"club","channel":"sms"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":2,"totalTokens":14,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('sms::557:club', 2, 'sms:557', 'done', '{"at":1799884829000,"text":"Hello all","lines":[{"seq":1,"text":"A reply."}],"logged":{"cycles":[[3,4]]},"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":2,"totalTokens":14,"cost":0},"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('sms::557:club', '{"owner":"sms:557","contact":{"recipient":"557","thread":"club","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000,"shown":{"last":1}}', '{"revision":5,"epoch":1,"through":2,"logged":{},"written":1799884830000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps","events","kv"]', '{"address":{"space":"default","type":"aide","id":"sms:557"},"incarnation":1799884829000,"stem":"myusyedk000000000158","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"sms:557","group":{"recipient":"557","thread":"club","channel":"sms"}},"channel":true,"writer":"sms:557"},"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 4, 0, 'message', '{"user":"sms:557"}', '{"text":"A reply.","session":"sms::557:club","user":"sms:557"}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('groups', 'sms:::club', '["sms::557:club"]');

-- object {"name":"default/$hub/group:1l7a9cs1wd0z4r","alarm":1800576029000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('turn', '', '{"speaker":"myusyedk000000000158","number":1,"since":1799884829000,"from":1,"open":[]}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"group:1l7a9cs1wd0z4r"},"incarnation":1799884829000,"stem":"","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1800576029000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/diary/hall"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"myusyedk000000000161-1","type":"$created","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000160","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884829000, 1799884829000, 0, 0, '[["channel","hall"],"ed The choir meets on Friday 1799884829000",null]', '{"signal":{"id":"ed The choir meets on Friday 1799884829000","type":"$message","data":{"text":"The choir meets on Friday","source":{"id":"ed The choir meets on Friday 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"hall:ed","session":"hall::ed:choir","contact":{"recipient":"ed","thread":"choir","channel":"hall"},"seen":{"through":0}},"at":1799884829000,"from":{"kind":"channel","name":"hall"},"trace":"00000000-0000-4000-8000-000000000160","hops":0,"origin":{"agent":"diary/hall","user":"hall:ed","contact":{"recipient":"ed","thread":"choir","channel":"hall"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799884829000, 1799884829000, 0, 1, null, '{"signal":{"id":"ed The choir meets on Friday 1799884829000","type":"$message","data":{"text":"The choir meets on Friday","source":{"id":"ed The choir meets on Friday 1799884829000","at":1799884829000},"base":"http://simulator.test","user":"hall:ed","session":"hall::ed:choir","contact":{"recipient":"ed","thread":"choir","channel":"hall"}},"at":1799884829000,"from":{"kind":"channel","name":"hall"},"trace":"00000000-0000-4000-8000-000000000160","hops":0,"origin":{"agent":"diary/hall","user":"hall:ed","contact":{"recipient":"ed","thread":"choir","channel":"hall"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":16,"outputTokens":2,"totalTokens":18,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('hall::ed:choir', 2, 'hall:ed', 'done', '{"at":1799884829000,"text":"The choir meets on Friday","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":16,"outputTokens":2,"totalTokens":18,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('hall::ed:choir', '{"owner":"hall:ed","contact":{"recipient":"ed","thread":"choir","channel":"hall"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000,"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":null,"logged":{}}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","kv"]', '{"address":{"space":"default","type":"diary","id":"hall"},"incarnation":1799884829000,"stem":"myusyedk000000000161","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"channel":true,"writer":"hall:ed"},"revision":1,"knowsArchive":true}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 3, 0, 'message', '{"user":"hall:ed"}', '{"text":"A reply.","session":"hall::ed:choir","user":"hall:ed"}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('groups', 'hall:::choir', '["hall::ed:choir"]');

-- object {"name":"default/$hub/group:90cifid01maq","alarm":1800576029000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('turn', '', '{"speaker":"myusyedk000000000161","number":1,"since":1799884829000,"from":1,"open":[]}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"group:90cifid01maq"},"incarnation":1799884829000,"stem":"","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1800576029000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/diary/ana","alarm":1799884891250}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('index:ana', 1, 1799884891250, 0, null, 1799884891000, '{"kind":"index","user":"ana","before":[-7156917871615995,"ana"]}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"myusyedk000000000166-1","type":"$created","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000165","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884829000, 1799884829000, 0, 0, '["admin","00000000-0000-4000-8000-000000000165","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000165","type":"$message","data":{"text":"Dear diary","user":"ana","session":"ana","seen":{"through":0}},"at":1799884829000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000165","hops":0,"origin":{"agent":"diary/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799884829000, 1799884829000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000165","type":"$message","data":{"text":"Dear diary","user":"ana","session":"ana"},"at":1799884829000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000165","hops":0,"origin":{"agent":"diary/ana","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":2,"totalTokens":14,"cost":0}}');
INSERT INTO log VALUES (4, 1799884891000, 1799884829000, 0, 1, '["admin","00000000-0000-4000-8000-000000000186",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000186","type":"$load","data":{},"at":1799884891000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000186","hops":0}}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":2,"totalTokens":14,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ana', -7156917871615996, 'ana', 'done', '{"at":1799884829000,"text":"I saw a kingfisher","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615995, 'ana', 'done', '{"at":1799884829000,"text":"Day 1","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615994, 'ana', 'done', '{"at":1799884829000,"text":"Day 2","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615993, 'ana', 'done', '{"at":1799884829000,"text":"Day 3","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615992, 'ana', 'done', '{"at":1799884829000,"text":"Day 4","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615991, 'ana', 'done', '{"at":1799884829000,"text":"Day 5","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615990, 'ana', 'done', '{"at":1799884829000,"text":"Day 6","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615989, 'ana', 'done', '{"at":1799884829000,"text":"Day 7","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615988, 'ana', 'done', '{"at":1799884829000,"text":"Day 8","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615987, 'ana', 'done', '{"at":1799884829000,"text":"Day 9","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615986, 'ana', 'done', '{"at":1799884829000,"text":"Day 10","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615985, 'ana', 'done', '{"at":1799884829000,"text":"Day 11","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615984, 'ana', 'done', '{"at":1799884829000,"text":"Day 12","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615983, 'ana', 'done', '{"at":1799884829000,"text":"Day 13","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615982, 'ana', 'done', '{"at":1799884829000,"text":"Day 14","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615981, 'ana', 'done', '{"at":1799884829000,"text":"Day 15","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615980, 'ana', 'done', '{"at":1799884829000,"text":"Day 16","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615979, 'ana', 'done', '{"at":1799884829000,"text":"Day 17","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615978, 'ana', 'done', '{"at":1799884829000,"text":"Day 18","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615977, 'ana', 'done', '{"at":1799884829000,"text":"Day 19","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615976, 'ana', 'done', '{"at":1799884829000,"text":"Day 20","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615975, 'ana', 'done', '{"at":1799884829000,"text":"Day 21","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615974, 'ana', 'done', '{"at":1799884829000,"text":"Day 22","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615973, 'ana', 'done', '{"at":1799884829000,"text":"Day 23","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615972, 'ana', 'done', '{"at":1799884829000,"text":"Day 24","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615971, 'ana', 'done', '{"at":1799884829000,"text":"Day 25","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615970, 'ana', 'done', '{"at":1799884829000,"text":"Day 26","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615969, 'ana', 'done', '{"at":1799884829000,"text":"Day 27","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615968, 'ana', 'done', '{"at":1799884829000,"text":"Day 28","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615967, 'ana', 'done', '{"at":1799884829000,"text":"Day 29","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615966, 'ana', 'done', '{"at":1799884829000,"text":"Day 30","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615965, 'ana', 'done', '{"at":1799884829000,"text":"Day 31","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615964, 'ana', 'done', '{"at":1799884829000,"text":"Day 32","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615963, 'ana', 'done', '{"at":1799884829000,"text":"Day 33","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615962, 'ana', 'done', '{"at":1799884829000,"text":"Day 34","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615961, 'ana', 'done', '{"at":1799884829000,"text":"Day 35","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615960, 'ana', 'done', '{"at":1799884829000,"text":"Day 36","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615959, 'ana', 'done', '{"at":1799884829000,"text":"Day 37","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615958, 'ana', 'done', '{"at":1799884829000,"text":"Day 38","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615957, 'ana', 'done', '{"at":1799884829000,"text":"Day 39","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615956, 'ana', 'done', '{"at":1799884829000,"text":"Day 40","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615955, 'ana', 'done', '{"at":1799884829000,"text":"Day 41","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615954, 'ana', 'done', '{"at":1799884829000,"text":"Day 42","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615953, 'ana', 'done', '{"at":1799884829000,"text":"Day 43","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615952, 'ana', 'done', '{"at":1799884829000,"text":"Day 44","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615951, 'ana', 'done', '{"at":1799884829000,"text":"Day 45","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615950, 'ana', 'done', '{"at":1799884829000,"text":"Day 46","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615949, 'ana', 'done', '{"at":1799884829000,"text":"Day 47","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615948, 'ana', 'done', '{"at":1799884829000,"text":"Day 48","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615947, 'ana', 'done', '{"at":1799884829000,"text":"Day 49","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615946, 'ana', 'done', '{"at":1799884829000,"text":"Day 50","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615945, 'ana', 'done', '{"at":1799884829000,"text":"Day 51","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615944, 'ana', 'done', '{"at":1799884829000,"text":"Day 52","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615943, 'ana', 'done', '{"at":1799884829000,"text":"Day 53","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615942, 'ana', 'done', '{"at":1799884829000,"text":"Day 54","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615941, 'ana', 'done', '{"at":1799884829000,"text":"Day 55","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615940, 'ana', 'done', '{"at":1799884829000,"text":"Day 56","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615939, 'ana', 'done', '{"at":1799884829000,"text":"Day 57","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615938, 'ana', 'done', '{"at":1799884829000,"text":"Day 58","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615937, 'ana', 'done', '{"at":1799884829000,"text":"Day 59","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615936, 'ana', 'done', '{"at":1799884829000,"text":"Day 60","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615935, 'ana', 'done', '{"at":1799884829000,"text":"Day 61","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615934, 'ana', 'done', '{"at":1799884829000,"text":"Day 62","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615933, 'ana', 'done', '{"at":1799884829000,"text":"Day 63","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615932, 'ana', 'done', '{"at":1799884829000,"text":"Day 64","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615931, 'ana', 'done', '{"at":1799884829000,"text":"Day 65","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615930, 'ana', 'done', '{"at":1799884829000,"text":"Day 66","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615929, 'ana', 'done', '{"at":1799884829000,"text":"Day 67","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615928, 'ana', 'done', '{"at":1799884829000,"text":"Day 68","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615927, 'ana', 'done', '{"at":1799884829000,"text":"Day 69","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615926, 'ana', 'done', '{"at":1799884829000,"text":"Day 70","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615925, 'ana', 'done', '{"at":1799884829000,"text":"Day 71","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615924, 'ana', 'done', '{"at":1799884829000,"text":"Day 72","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615923, 'ana', 'done', '{"at":1799884829000,"text":"Day 73","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615922, 'ana', 'done', '{"at":1799884829000,"text":"Day 74","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615921, 'ana', 'done', '{"at":1799884829000,"text":"Day 75","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615920, 'ana', 'done', '{"at":1799884829000,"text":"Day 76","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615919, 'ana', 'done', '{"at":1799884829000,"text":"Day 77","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615918, 'ana', 'done', '{"at":1799884829000,"text":"Day 78","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615917, 'ana', 'done', '{"at":1799884829000,"text":"Day 79","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615916, 'ana', 'done', '{"at":1799884829000,"text":"Day 80","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615915, 'ana', 'done', '{"at":1799884829000,"text":"Day 81","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615914, 'ana', 'done', '{"at":1799884829000,"text":"Day 82","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615913, 'ana', 'done', '{"at":1799884829000,"text":"Day 83","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615912, 'ana', 'done', '{"at":1799884829000,"text":"Day 84","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615911, 'ana', 'done', '{"at":1799884829000,"text":"Day 85","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615910, 'ana', 'done', '{"at":1799884829000,"text":"Day 86","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615909, 'ana', 'done', '{"at":1799884829000,"text":"Day 87","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615908, 'ana', 'done', '{"at":1799884829000,"text":"Day 88","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615907, 'ana', 'done', '{"at":1799884829000,"text":"Day 89","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615906, 'ana', 'done', '{"at":1799884829000,"text":"Day 90","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615905, 'ana', 'done', '{"at":1799884829000,"text":"Day 91","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615904, 'ana', 'done', '{"at":1799884829000,"text":"Day 92","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615903, 'ana', 'done', '{"at":1799884829000,"text":"Day 93","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615902, 'ana', 'done', '{"at":1799884829000,"text":"Day 94","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615901, 'ana', 'done', '{"at":1799884829000,"text":"Day 95","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615900, 'ana', 'done', '{"at":1799884829000,"text":"Day 96","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615899, 'ana', 'done', '{"at":1799884829000,"text":"Day 97","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615898, 'ana', 'done', '{"at":1799884829000,"text":"Day 98","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615897, 'ana', 'done', '{"at":1799884829000,"text":"Day 99","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615896, 'ana', 'done', '{"at":1799884829000,"text":"Day 100","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615895, 'ana', 'done', '{"at":1799884829000,"text":"Day 101","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615894, 'ana', 'done', '{"at":1799884829000,"text":"Day 102","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615893, 'ana', 'done', '{"at":1799884829000,"text":"Day 103","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615892, 'ana', 'done', '{"at":1799884829000,"text":"Day 104","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615891, 'ana', 'done', '{"at":1799884829000,"text":"Day 105","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615890, 'ana', 'done', '{"at":1799884829000,"text":"Day 106","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615889, 'ana', 'done', '{"at":1799884829000,"text":"Day 107","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615888, 'ana', 'done', '{"at":1799884829000,"text":"Day 108","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615887, 'ana', 'done', '{"at":1799884829000,"text":"Day 109","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615886, 'ana', 'done', '{"at":1799884829000,"text":"Day 110","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615885, 'ana', 'done', '{"at":1799884829000,"text":"Day 111","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615884, 'ana', 'done', '{"at":1799884829000,"text":"Day 112","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615883, 'ana', 'done', '{"at":1799884829000,"text":"Day 113","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615882, 'ana', 'done', '{"at":1799884829000,"text":"Day 114","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615881, 'ana', 'done', '{"at":1799884829000,"text":"Day 115","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615880, 'ana', 'done', '{"at":1799884829000,"text":"Day 116","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615879, 'ana', 'done', '{"at":1799884829000,"text":"Day 117","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615878, 'ana', 'done', '{"at":1799884829000,"text":"Day 118","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615877, 'ana', 'done', '{"at":1799884829000,"text":"Day 119","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615876, 'ana', 'done', '{"at":1799884829000,"text":"Day 120","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615875, 'ana', 'done', '{"at":1799884829000,"text":"Day 121","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615874, 'ana', 'done', '{"at":1799884829000,"text":"Day 122","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615873, 'ana', 'done', '{"at":1799884829000,"text":"Day 123","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615872, 'ana', 'done', '{"at":1799884829000,"text":"Day 124","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615871, 'ana', 'done', '{"at":1799884829000,"text":"Day 125","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615870, 'ana', 'done', '{"at":1799884829000,"text":"Day 126","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615869, 'ana', 'done', '{"at":1799884829000,"text":"Day 127","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615868, 'ana', 'done', '{"at":1799884829000,"text":"Day 128","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615867, 'ana', 'done', '{"at":1799884829000,"text":"Day 129","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615866, 'ana', 'done', '{"at":1799884829000,"text":"Day 130","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615865, 'ana', 'done', '{"at":1799884829000,"text":"Day 131","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615864, 'ana', 'done', '{"at":1799884829000,"text":"Day 132","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615863, 'ana', 'done', '{"at":1799884829000,"text":"Day 133","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615862, 'ana', 'done', '{"at":1799884829000,"text":"Day 134","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615861, 'ana', 'done', '{"at":1799884829000,"text":"Day 135","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615860, 'ana', 'done', '{"at":1799884829000,"text":"Day 136","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615859, 'ana', 'done', '{"at":1799884829000,"text":"Day 137","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615858, 'ana', 'done', '{"at":1799884829000,"text":"Day 138","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615857, 'ana', 'done', '{"at":1799884829000,"text":"Day 139","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615856, 'ana', 'done', '{"at":1799884829000,"text":"Day 140","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615855, 'ana', 'done', '{"at":1799884829000,"text":"Day 141","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615854, 'ana', 'done', '{"at":1799884829000,"text":"Day 142","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615853, 'ana', 'done', '{"at":1799884829000,"text":"Day 143","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615852, 'ana', 'done', '{"at":1799884829000,"text":"Day 144","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615851, 'ana', 'done', '{"at":1799884829000,"text":"Day 145","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615850, 'ana', 'done', '{"at":1799884829000,"text":"Day 146","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615849, 'ana', 'done', '{"at":1799884829000,"text":"Day 147","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615848, 'ana', 'done', '{"at":1799884829000,"text":"Day 148","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615847, 'ana', 'done', '{"at":1799884829000,"text":"Day 149","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615846, 'ana', 'done', '{"at":1799884829000,"text":"Day 150","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615845, 'ana', 'done', '{"at":1799884829000,"text":"Day 151","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615844, 'ana', 'done', '{"at":1799884829000,"text":"Day 152","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615843, 'ana', 'done', '{"at":1799884829000,"text":"Day 153","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615842, 'ana', 'done', '{"at":1799884829000,"text":"Day 154","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615841, 'ana', 'done', '{"at":1799884829000,"text":"Day 155","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615840, 'ana', 'done', '{"at":1799884829000,"text":"Day 156","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615839, 'ana', 'done', '{"at":1799884829000,"text":"Day 157","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615838, 'ana', 'done', '{"at":1799884829000,"text":"Day 158","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615837, 'ana', 'done', '{"at":1799884829000,"text":"Day 159","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615836, 'ana', 'done', '{"at":1799884829000,"text":"Day 160","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615835, 'ana', 'done', '{"at":1799884829000,"text":"Day 161","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615834, 'ana', 'done', '{"at":1799884829000,"text":"Day 162","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615833, 'ana', 'done', '{"at":1799884829000,"text":"Day 163","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615832, 'ana', 'done', '{"at":1799884829000,"text":"Day 164","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615831, 'ana', 'done', '{"at":1799884829000,"text":"Day 165","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615830, 'ana', 'done', '{"at":1799884829000,"text":"Day 166","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615829, 'ana', 'done', '{"at":1799884829000,"text":"Day 167","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615828, 'ana', 'done', '{"at":1799884829000,"text":"Day 168","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615827, 'ana', 'done', '{"at":1799884829000,"text":"Day 169","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615826, 'ana', 'done', '{"at":1799884829000,"text":"Day 170","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615825, 'ana', 'done', '{"at":1799884829000,"text":"Day 171","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615824, 'ana', 'done', '{"at":1799884829000,"text":"Day 172","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615823, 'ana', 'done', '{"at":1799884829000,"text":"Day 173","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615822, 'ana', 'done', '{"at":1799884829000,"text":"Day 174","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615821, 'ana', 'done', '{"at":1799884829000,"text":"Day 175","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615820, 'ana', 'done', '{"at":1799884829000,"text":"Day 176","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615819, 'ana', 'done', '{"at":1799884829000,"text":"Day 177","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615818, 'ana', 'done', '{"at":1799884829000,"text":"Day 178","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615817, 'ana', 'done', '{"at":1799884829000,"text":"Day 179","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615816, 'ana', 'done', '{"at":1799884829000,"text":"Day 180","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615815, 'ana', 'done', '{"at":1799884829000,"text":"Day 181","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615814, 'ana', 'done', '{"at":1799884829000,"text":"Day 182","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615813, 'ana', 'done', '{"at":1799884829000,"text":"Day 183","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615812, 'ana', 'done', '{"at":1799884829000,"text":"Day 184","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615811, 'ana', 'done', '{"at":1799884829000,"text":"Day 185","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615810, 'ana', 'done', '{"at":1799884829000,"text":"Day 186","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615809, 'ana', 'done', '{"at":1799884829000,"text":"Day 187","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615808, 'ana', 'done', '{"at":1799884829000,"text":"Day 188","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615807, 'ana', 'done', '{"at":1799884829000,"text":"Day 189","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615806, 'ana', 'done', '{"at":1799884829000,"text":"Day 190","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615805, 'ana', 'done', '{"at":1799884829000,"text":"Day 191","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615804, 'ana', 'done', '{"at":1799884829000,"text":"Day 192","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615803, 'ana', 'done', '{"at":1799884829000,"text":"Day 193","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615802, 'ana', 'done', '{"at":1799884829000,"text":"Day 194","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615801, 'ana', 'done', '{"at":1799884829000,"text":"Day 195","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615800, 'ana', 'done', '{"at":1799884829000,"text":"Day 196","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615799, 'ana', 'done', '{"at":1799884829000,"text":"Day 197","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615798, 'ana', 'done', '{"at":1799884829000,"text":"Day 198","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615797, 'ana', 'done', '{"at":1799884829000,"text":"Day 199","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615796, 'ana', 'done', '{"at":1799884829000,"text":"Day 200","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615795, 'ana', 'done', '{"at":1799884829000,"text":"Day 201","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615794, 'ana', 'done', '{"at":1799884829000,"text":"Day 202","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615793, 'ana', 'done', '{"at":1799884829000,"text":"Day 203","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615792, 'ana', 'done', '{"at":1799884829000,"text":"Day 204","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615791, 'ana', 'done', '{"at":1799884829000,"text":"Day 205","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615790, 'ana', 'done', '{"at":1799884829000,"text":"Day 206","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615789, 'ana', 'done', '{"at":1799884829000,"text":"Day 207","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615788, 'ana', 'done', '{"at":1799884829000,"text":"Day 208","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615787, 'ana', 'done', '{"at":1799884829000,"text":"Day 209","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615786, 'ana', 'done', '{"at":1799884829000,"text":"Day 210","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615785, 'ana', 'done', '{"at":1799884829000,"text":"Day 211","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615784, 'ana', 'done', '{"at":1799884829000,"text":"Day 212","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615783, 'ana', 'done', '{"at":1799884829000,"text":"Day 213","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615782, 'ana', 'done', '{"at":1799884829000,"text":"Day 214","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615781, 'ana', 'done', '{"at":1799884829000,"text":"Day 215","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615780, 'ana', 'done', '{"at":1799884829000,"text":"Day 216","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615779, 'ana', 'done', '{"at":1799884829000,"text":"Day 217","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615778, 'ana', 'done', '{"at":1799884829000,"text":"Day 218","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615777, 'ana', 'done', '{"at":1799884829000,"text":"Day 219","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615776, 'ana', 'done', '{"at":1799884829000,"text":"Day 220","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615775, 'ana', 'done', '{"at":1799884829000,"text":"Day 221","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615774, 'ana', 'done', '{"at":1799884829000,"text":"Day 222","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615773, 'ana', 'done', '{"at":1799884829000,"text":"Day 223","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615772, 'ana', 'done', '{"at":1799884829000,"text":"Day 224","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615771, 'ana', 'done', '{"at":1799884829000,"text":"Day 225","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615770, 'ana', 'done', '{"at":1799884829000,"text":"Day 226","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615769, 'ana', 'done', '{"at":1799884829000,"text":"Day 227","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615768, 'ana', 'done', '{"at":1799884829000,"text":"Day 228","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615767, 'ana', 'done', '{"at":1799884829000,"text":"Day 229","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615766, 'ana', 'done', '{"at":1799884829000,"text":"Day 230","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615765, 'ana', 'done', '{"at":1799884829000,"text":"Day 231","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615764, 'ana', 'done', '{"at":1799884829000,"text":"Day 232","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615763, 'ana', 'done', '{"at":1799884829000,"text":"Day 233","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615762, 'ana', 'done', '{"at":1799884829000,"text":"Day 234","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615761, 'ana', 'done', '{"at":1799884829000,"text":"Day 235","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615760, 'ana', 'done', '{"at":1799884829000,"text":"Day 236","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615759, 'ana', 'done', '{"at":1799884829000,"text":"Day 237","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615758, 'ana', 'done', '{"at":1799884829000,"text":"Day 238","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615757, 'ana', 'done', '{"at":1799884829000,"text":"Day 239","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615756, 'ana', 'done', '{"at":1799884829000,"text":"Day 240","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615755, 'ana', 'done', '{"at":1799884829000,"text":"Day 241","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615754, 'ana', 'done', '{"at":1799884829000,"text":"Day 242","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615753, 'ana', 'done', '{"at":1799884829000,"text":"Day 243","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615752, 'ana', 'done', '{"at":1799884829000,"text":"Day 244","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615751, 'ana', 'done', '{"at":1799884829000,"text":"Day 245","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615750, 'ana', 'done', '{"at":1799884829000,"text":"Day 246","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615749, 'ana', 'done', '{"at":1799884829000,"text":"Day 247","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615748, 'ana', 'done', '{"at":1799884829000,"text":"Day 248","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615747, 'ana', 'done', '{"at":1799884829000,"text":"Day 249","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615746, 'ana', 'done', '{"at":1799884829000,"text":"Day 250","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615745, 'ana', 'done', '{"at":1799884829000,"text":"Day 251","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615744, 'ana', 'done', '{"at":1799884829000,"text":"Day 252","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615743, 'ana', 'done', '{"at":1799884829000,"text":"Day 253","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615742, 'ana', 'done', '{"at":1799884829000,"text":"Day 254","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615741, 'ana', 'done', '{"at":1799884829000,"text":"Day 255","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615740, 'ana', 'done', '{"at":1799884829000,"text":"Day 256","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615739, 'ana', 'done', '{"at":1799884829000,"text":"Day 257","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615738, 'ana', 'done', '{"at":1799884829000,"text":"Day 258","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615737, 'ana', 'done', '{"at":1799884829000,"text":"Day 259","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615736, 'ana', 'done', '{"at":1799884829000,"text":"Day 260","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615735, 'ana', 'done', '{"at":1799884829000,"text":"Day 261","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615734, 'ana', 'done', '{"at":1799884829000,"text":"Day 262","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615733, 'ana', 'done', '{"at":1799884829000,"text":"Day 263","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615732, 'ana', 'done', '{"at":1799884829000,"text":"Day 264","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615731, 'ana', 'done', '{"at":1799884829000,"text":"Day 265","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615730, 'ana', 'done', '{"at":1799884829000,"text":"Day 266","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615729, 'ana', 'done', '{"at":1799884829000,"text":"Day 267","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615728, 'ana', 'done', '{"at":1799884829000,"text":"Day 268","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615727, 'ana', 'done', '{"at":1799884829000,"text":"Day 269","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615726, 'ana', 'done', '{"at":1799884829000,"text":"Day 270","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615725, 'ana', 'done', '{"at":1799884829000,"text":"Day 271","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615724, 'ana', 'done', '{"at":1799884829000,"text":"Day 272","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615723, 'ana', 'done', '{"at":1799884829000,"text":"Day 273","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615722, 'ana', 'done', '{"at":1799884829000,"text":"Day 274","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615721, 'ana', 'done', '{"at":1799884829000,"text":"Day 275","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615720, 'ana', 'done', '{"at":1799884829000,"text":"Day 276","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615719, 'ana', 'done', '{"at":1799884829000,"text":"Day 277","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615718, 'ana', 'done', '{"at":1799884829000,"text":"Day 278","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615717, 'ana', 'done', '{"at":1799884829000,"text":"Day 279","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615716, 'ana', 'done', '{"at":1799884829000,"text":"Day 280","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615715, 'ana', 'done', '{"at":1799884829000,"text":"Day 281","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615714, 'ana', 'done', '{"at":1799884829000,"text":"Day 282","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615713, 'ana', 'done', '{"at":1799884829000,"text":"Day 283","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615712, 'ana', 'done', '{"at":1799884829000,"text":"Day 284","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615711, 'ana', 'done', '{"at":1799884829000,"text":"Day 285","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615710, 'ana', 'done', '{"at":1799884829000,"text":"Day 286","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615709, 'ana', 'done', '{"at":1799884829000,"text":"Day 287","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615708, 'ana', 'done', '{"at":1799884829000,"text":"Day 288","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615707, 'ana', 'done', '{"at":1799884829000,"text":"Day 289","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615706, 'ana', 'done', '{"at":1799884829000,"text":"Day 290","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615705, 'ana', 'done', '{"at":1799884829000,"text":"Day 291","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615704, 'ana', 'done', '{"at":1799884829000,"text":"Day 292","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615703, 'ana', 'done', '{"at":1799884829000,"text":"Day 293","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615702, 'ana', 'done', '{"at":1799884829000,"text":"Day 294","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615701, 'ana', 'done', '{"at":1799884829000,"text":"Day 295","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615700, 'ana', 'done', '{"at":1799884829000,"text":"Day 296","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615699, 'ana', 'done', '{"at":1799884829000,"text":"Day 297","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615698, 'ana', 'done', '{"at":1799884829000,"text":"Day 298","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615697, 'ana', 'done', '{"at":1799884829000,"text":"Day 299","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615696, 'ana', 'done', '{"at":1799884829000,"text":"Day 300","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615695, 'ana', 'done', '{"at":1799884829000,"text":"Day 301","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615694, 'ana', 'done', '{"at":1799884829000,"text":"Day 302","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615693, 'ana', 'done', '{"at":1799884829000,"text":"Day 303","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615692, 'ana', 'done', '{"at":1799884829000,"text":"Day 304","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615691, 'ana', 'done', '{"at":1799884829000,"text":"Day 305","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615690, 'ana', 'done', '{"at":1799884829000,"text":"Day 306","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615689, 'ana', 'done', '{"at":1799884829000,"text":"Day 307","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615688, 'ana', 'done', '{"at":1799884829000,"text":"Day 308","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615687, 'ana', 'done', '{"at":1799884829000,"text":"Day 309","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615686, 'ana', 'done', '{"at":1799884829000,"text":"Day 310","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615685, 'ana', 'done', '{"at":1799884829000,"text":"Day 311","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615684, 'ana', 'done', '{"at":1799884829000,"text":"Day 312","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615683, 'ana', 'done', '{"at":1799884829000,"text":"Day 313","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615682, 'ana', 'done', '{"at":1799884829000,"text":"Day 314","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615681, 'ana', 'done', '{"at":1799884829000,"text":"Day 315","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615680, 'ana', 'done', '{"at":1799884829000,"text":"Day 316","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615679, 'ana', 'done', '{"at":1799884829000,"text":"Day 317","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615678, 'ana', 'done', '{"at":1799884829000,"text":"Day 318","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615677, 'ana', 'done', '{"at":1799884829000,"text":"Day 319","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615676, 'ana', 'done', '{"at":1799884829000,"text":"Day 320","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615675, 'ana', 'done', '{"at":1799884829000,"text":"Day 321","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615674, 'ana', 'done', '{"at":1799884829000,"text":"Day 322","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615673, 'ana', 'done', '{"at":1799884829000,"text":"Day 323","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615672, 'ana', 'done', '{"at":1799884829000,"text":"Day 324","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615671, 'ana', 'done', '{"at":1799884829000,"text":"Day 325","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615670, 'ana', 'done', '{"at":1799884829000,"text":"Day 326","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615669, 'ana', 'done', '{"at":1799884829000,"text":"Day 327","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615668, 'ana', 'done', '{"at":1799884829000,"text":"Day 328","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615667, 'ana', 'done', '{"at":1799884829000,"text":"Day 329","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615666, 'ana', 'done', '{"at":1799884829000,"text":"Day 330","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615665, 'ana', 'done', '{"at":1799884829000,"text":"Day 331","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615664, 'ana', 'done', '{"at":1799884829000,"text":"Day 332","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615663, 'ana', 'done', '{"at":1799884829000,"text":"Day 333","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615662, 'ana', 'done', '{"at":1799884829000,"text":"Day 334","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615661, 'ana', 'done', '{"at":1799884829000,"text":"Day 335","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615660, 'ana', 'done', '{"at":1799884829000,"text":"Day 336","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615659, 'ana', 'done', '{"at":1799884829000,"text":"Day 337","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615658, 'ana', 'done', '{"at":1799884829000,"text":"Day 338","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615657, 'ana', 'done', '{"at":1799884829000,"text":"Day 339","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615656, 'ana', 'done', '{"at":1799884829000,"text":"Day 340","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615655, 'ana', 'done', '{"at":1799884829000,"text":"Day 341","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615654, 'ana', 'done', '{"at":1799884829000,"text":"Day 342","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615653, 'ana', 'done', '{"at":1799884829000,"text":"Day 343","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615652, 'ana', 'done', '{"at":1799884829000,"text":"Day 344","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615651, 'ana', 'done', '{"at":1799884829000,"text":"Day 345","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615650, 'ana', 'done', '{"at":1799884829000,"text":"Day 346","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615649, 'ana', 'done', '{"at":1799884829000,"text":"Day 347","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615648, 'ana', 'done', '{"at":1799884829000,"text":"Day 348","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615647, 'ana', 'done', '{"at":1799884829000,"text":"Day 349","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615646, 'ana', 'done', '{"at":1799884829000,"text":"Day 350","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615645, 'ana', 'done', '{"at":1799884829000,"text":"Day 351","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615644, 'ana', 'done', '{"at":1799884829000,"text":"Day 352","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615643, 'ana', 'done', '{"at":1799884829000,"text":"Day 353","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615642, 'ana', 'done', '{"at":1799884829000,"text":"Day 354","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615641, 'ana', 'done', '{"at":1799884829000,"text":"Day 355","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615640, 'ana', 'done', '{"at":1799884829000,"text":"Day 356","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615639, 'ana', 'done', '{"at":1799884829000,"text":"Day 357","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615638, 'ana', 'done', '{"at":1799884829000,"text":"Day 358","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615637, 'ana', 'done', '{"at":1799884829000,"text":"Day 359","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615636, 'ana', 'done', '{"at":1799884829000,"text":"Day 360","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615635, 'ana', 'done', '{"at":1799884829000,"text":"Day 361","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615634, 'ana', 'done', '{"at":1799884829000,"text":"Day 362","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615633, 'ana', 'done', '{"at":1799884829000,"text":"Day 363","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615632, 'ana', 'done', '{"at":1799884829000,"text":"Day 364","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615631, 'ana', 'done', '{"at":1799884829000,"text":"Day 365","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615630, 'ana', 'done', '{"at":1799884829000,"text":"Day 366","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615629, 'ana', 'done', '{"at":1799884829000,"text":"Day 367","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615628, 'ana', 'done', '{"at":1799884829000,"text":"Day 368","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615627, 'ana', 'done', '{"at":1799884829000,"text":"Day 369","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615626, 'ana', 'done', '{"at":1799884829000,"text":"Day 370","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615625, 'ana', 'done', '{"at":1799884829000,"text":"Day 371","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615624, 'ana', 'done', '{"at":1799884829000,"text":"Day 372","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615623, 'ana', 'done', '{"at":1799884829000,"text":"Day 373","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615622, 'ana', 'done', '{"at":1799884829000,"text":"Day 374","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615621, 'ana', 'done', '{"at":1799884829000,"text":"Day 375","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615620, 'ana', 'done', '{"at":1799884829000,"text":"Day 376","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615619, 'ana', 'done', '{"at":1799884829000,"text":"Day 377","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615618, 'ana', 'done', '{"at":1799884829000,"text":"Day 378","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615617, 'ana', 'done', '{"at":1799884829000,"text":"Day 379","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615616, 'ana', 'done', '{"at":1799884829000,"text":"Day 380","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615615, 'ana', 'done', '{"at":1799884829000,"text":"Day 381","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615614, 'ana', 'done', '{"at":1799884829000,"text":"Day 382","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615613, 'ana', 'done', '{"at":1799884829000,"text":"Day 383","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615612, 'ana', 'done', '{"at":1799884829000,"text":"Day 384","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615611, 'ana', 'done', '{"at":1799884829000,"text":"Day 385","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615610, 'ana', 'done', '{"at":1799884829000,"text":"Day 386","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615609, 'ana', 'done', '{"at":1799884829000,"text":"Day 387","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615608, 'ana', 'done', '{"at":1799884829000,"text":"Day 388","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615607, 'ana', 'done', '{"at":1799884829000,"text":"Day 389","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615606, 'ana', 'done', '{"at":1799884829000,"text":"Day 390","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615605, 'ana', 'done', '{"at":1799884829000,"text":"Day 391","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615604, 'ana', 'done', '{"at":1799884829000,"text":"Day 392","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615603, 'ana', 'done', '{"at":1799884829000,"text":"Day 393","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615602, 'ana', 'done', '{"at":1799884829000,"text":"Day 394","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615601, 'ana', 'done', '{"at":1799884829000,"text":"Day 395","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615600, 'ana', 'done', '{"at":1799884829000,"text":"Day 396","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615599, 'ana', 'done', '{"at":1799884829000,"text":"Day 397","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615598, 'ana', 'done', '{"at":1799884829000,"text":"Day 398","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615597, 'ana', 'done', '{"at":1799884829000,"text":"Day 399","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615596, 'ana', 'done', '{"at":1799884829000,"text":"Day 400","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615595, 'ana', 'done', '{"at":1799884829000,"text":"Day 401","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615594, 'ana', 'done', '{"at":1799884829000,"text":"Day 402","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615593, 'ana', 'done', '{"at":1799884829000,"text":"Day 403","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615592, 'ana', 'done', '{"at":1799884829000,"text":"Day 404","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615591, 'ana', 'done', '{"at":1799884829000,"text":"Day 405","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615590, 'ana', 'done', '{"at":1799884829000,"text":"Day 406","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615589, 'ana', 'done', '{"at":1799884829000,"text":"Day 407","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615588, 'ana', 'done', '{"at":1799884829000,"text":"Day 408","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615587, 'ana', 'done', '{"at":1799884829000,"text":"Day 409","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615586, 'ana', 'done', '{"at":1799884829000,"text":"Day 410","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615585, 'ana', 'done', '{"at":1799884829000,"text":"Day 411","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615584, 'ana', 'done', '{"at":1799884829000,"text":"Day 412","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615583, 'ana', 'done', '{"at":1799884829000,"text":"Day 413","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615582, 'ana', 'done', '{"at":1799884829000,"text":"Day 414","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615581, 'ana', 'done', '{"at":1799884829000,"text":"Day 415","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615580, 'ana', 'done', '{"at":1799884829000,"text":"Day 416","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615579, 'ana', 'done', '{"at":1799884829000,"text":"Day 417","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615578, 'ana', 'done', '{"at":1799884829000,"text":"Day 418","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615577, 'ana', 'done', '{"at":1799884829000,"text":"Day 419","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615576, 'ana', 'done', '{"at":1799884829000,"text":"Day 420","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615575, 'ana', 'done', '{"at":1799884829000,"text":"Day 421","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615574, 'ana', 'done', '{"at":1799884829000,"text":"Day 422","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615573, 'ana', 'done', '{"at":1799884829000,"text":"Day 423","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615572, 'ana', 'done', '{"at":1799884829000,"text":"Day 424","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615571, 'ana', 'done', '{"at":1799884829000,"text":"Day 425","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615570, 'ana', 'done', '{"at":1799884829000,"text":"Day 426","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615569, 'ana', 'done', '{"at":1799884829000,"text":"Day 427","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615568, 'ana', 'done', '{"at":1799884829000,"text":"Day 428","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615567, 'ana', 'done', '{"at":1799884829000,"text":"Day 429","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615566, 'ana', 'done', '{"at":1799884829000,"text":"Day 430","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615565, 'ana', 'done', '{"at":1799884829000,"text":"Day 431","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615564, 'ana', 'done', '{"at":1799884829000,"text":"Day 432","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615563, 'ana', 'done', '{"at":1799884829000,"text":"Day 433","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615562, 'ana', 'done', '{"at":1799884829000,"text":"Day 434","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615561, 'ana', 'done', '{"at":1799884829000,"text":"Day 435","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615560, 'ana', 'done', '{"at":1799884829000,"text":"Day 436","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615559, 'ana', 'done', '{"at":1799884829000,"text":"Day 437","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615558, 'ana', 'done', '{"at":1799884829000,"text":"Day 438","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615557, 'ana', 'done', '{"at":1799884829000,"text":"Day 439","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615556, 'ana', 'done', '{"at":1799884829000,"text":"Day 440","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615555, 'ana', 'done', '{"at":1799884829000,"text":"Day 441","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615554, 'ana', 'done', '{"at":1799884829000,"text":"Day 442","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615553, 'ana', 'done', '{"at":1799884829000,"text":"Day 443","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615552, 'ana', 'done', '{"at":1799884829000,"text":"Day 444","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615551, 'ana', 'done', '{"at":1799884829000,"text":"Day 445","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615550, 'ana', 'done', '{"at":1799884829000,"text":"Day 446","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615549, 'ana', 'done', '{"at":1799884829000,"text":"Day 447","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615548, 'ana', 'done', '{"at":1799884829000,"text":"Day 448","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615547, 'ana', 'done', '{"at":1799884829000,"text":"Day 449","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615546, 'ana', 'done', '{"at":1799884829000,"text":"Day 450","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615545, 'ana', 'done', '{"at":1799884829000,"text":"Day 451","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615544, 'ana', 'done', '{"at":1799884829000,"text":"Day 452","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615543, 'ana', 'done', '{"at":1799884829000,"text":"Day 453","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615542, 'ana', 'done', '{"at":1799884829000,"text":"Day 454","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615541, 'ana', 'done', '{"at":1799884829000,"text":"Day 455","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615540, 'ana', 'done', '{"at":1799884829000,"text":"Day 456","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615539, 'ana', 'done', '{"at":1799884829000,"text":"Day 457","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615538, 'ana', 'done', '{"at":1799884829000,"text":"Day 458","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615537, 'ana', 'done', '{"at":1799884829000,"text":"Day 459","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615536, 'ana', 'done', '{"at":1799884829000,"text":"Day 460","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615535, 'ana', 'done', '{"at":1799884829000,"text":"Day 461","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615534, 'ana', 'done', '{"at":1799884829000,"text":"Day 462","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615533, 'ana', 'done', '{"at":1799884829000,"text":"Day 463","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615532, 'ana', 'done', '{"at":1799884829000,"text":"Day 464","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615531, 'ana', 'done', '{"at":1799884829000,"text":"Day 465","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615530, 'ana', 'done', '{"at":1799884829000,"text":"Day 466","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615529, 'ana', 'done', '{"at":1799884829000,"text":"Day 467","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615528, 'ana', 'done', '{"at":1799884829000,"text":"Day 468","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615527, 'ana', 'done', '{"at":1799884829000,"text":"Day 469","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615526, 'ana', 'done', '{"at":1799884829000,"text":"Day 470","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615525, 'ana', 'done', '{"at":1799884829000,"text":"Day 471","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615524, 'ana', 'done', '{"at":1799884829000,"text":"Day 472","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615523, 'ana', 'done', '{"at":1799884829000,"text":"Day 473","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615522, 'ana', 'done', '{"at":1799884829000,"text":"Day 474","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615521, 'ana', 'done', '{"at":1799884829000,"text":"Day 475","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615520, 'ana', 'done', '{"at":1799884829000,"text":"Day 476","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615519, 'ana', 'done', '{"at":1799884829000,"text":"Day 477","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615518, 'ana', 'done', '{"at":1799884829000,"text":"Day 478","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615517, 'ana', 'done', '{"at":1799884829000,"text":"Day 479","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615516, 'ana', 'done', '{"at":1799884829000,"text":"Day 480","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615515, 'ana', 'done', '{"at":1799884829000,"text":"Day 481","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615514, 'ana', 'done', '{"at":1799884829000,"text":"Day 482","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615513, 'ana', 'done', '{"at":1799884829000,"text":"Day 483","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615512, 'ana', 'done', '{"at":1799884829000,"text":"Day 484","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615511, 'ana', 'done', '{"at":1799884829000,"text":"Day 485","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615510, 'ana', 'done', '{"at":1799884829000,"text":"Day 486","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615509, 'ana', 'done', '{"at":1799884829000,"text":"Day 487","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615508, 'ana', 'done', '{"at":1799884829000,"text":"Day 488","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615507, 'ana', 'done', '{"at":1799884829000,"text":"Day 489","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615506, 'ana', 'done', '{"at":1799884829000,"text":"Day 490","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615505, 'ana', 'done', '{"at":1799884829000,"text":"Day 491","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615504, 'ana', 'done', '{"at":1799884829000,"text":"Day 492","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615503, 'ana', 'done', '{"at":1799884829000,"text":"Day 493","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615502, 'ana', 'done', '{"at":1799884829000,"text":"Day 494","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615501, 'ana', 'done', '{"at":1799884829000,"text":"Day 495","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615500, 'ana', 'done', '{"at":1799884829000,"text":"Day 496","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615499, 'ana', 'done', '{"at":1799884829000,"text":"Day 497","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615498, 'ana', 'done', '{"at":1799884829000,"text":"Day 498","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615497, 'ana', 'done', '{"at":1799884829000,"text":"Day 499","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615496, 'ana', 'done', '{"at":1799884829000,"text":"Day 500","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615495, 'ana', 'done', '{"at":1799884829000,"text":"Day 501","lines":[]}');
INSERT INTO turns VALUES ('ana', -7156917871615494, 'ana', 'done', '{"at":1799884829000,"text":"Day 502","lines":[]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ana', '{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799884829000,"updatedAt":1799884891000,"runs":[],"variables":{},"approvals":[]}', '{"revision":5,"epoch":2,"through":null,"logged":{"cycles":[[0,4]],"events":[[0,1]]}}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","search_collections","search"]', '{"address":{"space":"default","type":"diary","id":"ana"},"incarnation":1799884829000,"stem":"myusyedk000000000166","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"ana","wroteInPrivate":true},"writer":"ana"},"revision":1,"knowsArchive":true,"lastImported":-7156917871615494}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 3, 0, 'message', '{"user":"ana"}', '{"text":"A reply.","session":"ana","user":"ana"}');
CREATE TABLE search_collections (number integer PRIMARY KEY, name text NOT NULL);
INSERT INTO search_collections VALUES (1, 'exchanges:ana');
CREATE UNIQUE INDEX search_collections_name ON search_collections (name);
CREATE VIRTUAL TABLE search USING fts5(tokens, data UNINDEXED, tokenize=ascii, detail=none, columnsize=0);
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662796, 'ts7azh515lr99v wh76o8w9r wl1dmbo39 w21mcvpdo wxnv34ayt', '[-7156917871615995,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662797, 'ts7azh515lr99v wh76o8w9r wfkthg671 w21mcvpdo wxnv34ayt', '[-7156917871615994,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662798, 'ts7azh515lr99v wh76o8w9r w7axeqyxm w21mcvpdo wxnv34ayt', '[-7156917871615993,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662799, 'ts7azh515lr99v wh76o8w9r wg13fidrv w21mcvpdo wxnv34ayt', '[-7156917871615992,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662800, 'ts7azh515lr99v wh76o8w9r wb12trm5z w21mcvpdo wxnv34ayt', '[-7156917871615991,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662801, 'ts7azh515lr99v wh76o8w9r w2qs7ceeu w21mcvpdo wxnv34ayt', '[-7156917871615990,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662802, 'ts7azh515lr99v wh76o8w9r wsvj95f9z w21mcvpdo wxnv34ayt', '[-7156917871615989,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662803, 'ts7azh515lr99v wh76o8w9r wi1768e3d w21mcvpdo wxnv34ayt', '[-7156917871615988,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662804, 'ts7azh515lr99v wh76o8w9r we1skvywy w21mcvpdo wxnv34ayt', '[-7156917871615987,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662805, 'ts7azh515lr99v wh76o8w9r wx1185s3p w21mcvpdo wxnv34ayt', '[-7156917871615986,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662806, 'ts7azh515lr99v wh76o8w9r wb1tm403a w21mcvpdo wxnv34ayt', '[-7156917871615985,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662807, 'ts7azh515lr99v wh76o8w9r wnctc0zqk w21mcvpdo wxnv34ayt', '[-7156917871615984,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662808, 'ts7azh515lr99v wh76o8w9r wb8orcp15 w21mcvpdo wxnv34ayt', '[-7156917871615983,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662809, 'ts7azh515lr99v wh76o8w9r w0ir02ae8 w21mcvpdo wxnv34ayt', '[-7156917871615982,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662810, 'ts7azh515lr99v wh76o8w9r wi22d5e81 w21mcvpdo wxnv34ayt', '[-7156917871615981,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662811, 'ts7azh515lr99v wh76o8w9r w81okbg01 w21mcvpdo wxnv34ayt', '[-7156917871615980,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662812, 'ts7azh515lr99v wh76o8w9r wjr1mdqlk w21mcvpdo wxnv34ayt', '[-7156917871615979,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662813, 'ts7azh515lr99v wh76o8w9r wsfndp02u w21mcvpdo wxnv34ayt', '[-7156917871615978,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662814, 'ts7azh515lr99v wh76o8w9r w02v3zmg5 w21mcvpdo wxnv34ayt', '[-7156917871615977,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662815, 'ts7azh515lr99v wh76o8w9r wv14gdnl7 w21mcvpdo wxnv34ayt', '[-7156917871615976,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662816, 'ts7azh515lr99v wh76o8w9r w5eveuddf w21mcvpdo wxnv34ayt', '[-7156917871615975,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662817, 'ts7azh515lr99v wh76o8w9r w0g45fqm5 w21mcvpdo wxnv34ayt', '[-7156917871615974,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662818, 'ts7azh515lr99v wh76o8w9r wtpqrhaki w21mcvpdo wxnv34ayt', '[-7156917871615973,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662819, 'ts7azh515lr99v wh76o8w9r w9znjwwe0 w21mcvpdo wxnv34ayt', '[-7156917871615972,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662820, 'ts7azh515lr99v wh76o8w9r wq1kk4jmi w21mcvpdo wxnv34ayt', '[-7156917871615971,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662821, 'ts7azh515lr99v wh76o8w9r wzyl8ltt5 w21mcvpdo wxnv34ayt', '[-7156917871615970,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662822, 'ts7azh515lr99v wh76o8w9r wqhmwgbwy w21mcvpdo wxnv34ayt', '[-7156917871615969,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662823, 'ts7azh515lr99v wh76o8w9r wgqvac8y1 w21mcvpdo wxnv34ayt', '[-7156917871615968,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662824, 'ts7azh515lr99v wh76o8w9r w31b69k8n w21mcvpdo wxnv34ayt', '[-7156917871615967,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662825, 'ts7azh515lr99v wh76o8w9r w6u8spyoa w21mcvpdo wxnv34ayt', '[-7156917871615966,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662826, 'ts7azh515lr99v wh76o8w9r waeip8nd5 w21mcvpdo wxnv34ayt', '[-7156917871615965,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662827, 'ts7azh515lr99v wh76o8w9r wfh502qkt w21mcvpdo wxnv34ayt', '[-7156917871615964,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662828, 'ts7azh515lr99v wh76o8w9r w3kubrgcn w21mcvpdo wxnv34ayt', '[-7156917871615963,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662829, 'ts7azh515lr99v wh76o8w9r wxscrw4ts w21mcvpdo wxnv34ayt', '[-7156917871615962,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662830, 'ts7azh515lr99v wh76o8w9r wy11f7mo0 w21mcvpdo wxnv34ayt', '[-7156917871615961,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662831, 'ts7azh515lr99v wh76o8w9r wbnc2p580 w21mcvpdo wxnv34ayt', '[-7156917871615960,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662832, 'ts7azh515lr99v wh76o8w9r wi1fup1rc w21mcvpdo wxnv34ayt', '[-7156917871615959,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662833, 'ts7azh515lr99v wh76o8w9r wqdt7lyuv w21mcvpdo wxnv34ayt', '[-7156917871615958,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662834, 'ts7azh515lr99v wh76o8w9r wg1nouz96 w21mcvpdo wxnv34ayt', '[-7156917871615957,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662835, 'ts7azh515lr99v wh76o8w9r wz1t9ne94 w21mcvpdo wxnv34ayt', '[-7156917871615956,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662836, 'ts7azh515lr99v wh76o8w9r wq1ow7db8 w21mcvpdo wxnv34ayt', '[-7156917871615955,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662837, 'ts7azh515lr99v wh76o8w9r wz1x3ywnk w21mcvpdo wxnv34ayt', '[-7156917871615954,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662838, 'ts7azh515lr99v wh76o8w9r wl1ntl07h w21mcvpdo wxnv34ayt', '[-7156917871615953,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662839, 'ts7azh515lr99v wh76o8w9r w0l5i4ep8 w21mcvpdo wxnv34ayt', '[-7156917871615952,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662840, 'ts7azh515lr99v wh76o8w9r w74jkkn29 w21mcvpdo wxnv34ayt', '[-7156917871615951,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662841, 'ts7azh515lr99v wh76o8w9r wut2dfxj6 w21mcvpdo wxnv34ayt', '[-7156917871615950,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662842, 'ts7azh515lr99v wh76o8w9r w1mqgebnu w21mcvpdo wxnv34ayt', '[-7156917871615949,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662843, 'ts7azh515lr99v wh76o8w9r wf1uegupv w21mcvpdo wxnv34ayt', '[-7156917871615948,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662844, 'ts7azh515lr99v wh76o8w9r wu1ax8ghj w21mcvpdo wxnv34ayt', '[-7156917871615947,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662845, 'ts7azh515lr99v wh76o8w9r wz3wzw44p w21mcvpdo wxnv34ayt', '[-7156917871615946,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662846, 'ts7azh515lr99v wh76o8w9r wmxpevrqy w21mcvpdo wxnv34ayt', '[-7156917871615945,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662847, 'ts7azh515lr99v wh76o8w9r wufshtxwh w21mcvpdo wxnv34ayt', '[-7156917871615944,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662848, 'ts7azh515lr99v wh76o8w9r wp16bifvt w21mcvpdo wxnv34ayt', '[-7156917871615943,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662849, 'ts7azh515lr99v wh76o8w9r weijux7sy w21mcvpdo wxnv34ayt', '[-7156917871615942,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662850, 'ts7azh515lr99v wh76o8w9r w4etf3x5w w21mcvpdo wxnv34ayt', '[-7156917871615941,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662851, 'ts7azh515lr99v wh76o8w9r w915y6k6d w21mcvpdo wxnv34ayt', '[-7156917871615940,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662852, 'ts7azh515lr99v wh76o8w9r wr72smbtq w21mcvpdo wxnv34ayt', '[-7156917871615939,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662853, 'ts7azh515lr99v wh76o8w9r w21038era w21mcvpdo wxnv34ayt', '[-7156917871615938,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662854, 'ts7azh515lr99v wh76o8w9r wk1uv6ccx w21mcvpdo wxnv34ayt', '[-7156917871615937,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662855, 'ts7azh515lr99v wh76o8w9r wf4934fem w21mcvpdo wxnv34ayt', '[-7156917871615936,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662856, 'ts7azh515lr99v wh76o8w9r wqvjjoqmi w21mcvpdo wxnv34ayt', '[-7156917871615935,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662857, 'ts7azh515lr99v wh76o8w9r w11l1p752 w21mcvpdo wxnv34ayt', '[-7156917871615934,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662858, 'ts7azh515lr99v wh76o8w9r wi17fl5fl w21mcvpdo wxnv34ayt', '[-7156917871615933,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662859, 'ts7azh515lr99v wh76o8w9r wr6xiszd7 w21mcvpdo wxnv34ayt', '[-7156917871615932,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662860, 'ts7azh515lr99v wh76o8w9r wk1cie3sm w21mcvpdo wxnv34ayt', '[-7156917871615931,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662861, 'ts7azh515lr99v wh76o8w9r w41hcfr7y w21mcvpdo wxnv34ayt', '[-7156917871615930,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662862, 'ts7azh515lr99v wh76o8w9r w4y1d668r w21mcvpdo wxnv34ayt', '[-7156917871615929,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662863, 'ts7azh515lr99v wh76o8w9r wn1sj8386 w21mcvpdo wxnv34ayt', '[-7156917871615928,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662864, 'ts7azh515lr99v wh76o8w9r w81babvzj w21mcvpdo wxnv34ayt', '[-7156917871615927,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662865, 'ts7azh515lr99v wh76o8w9r wjml1fezt w21mcvpdo wxnv34ayt', '[-7156917871615926,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662866, 'ts7azh515lr99v wh76o8w9r wx1y8j1ip w21mcvpdo wxnv34ayt', '[-7156917871615925,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662867, 'ts7azh515lr99v wh76o8w9r wfjdhaakp w21mcvpdo wxnv34ayt', '[-7156917871615924,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662868, 'ts7azh515lr99v wh76o8w9r we10ka3vl w21mcvpdo wxnv34ayt', '[-7156917871615923,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662869, 'ts7azh515lr99v wh76o8w9r wn1j6o1cz w21mcvpdo wxnv34ayt', '[-7156917871615922,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662870, 'ts7azh515lr99v wh76o8w9r wx1eabgcg w21mcvpdo wxnv34ayt', '[-7156917871615921,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662871, 'ts7azh515lr99v wh76o8w9r wyknf2i13 w21mcvpdo wxnv34ayt', '[-7156917871615920,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662872, 'ts7azh515lr99v wh76o8w9r w88hkh50v w21mcvpdo wxnv34ayt', '[-7156917871615919,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662873, 'ts7azh515lr99v wh76o8w9r w0vjl5vgu w21mcvpdo wxnv34ayt', '[-7156917871615918,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662874, 'ts7azh515lr99v wh76o8w9r wm1m3encz w21mcvpdo wxnv34ayt', '[-7156917871615917,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662875, 'ts7azh515lr99v wh76o8w9r whvwmab26 w21mcvpdo wxnv34ayt', '[-7156917871615916,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662876, 'ts7azh515lr99v wh76o8w9r w8zgaqn61 w21mcvpdo wxnv34ayt', '[-7156917871615915,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662877, 'ts7azh515lr99v wh76o8w9r wp1ig7lxv w21mcvpdo wxnv34ayt', '[-7156917871615914,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662878, 'ts7azh515lr99v wh76o8w9r wf1bnnfzg w21mcvpdo wxnv34ayt', '[-7156917871615913,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662879, 'ts7azh515lr99v wh76o8w9r w9lc6krbi w21mcvpdo wxnv34ayt', '[-7156917871615912,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662880, 'ts7azh515lr99v wh76o8w9r w51xqyxee w21mcvpdo wxnv34ayt', '[-7156917871615911,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662881, 'ts7azh515lr99v wh76o8w9r wzvuj3k7h w21mcvpdo wxnv34ayt', '[-7156917871615910,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662882, 'ts7azh515lr99v wh76o8w9r wu42lgbvw w21mcvpdo wxnv34ayt', '[-7156917871615909,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662883, 'ts7azh515lr99v wh76o8w9r wfb68cgmj w21mcvpdo wxnv34ayt', '[-7156917871615908,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662884, 'ts7azh515lr99v wh76o8w9r wzd1ns7zj w21mcvpdo wxnv34ayt', '[-7156917871615907,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662885, 'ts7azh515lr99v wh76o8w9r w8dtrm3p4 w21mcvpdo wxnv34ayt', '[-7156917871615906,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662886, 'ts7azh515lr99v wh76o8w9r wq12q30un w21mcvpdo wxnv34ayt', '[-7156917871615905,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662887, 'ts7azh515lr99v wh76o8w9r wisgbzr8z w21mcvpdo wxnv34ayt', '[-7156917871615904,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662888, 'ts7azh515lr99v wh76o8w9r wdsxxv9r1 w21mcvpdo wxnv34ayt', '[-7156917871615903,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662889, 'ts7azh515lr99v wh76o8w9r ww1nhad3v w21mcvpdo wxnv34ayt', '[-7156917871615902,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662890, 'ts7azh515lr99v wh76o8w9r wu1n8yr2u w21mcvpdo wxnv34ayt', '[-7156917871615901,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662891, 'ts7azh515lr99v wh76o8w9r wwf4lqzij w21mcvpdo wxnv34ayt', '[-7156917871615900,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662892, 'ts7azh515lr99v wh76o8w9r wb4wbk70g w21mcvpdo wxnv34ayt', '[-7156917871615899,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662893, 'ts7azh515lr99v wh76o8w9r ws1rhqdgf w21mcvpdo wxnv34ayt', '[-7156917871615898,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662894, 'ts7azh515lr99v wh76o8w9r wc19xi41q w21mcvpdo wxnv34ayt', '[-7156917871615897,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662895, 'ts7azh515lr99v wh76o8w9r wf1pkas5w w21mcvpdo wxnv34ayt', '[-7156917871615896,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662896, 'ts7azh515lr99v wh76o8w9r wr1labe9f w21mcvpdo wxnv34ayt', '[-7156917871615895,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662897, 'ts7azh515lr99v wh76o8w9r wy1kv9s6d w21mcvpdo wxnv34ayt', '[-7156917871615894,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662898, 'ts7azh515lr99v wh76o8w9r w0akquyg4 w21mcvpdo wxnv34ayt', '[-7156917871615893,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662899, 'ts7azh515lr99v wh76o8w9r wo16l02jz w21mcvpdo wxnv34ayt', '[-7156917871615892,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662900, 'ts7azh515lr99v wh76o8w9r w4qin2b6t w21mcvpdo wxnv34ayt', '[-7156917871615891,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662901, 'ts7azh515lr99v wh76o8w9r wg48gim99 w21mcvpdo wxnv34ayt', '[-7156917871615890,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662902, 'ts7azh515lr99v wh76o8w9r w7rfv1qtl w21mcvpdo wxnv34ayt', '[-7156917871615889,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662903, 'ts7azh515lr99v wh76o8w9r w11jdcsn1 w21mcvpdo wxnv34ayt', '[-7156917871615888,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662904, 'ts7azh515lr99v wh76o8w9r w81i8rhh7 w21mcvpdo wxnv34ayt', '[-7156917871615887,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662905, 'ts7azh515lr99v wh76o8w9r w01a4ahgm w21mcvpdo wxnv34ayt', '[-7156917871615886,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662906, 'ts7azh515lr99v wh76o8w9r wc1nlvywv w21mcvpdo wxnv34ayt', '[-7156917871615885,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662907, 'ts7azh515lr99v wh76o8w9r wh6aq57qm w21mcvpdo wxnv34ayt', '[-7156917871615884,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662908, 'ts7azh515lr99v wh76o8w9r wd1w4usie w21mcvpdo wxnv34ayt', '[-7156917871615883,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662909, 'ts7azh515lr99v wh76o8w9r wtv70sgbh w21mcvpdo wxnv34ayt', '[-7156917871615882,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662910, 'ts7azh515lr99v wh76o8w9r wy198y3n0 w21mcvpdo wxnv34ayt', '[-7156917871615881,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662911, 'ts7azh515lr99v wh76o8w9r wo1uw897z w21mcvpdo wxnv34ayt', '[-7156917871615880,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662912, 'ts7azh515lr99v wh76o8w9r wty449bp1 w21mcvpdo wxnv34ayt', '[-7156917871615879,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662913, 'ts7azh515lr99v wh76o8w9r wn1smqijc w21mcvpdo wxnv34ayt', '[-7156917871615878,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662914, 'ts7azh515lr99v wh76o8w9r wr1cctgea w21mcvpdo wxnv34ayt', '[-7156917871615877,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662915, 'ts7azh515lr99v wh76o8w9r w555ftzl1 w21mcvpdo wxnv34ayt', '[-7156917871615876,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662916, 'ts7azh515lr99v wh76o8w9r wz172526w w21mcvpdo wxnv34ayt', '[-7156917871615875,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662917, 'ts7azh515lr99v wh76o8w9r w01am1euf w21mcvpdo wxnv34ayt', '[-7156917871615874,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662918, 'ts7azh515lr99v wh76o8w9r whm8dlh4t w21mcvpdo wxnv34ayt', '[-7156917871615873,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662919, 'ts7azh515lr99v wh76o8w9r ww1ae1yv6 w21mcvpdo wxnv34ayt', '[-7156917871615872,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662920, 'ts7azh515lr99v wh76o8w9r wbmch11be w21mcvpdo wxnv34ayt', '[-7156917871615871,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662921, 'ts7azh515lr99v wh76o8w9r wv18equ2r w21mcvpdo wxnv34ayt', '[-7156917871615870,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662922, 'ts7azh515lr99v wh76o8w9r w4t6wiu23 w21mcvpdo wxnv34ayt', '[-7156917871615869,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662923, 'ts7azh515lr99v wh76o8w9r wz1szgu04 w21mcvpdo wxnv34ayt', '[-7156917871615868,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662924, 'ts7azh515lr99v wh76o8w9r w31eos13e w21mcvpdo wxnv34ayt', '[-7156917871615867,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662925, 'ts7azh515lr99v wh76o8w9r w315czchh w21mcvpdo wxnv34ayt', '[-7156917871615866,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662926, 'ts7azh515lr99v wh76o8w9r wi5ubnzwe w21mcvpdo wxnv34ayt', '[-7156917871615865,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662927, 'ts7azh515lr99v wh76o8w9r w3j8achc8 w21mcvpdo wxnv34ayt', '[-7156917871615864,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662928, 'ts7azh515lr99v wh76o8w9r wt143qpb8 w21mcvpdo wxnv34ayt', '[-7156917871615863,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662929, 'ts7azh515lr99v wh76o8w9r ww1qrezmm w21mcvpdo wxnv34ayt', '[-7156917871615862,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662930, 'ts7azh515lr99v wh76o8w9r w8eknlfgd w21mcvpdo wxnv34ayt', '[-7156917871615861,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662931, 'ts7azh515lr99v wh76o8w9r w212nyvp4 w21mcvpdo wxnv34ayt', '[-7156917871615860,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662932, 'ts7azh515lr99v wh76o8w9r wo1u8yz7e w21mcvpdo wxnv34ayt', '[-7156917871615859,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662933, 'ts7azh515lr99v wh76o8w9r wdfxqzzzy w21mcvpdo wxnv34ayt', '[-7156917871615858,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662934, 'ts7azh515lr99v wh76o8w9r wmdh6frt4 w21mcvpdo wxnv34ayt', '[-7156917871615857,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662935, 'ts7azh515lr99v wh76o8w9r wq1wxyeqe w21mcvpdo wxnv34ayt', '[-7156917871615856,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662936, 'ts7azh515lr99v wh76o8w9r wb11q9w4c w21mcvpdo wxnv34ayt', '[-7156917871615855,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662937, 'ts7azh515lr99v wh76o8w9r w9nttclvs w21mcvpdo wxnv34ayt', '[-7156917871615854,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662938, 'ts7azh515lr99v wh76o8w9r wn16s23v5 w21mcvpdo wxnv34ayt', '[-7156917871615853,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662939, 'ts7azh515lr99v wh76o8w9r wr1ecf8re w21mcvpdo wxnv34ayt', '[-7156917871615852,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662940, 'ts7azh515lr99v wh76o8w9r wn1ycliyp w21mcvpdo wxnv34ayt', '[-7156917871615851,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662941, 'ts7azh515lr99v wh76o8w9r wy1f74sg8 w21mcvpdo wxnv34ayt', '[-7156917871615850,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662942, 'ts7azh515lr99v wh76o8w9r wt1aygfkf w21mcvpdo wxnv34ayt', '[-7156917871615849,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662943, 'ts7azh515lr99v wh76o8w9r wr1yl168s w21mcvpdo wxnv34ayt', '[-7156917871615848,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662944, 'ts7azh515lr99v wh76o8w9r wi1m80ho6 w21mcvpdo wxnv34ayt', '[-7156917871615847,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662945, 'ts7azh515lr99v wh76o8w9r wgf3zlpex w21mcvpdo wxnv34ayt', '[-7156917871615846,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662946, 'ts7azh515lr99v wh76o8w9r wndce4r0q w21mcvpdo wxnv34ayt', '[-7156917871615845,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662947, 'ts7azh515lr99v wh76o8w9r wjoy3akp9 w21mcvpdo wxnv34ayt', '[-7156917871615844,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662948, 'ts7azh515lr99v wh76o8w9r wq02pr14t w21mcvpdo wxnv34ayt', '[-7156917871615843,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662949, 'ts7azh515lr99v wh76o8w9r w91i1xszy w21mcvpdo wxnv34ayt', '[-7156917871615842,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662950, 'ts7azh515lr99v wh76o8w9r w8qlejlv5 w21mcvpdo wxnv34ayt', '[-7156917871615841,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662951, 'ts7azh515lr99v wh76o8w9r wa1304d2p w21mcvpdo wxnv34ayt', '[-7156917871615840,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662952, 'ts7azh515lr99v wh76o8w9r w31h1g4mv w21mcvpdo wxnv34ayt', '[-7156917871615839,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662953, 'ts7azh515lr99v wh76o8w9r wgxiz2cu5 w21mcvpdo wxnv34ayt', '[-7156917871615838,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662954, 'ts7azh515lr99v wh76o8w9r wi1dlh69j w21mcvpdo wxnv34ayt', '[-7156917871615837,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662955, 'ts7azh515lr99v wh76o8w9r wsyizfy8f w21mcvpdo wxnv34ayt', '[-7156917871615836,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662956, 'ts7azh515lr99v wh76o8w9r w91lteip3 w21mcvpdo wxnv34ayt', '[-7156917871615835,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662957, 'ts7azh515lr99v wh76o8w9r wq1tlttru w21mcvpdo wxnv34ayt', '[-7156917871615834,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662958, 'ts7azh515lr99v wh76o8w9r w41utmf5c w21mcvpdo wxnv34ayt', '[-7156917871615833,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662959, 'ts7azh515lr99v wh76o8w9r we1rv810h w21mcvpdo wxnv34ayt', '[-7156917871615832,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662960, 'ts7azh515lr99v wh76o8w9r wu1gx5yv8 w21mcvpdo wxnv34ayt', '[-7156917871615831,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662961, 'ts7azh515lr99v wh76o8w9r wi1irmjex w21mcvpdo wxnv34ayt', '[-7156917871615830,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662962, 'ts7azh515lr99v wh76o8w9r w41b5s9vq w21mcvpdo wxnv34ayt', '[-7156917871615829,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662963, 'ts7azh515lr99v wh76o8w9r wh17b3fvh w21mcvpdo wxnv34ayt', '[-7156917871615828,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662964, 'ts7azh515lr99v wh76o8w9r w01ucto3y w21mcvpdo wxnv34ayt', '[-7156917871615827,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662965, 'ts7azh515lr99v wh76o8w9r wrn9zkj8v w21mcvpdo wxnv34ayt', '[-7156917871615826,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662966, 'ts7azh515lr99v wh76o8w9r wjfu1m0tr w21mcvpdo wxnv34ayt', '[-7156917871615825,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662967, 'ts7azh515lr99v wh76o8w9r w21dz0bck w21mcvpdo wxnv34ayt', '[-7156917871615824,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662968, 'ts7azh515lr99v wh76o8w9r wp6mk4fsi w21mcvpdo wxnv34ayt', '[-7156917871615823,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662969, 'ts7azh515lr99v wh76o8w9r wl1vil3zg w21mcvpdo wxnv34ayt', '[-7156917871615822,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662970, 'ts7azh515lr99v wh76o8w9r w86aabf9c w21mcvpdo wxnv34ayt', '[-7156917871615821,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662971, 'ts7azh515lr99v wh76o8w9r wggsrxdxy w21mcvpdo wxnv34ayt', '[-7156917871615820,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662972, 'ts7azh515lr99v wh76o8w9r w6f597vq1 w21mcvpdo wxnv34ayt', '[-7156917871615819,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662973, 'ts7azh515lr99v wh76o8w9r wg10ruh87 w21mcvpdo wxnv34ayt', '[-7156917871615818,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662974, 'ts7azh515lr99v wh76o8w9r wirrn6lnk w21mcvpdo wxnv34ayt', '[-7156917871615817,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662975, 'ts7azh515lr99v wh76o8w9r wfnhh9f03 w21mcvpdo wxnv34ayt', '[-7156917871615816,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662976, 'ts7azh515lr99v wh76o8w9r wz15q05gy w21mcvpdo wxnv34ayt', '[-7156917871615815,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662977, 'ts7azh515lr99v wh76o8w9r wu8yy28l5 w21mcvpdo wxnv34ayt', '[-7156917871615814,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662978, 'ts7azh515lr99v wh76o8w9r w08fxr2yu w21mcvpdo wxnv34ayt', '[-7156917871615813,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662979, 'ts7azh515lr99v wh76o8w9r wticgfcbf w21mcvpdo wxnv34ayt', '[-7156917871615812,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662980, 'ts7azh515lr99v wh76o8w9r w91j3nsf1 w21mcvpdo wxnv34ayt', '[-7156917871615811,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662981, 'ts7azh515lr99v wh76o8w9r w9895k5nx w21mcvpdo wxnv34ayt', '[-7156917871615810,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662982, 'ts7azh515lr99v wh76o8w9r wa1e79zmo w21mcvpdo wxnv34ayt', '[-7156917871615809,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662983, 'ts7azh515lr99v wh76o8w9r wrwqfuc4v w21mcvpdo wxnv34ayt', '[-7156917871615808,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662984, 'ts7azh515lr99v wh76o8w9r wqyj8lebv w21mcvpdo wxnv34ayt', '[-7156917871615807,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662985, 'ts7azh515lr99v wh76o8w9r wp5qou1in w21mcvpdo wxnv34ayt', '[-7156917871615806,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662986, 'ts7azh515lr99v wh76o8w9r wa1mxlzaw w21mcvpdo wxnv34ayt', '[-7156917871615805,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662987, 'ts7azh515lr99v wh76o8w9r w0fm9hboq w21mcvpdo wxnv34ayt', '[-7156917871615804,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662988, 'ts7azh515lr99v wh76o8w9r wc1uyz9ig w21mcvpdo wxnv34ayt', '[-7156917871615803,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662989, 'ts7azh515lr99v wh76o8w9r wmgm3fzpi w21mcvpdo wxnv34ayt', '[-7156917871615802,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662990, 'ts7azh515lr99v wh76o8w9r wm1ns82z1 w21mcvpdo wxnv34ayt', '[-7156917871615801,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662991, 'ts7azh515lr99v wh76o8w9r wlvn4v5ok w21mcvpdo wxnv34ayt', '[-7156917871615800,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662992, 'ts7azh515lr99v wh76o8w9r wefp6t7ri w21mcvpdo wxnv34ayt', '[-7156917871615799,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662993, 'ts7azh515lr99v wh76o8w9r wi1xzt6s6 w21mcvpdo wxnv34ayt', '[-7156917871615798,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662994, 'ts7azh515lr99v wh76o8w9r wcrx6o7qt w21mcvpdo wxnv34ayt', '[-7156917871615797,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662995, 'ts7azh515lr99v wh76o8w9r woo4ppi27 w21mcvpdo wxnv34ayt', '[-7156917871615796,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662996, 'ts7azh515lr99v wh76o8w9r w9ozcqvix w21mcvpdo wxnv34ayt', '[-7156917871615795,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662997, 'ts7azh515lr99v wh76o8w9r wl1l16hzg w21mcvpdo wxnv34ayt', '[-7156917871615794,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662998, 'ts7azh515lr99v wh76o8w9r wx0davi9g w21mcvpdo wxnv34ayt', '[-7156917871615793,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100662999, 'ts7azh515lr99v wh76o8w9r wjkrs13uo w21mcvpdo wxnv34ayt', '[-7156917871615792,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663000, 'ts7azh515lr99v wh76o8w9r wagy9apon w21mcvpdo wxnv34ayt', '[-7156917871615791,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663001, 'ts7azh515lr99v wh76o8w9r w81vep9cg w21mcvpdo wxnv34ayt', '[-7156917871615790,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663002, 'ts7azh515lr99v wh76o8w9r wf19o4wva w21mcvpdo wxnv34ayt', '[-7156917871615789,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663003, 'ts7azh515lr99v wh76o8w9r wi1q3mw8y w21mcvpdo wxnv34ayt', '[-7156917871615788,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663004, 'ts7azh515lr99v wh76o8w9r wd1s4fb0c w21mcvpdo wxnv34ayt', '[-7156917871615787,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663005, 'ts7azh515lr99v wh76o8w9r w71wytye7 w21mcvpdo wxnv34ayt', '[-7156917871615786,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663006, 'ts7azh515lr99v wh76o8w9r wlb39papl w21mcvpdo wxnv34ayt', '[-7156917871615785,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663007, 'ts7azh515lr99v wh76o8w9r w4yjdbnsp w21mcvpdo wxnv34ayt', '[-7156917871615784,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663008, 'ts7azh515lr99v wh76o8w9r wv1ecmxd7 w21mcvpdo wxnv34ayt', '[-7156917871615783,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663009, 'ts7azh515lr99v wh76o8w9r w51faexbf w21mcvpdo wxnv34ayt', '[-7156917871615782,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663010, 'ts7azh515lr99v wh76o8w9r wu1xuephy w21mcvpdo wxnv34ayt', '[-7156917871615781,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663011, 'ts7azh515lr99v wh76o8w9r wr1sejax5 w21mcvpdo wxnv34ayt', '[-7156917871615780,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663012, 'ts7azh515lr99v wh76o8w9r w215pgigr w21mcvpdo wxnv34ayt', '[-7156917871615779,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663013, 'ts7azh515lr99v wh76o8w9r wn6xuta5o w21mcvpdo wxnv34ayt', '[-7156917871615778,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663014, 'ts7azh515lr99v wh76o8w9r w95nyzmma w21mcvpdo wxnv34ayt', '[-7156917871615777,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663015, 'ts7azh515lr99v wh76o8w9r w7vuye56v w21mcvpdo wxnv34ayt', '[-7156917871615776,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663016, 'ts7azh515lr99v wh76o8w9r w8c5rcub6 w21mcvpdo wxnv34ayt', '[-7156917871615775,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663017, 'ts7azh515lr99v wh76o8w9r w0ot8ckjq w21mcvpdo wxnv34ayt', '[-7156917871615774,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663018, 'ts7azh515lr99v wh76o8w9r wyfoxto8v w21mcvpdo wxnv34ayt', '[-7156917871615773,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663019, 'ts7azh515lr99v wh76o8w9r wyr5fwlor w21mcvpdo wxnv34ayt', '[-7156917871615772,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663020, 'ts7azh515lr99v wh76o8w9r w58qotp5r w21mcvpdo wxnv34ayt', '[-7156917871615771,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663021, 'ts7azh515lr99v wh76o8w9r wd1c1vafm w21mcvpdo wxnv34ayt', '[-7156917871615770,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663022, 'ts7azh515lr99v wh76o8w9r wk1h3ta1g w21mcvpdo wxnv34ayt', '[-7156917871615769,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663023, 'ts7azh515lr99v wh76o8w9r w31yopsco w21mcvpdo wxnv34ayt', '[-7156917871615768,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663024, 'ts7azh515lr99v wh76o8w9r wp1kac5bx w21mcvpdo wxnv34ayt', '[-7156917871615767,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663025, 'ts7azh515lr99v wh76o8w9r wm7nq03r8 w21mcvpdo wxnv34ayt', '[-7156917871615766,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663026, 'ts7azh515lr99v wh76o8w9r wengpaz9x w21mcvpdo wxnv34ayt', '[-7156917871615765,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663027, 'ts7azh515lr99v wh76o8w9r wo1pacuc5 w21mcvpdo wxnv34ayt', '[-7156917871615764,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663028, 'ts7azh515lr99v wh76o8w9r w4iv7f0wn w21mcvpdo wxnv34ayt', '[-7156917871615763,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663029, 'ts7azh515lr99v wh76o8w9r wccsayobc w21mcvpdo wxnv34ayt', '[-7156917871615762,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663030, 'ts7azh515lr99v wh76o8w9r w012s5hrj w21mcvpdo wxnv34ayt', '[-7156917871615761,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663031, 'ts7azh515lr99v wh76o8w9r wd5pz61sl w21mcvpdo wxnv34ayt', '[-7156917871615760,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663032, 'ts7azh515lr99v wh76o8w9r ws177ngmy w21mcvpdo wxnv34ayt', '[-7156917871615759,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663033, 'ts7azh515lr99v wh76o8w9r wykjr8tbp w21mcvpdo wxnv34ayt', '[-7156917871615758,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663034, 'ts7azh515lr99v wh76o8w9r wzd667zd0 w21mcvpdo wxnv34ayt', '[-7156917871615757,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663035, 'ts7azh515lr99v wh76o8w9r wgu3xz58u w21mcvpdo wxnv34ayt', '[-7156917871615756,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663036, 'ts7azh515lr99v wh76o8w9r wrmh2f6qe w21mcvpdo wxnv34ayt', '[-7156917871615755,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663037, 'ts7azh515lr99v wh76o8w9r wq1uvccrx w21mcvpdo wxnv34ayt', '[-7156917871615754,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663038, 'ts7azh515lr99v wh76o8w9r wn9jlk3us w21mcvpdo wxnv34ayt', '[-7156917871615753,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663039, 'ts7azh515lr99v wh76o8w9r whdd3ora0 w21mcvpdo wxnv34ayt', '[-7156917871615752,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663040, 'ts7azh515lr99v wh76o8w9r wf10e3nqb w21mcvpdo wxnv34ayt', '[-7156917871615751,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663041, 'ts7azh515lr99v wh76o8w9r wf1h8kmz7 w21mcvpdo wxnv34ayt', '[-7156917871615750,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663042, 'ts7azh515lr99v wh76o8w9r wi1cu83h9 w21mcvpdo wxnv34ayt', '[-7156917871615749,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663043, 'ts7azh515lr99v wh76o8w9r w509ohlfn w21mcvpdo wxnv34ayt', '[-7156917871615748,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663044, 'ts7azh515lr99v wh76o8w9r wk1mdsdro w21mcvpdo wxnv34ayt', '[-7156917871615747,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663045, 'ts7azh515lr99v wh76o8w9r w1x8d1kjg w21mcvpdo wxnv34ayt', '[-7156917871615746,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663046, 'ts7azh515lr99v wh76o8w9r w618929cr w21mcvpdo wxnv34ayt', '[-7156917871615745,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663047, 'ts7azh515lr99v wh76o8w9r wx4ji1lvi w21mcvpdo wxnv34ayt', '[-7156917871615744,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663048, 'ts7azh515lr99v wh76o8w9r wn17tdbgk w21mcvpdo wxnv34ayt', '[-7156917871615743,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663049, 'ts7azh515lr99v wh76o8w9r w5pm2b2b4 w21mcvpdo wxnv34ayt', '[-7156917871615742,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663050, 'ts7azh515lr99v wh76o8w9r ww1x99uyh w21mcvpdo wxnv34ayt', '[-7156917871615741,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663051, 'ts7azh515lr99v wh76o8w9r w64qsenwo w21mcvpdo wxnv34ayt', '[-7156917871615740,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663052, 'ts7azh515lr99v wh76o8w9r wu12tjbxh w21mcvpdo wxnv34ayt', '[-7156917871615739,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663053, 'ts7azh515lr99v wh76o8w9r wkudlnt5o w21mcvpdo wxnv34ayt', '[-7156917871615738,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663054, 'ts7azh515lr99v wh76o8w9r wuwqkq1d4 w21mcvpdo wxnv34ayt', '[-7156917871615737,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663055, 'ts7azh515lr99v wh76o8w9r wb1xesxn2 w21mcvpdo wxnv34ayt', '[-7156917871615736,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663056, 'ts7azh515lr99v wh76o8w9r wk16ic8wb w21mcvpdo wxnv34ayt', '[-7156917871615735,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663057, 'ts7azh515lr99v wh76o8w9r wx9zurdyb w21mcvpdo wxnv34ayt', '[-7156917871615734,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663058, 'ts7azh515lr99v wh76o8w9r wk19ehlx1 w21mcvpdo wxnv34ayt', '[-7156917871615733,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663059, 'ts7azh515lr99v wh76o8w9r wj1djsgt4 w21mcvpdo wxnv34ayt', '[-7156917871615732,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663060, 'ts7azh515lr99v wh76o8w9r w01omr8w3 w21mcvpdo wxnv34ayt', '[-7156917871615731,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663061, 'ts7azh515lr99v wh76o8w9r wz1lmw2ak w21mcvpdo wxnv34ayt', '[-7156917871615730,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663062, 'ts7azh515lr99v wh76o8w9r wf1cx65mf w21mcvpdo wxnv34ayt', '[-7156917871615729,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663063, 'ts7azh515lr99v wh76o8w9r w41krr9v3 w21mcvpdo wxnv34ayt', '[-7156917871615728,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663064, 'ts7azh515lr99v wh76o8w9r wo2e507dh w21mcvpdo wxnv34ayt', '[-7156917871615727,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663065, 'ts7azh515lr99v wh76o8w9r wgy19fpaj w21mcvpdo wxnv34ayt', '[-7156917871615726,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663066, 'ts7azh515lr99v wh76o8w9r wv10ecwvh w21mcvpdo wxnv34ayt', '[-7156917871615725,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663067, 'ts7azh515lr99v wh76o8w9r w287imrcq w21mcvpdo wxnv34ayt', '[-7156917871615724,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663068, 'ts7azh515lr99v wh76o8w9r whl1z2gqd w21mcvpdo wxnv34ayt', '[-7156917871615723,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663069, 'ts7azh515lr99v wh76o8w9r wyvpxosvx w21mcvpdo wxnv34ayt', '[-7156917871615722,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663070, 'ts7azh515lr99v wh76o8w9r wz1rlv66x w21mcvpdo wxnv34ayt', '[-7156917871615721,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663071, 'ts7azh515lr99v wh76o8w9r w56g9y3mg w21mcvpdo wxnv34ayt', '[-7156917871615720,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663072, 'ts7azh515lr99v wh76o8w9r wffn1wb11 w21mcvpdo wxnv34ayt', '[-7156917871615719,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663073, 'ts7azh515lr99v wh76o8w9r wz1ggix6p w21mcvpdo wxnv34ayt', '[-7156917871615718,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663074, 'ts7azh515lr99v wh76o8w9r w20jlhrd8 w21mcvpdo wxnv34ayt', '[-7156917871615717,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663075, 'ts7azh515lr99v wh76o8w9r w3prv0pu5 w21mcvpdo wxnv34ayt', '[-7156917871615716,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663076, 'ts7azh515lr99v wh76o8w9r w5td5darp w21mcvpdo wxnv34ayt', '[-7156917871615715,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663077, 'ts7azh515lr99v wh76o8w9r wzgjs21bn w21mcvpdo wxnv34ayt', '[-7156917871615714,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663078, 'ts7azh515lr99v wh76o8w9r wo1d9zhwl w21mcvpdo wxnv34ayt', '[-7156917871615713,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663079, 'ts7azh515lr99v wh76o8w9r w3ymi1nng w21mcvpdo wxnv34ayt', '[-7156917871615712,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663080, 'ts7azh515lr99v wh76o8w9r wvu4pfvo8 w21mcvpdo wxnv34ayt', '[-7156917871615711,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663081, 'ts7azh515lr99v wh76o8w9r w15lgo4q1 w21mcvpdo wxnv34ayt', '[-7156917871615710,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663082, 'ts7azh515lr99v wh76o8w9r wb44panua w21mcvpdo wxnv34ayt', '[-7156917871615709,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663083, 'ts7azh515lr99v wh76o8w9r wx1q15t1k w21mcvpdo wxnv34ayt', '[-7156917871615708,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663084, 'ts7azh515lr99v wh76o8w9r wt12rasnc w21mcvpdo wxnv34ayt', '[-7156917871615707,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663085, 'ts7azh515lr99v wh76o8w9r wu1jgfls9 w21mcvpdo wxnv34ayt', '[-7156917871615706,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663086, 'ts7azh515lr99v wh76o8w9r wu1xtpr7h w21mcvpdo wxnv34ayt', '[-7156917871615705,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663087, 'ts7azh515lr99v wh76o8w9r wt1a1luzi w21mcvpdo wxnv34ayt', '[-7156917871615704,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663088, 'ts7azh515lr99v wh76o8w9r w11ieb96j w21mcvpdo wxnv34ayt', '[-7156917871615703,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663089, 'ts7azh515lr99v wh76o8w9r w41jcybft w21mcvpdo wxnv34ayt', '[-7156917871615702,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663090, 'ts7azh515lr99v wh76o8w9r wxeuz4bpn w21mcvpdo wxnv34ayt', '[-7156917871615701,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663091, 'ts7azh515lr99v wh76o8w9r wlulllcm0 w21mcvpdo wxnv34ayt', '[-7156917871615700,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663092, 'ts7azh515lr99v wh76o8w9r wwe9r7gel w21mcvpdo wxnv34ayt', '[-7156917871615699,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663093, 'ts7azh515lr99v wh76o8w9r w51d7bgac w21mcvpdo wxnv34ayt', '[-7156917871615698,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663094, 'ts7azh515lr99v wh76o8w9r w41776q1j w21mcvpdo wxnv34ayt', '[-7156917871615697,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663095, 'ts7azh515lr99v wh76o8w9r watl4rx5p w21mcvpdo wxnv34ayt', '[-7156917871615696,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663096, 'ts7azh515lr99v wh76o8w9r wadmlr8sg w21mcvpdo wxnv34ayt', '[-7156917871615695,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663097, 'ts7azh515lr99v wh76o8w9r wov595v8k w21mcvpdo wxnv34ayt', '[-7156917871615694,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663098, 'ts7azh515lr99v wh76o8w9r wb6ozrmp2 w21mcvpdo wxnv34ayt', '[-7156917871615693,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663099, 'ts7azh515lr99v wh76o8w9r w09dn1lgd w21mcvpdo wxnv34ayt', '[-7156917871615692,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663100, 'ts7azh515lr99v wh76o8w9r wxzebb797 w21mcvpdo wxnv34ayt', '[-7156917871615691,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663101, 'ts7azh515lr99v wh76o8w9r wsap2pbf9 w21mcvpdo wxnv34ayt', '[-7156917871615690,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663102, 'ts7azh515lr99v wh76o8w9r w546trj0o w21mcvpdo wxnv34ayt', '[-7156917871615689,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663103, 'ts7azh515lr99v wh76o8w9r wn1k5bw8s w21mcvpdo wxnv34ayt', '[-7156917871615688,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663104, 'ts7azh515lr99v wh76o8w9r w0bv2q5lf w21mcvpdo wxnv34ayt', '[-7156917871615687,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663105, 'ts7azh515lr99v wh76o8w9r w21ot7o5h w21mcvpdo wxnv34ayt', '[-7156917871615686,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663106, 'ts7azh515lr99v wh76o8w9r wf4mplvgd w21mcvpdo wxnv34ayt', '[-7156917871615685,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663107, 'ts7azh515lr99v wh76o8w9r wh1pu68yb w21mcvpdo wxnv34ayt', '[-7156917871615684,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663108, 'ts7azh515lr99v wh76o8w9r w016gu0mm w21mcvpdo wxnv34ayt', '[-7156917871615683,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663109, 'ts7azh515lr99v wh76o8w9r wm1s8ee7m w21mcvpdo wxnv34ayt', '[-7156917871615682,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663110, 'ts7azh515lr99v wh76o8w9r wehw3objv w21mcvpdo wxnv34ayt', '[-7156917871615681,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663111, 'ts7azh515lr99v wh76o8w9r wt103nva4 w21mcvpdo wxnv34ayt', '[-7156917871615680,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663112, 'ts7azh515lr99v wh76o8w9r w6lnhaod5 w21mcvpdo wxnv34ayt', '[-7156917871615679,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663113, 'ts7azh515lr99v wh76o8w9r w7nnxhi06 w21mcvpdo wxnv34ayt', '[-7156917871615678,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663114, 'ts7azh515lr99v wh76o8w9r we1kwmvre w21mcvpdo wxnv34ayt', '[-7156917871615677,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663115, 'ts7azh515lr99v wh76o8w9r w51o82vi1 w21mcvpdo wxnv34ayt', '[-7156917871615676,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663116, 'ts7azh515lr99v wh76o8w9r wklf4d5ot w21mcvpdo wxnv34ayt', '[-7156917871615675,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663117, 'ts7azh515lr99v wh76o8w9r wmawitkus w21mcvpdo wxnv34ayt', '[-7156917871615674,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663118, 'ts7azh515lr99v wh76o8w9r wz1x6sgth w21mcvpdo wxnv34ayt', '[-7156917871615673,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663119, 'ts7azh515lr99v wh76o8w9r wm6rx7sz8 w21mcvpdo wxnv34ayt', '[-7156917871615672,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663120, 'ts7azh515lr99v wh76o8w9r wfsdacbnb w21mcvpdo wxnv34ayt', '[-7156917871615671,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663121, 'ts7azh515lr99v wh76o8w9r wsrwzaiby w21mcvpdo wxnv34ayt', '[-7156917871615670,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663122, 'ts7azh515lr99v wh76o8w9r w513jza66 w21mcvpdo wxnv34ayt', '[-7156917871615669,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663123, 'ts7azh515lr99v wh76o8w9r wbreyb3l3 w21mcvpdo wxnv34ayt', '[-7156917871615668,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663124, 'ts7azh515lr99v wh76o8w9r wb1q6tdgy w21mcvpdo wxnv34ayt', '[-7156917871615667,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663125, 'ts7azh515lr99v wh76o8w9r wv1e8qckk w21mcvpdo wxnv34ayt', '[-7156917871615666,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663126, 'ts7azh515lr99v wh76o8w9r wm1c3j1yd w21mcvpdo wxnv34ayt', '[-7156917871615665,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663127, 'ts7azh515lr99v wh76o8w9r wbhv7qrch w21mcvpdo wxnv34ayt', '[-7156917871615664,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663128, 'ts7azh515lr99v wh76o8w9r w61r5awtb w21mcvpdo wxnv34ayt', '[-7156917871615663,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663129, 'ts7azh515lr99v wh76o8w9r we1g0oe0c w21mcvpdo wxnv34ayt', '[-7156917871615662,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663130, 'ts7azh515lr99v wh76o8w9r wl1io7y3o w21mcvpdo wxnv34ayt', '[-7156917871615661,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663131, 'ts7azh515lr99v wh76o8w9r w716jw064 w21mcvpdo wxnv34ayt', '[-7156917871615660,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663132, 'ts7azh515lr99v wh76o8w9r w7ok4i3tp w21mcvpdo wxnv34ayt', '[-7156917871615659,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663133, 'ts7azh515lr99v wh76o8w9r wmnchya2a w21mcvpdo wxnv34ayt', '[-7156917871615658,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663134, 'ts7azh515lr99v wh76o8w9r wt15vhrm2 w21mcvpdo wxnv34ayt', '[-7156917871615657,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663135, 'ts7azh515lr99v wh76o8w9r w8ge1rgo4 w21mcvpdo wxnv34ayt', '[-7156917871615656,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663136, 'ts7azh515lr99v wh76o8w9r w8k3ywwzv w21mcvpdo wxnv34ayt', '[-7156917871615655,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663137, 'ts7azh515lr99v wh76o8w9r wi122v0gy w21mcvpdo wxnv34ayt', '[-7156917871615654,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663138, 'ts7azh515lr99v wh76o8w9r wc1vh4qbl w21mcvpdo wxnv34ayt', '[-7156917871615653,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663139, 'ts7azh515lr99v wh76o8w9r wiyfkhnv0 w21mcvpdo wxnv34ayt', '[-7156917871615652,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663140, 'ts7azh515lr99v wh76o8w9r wp1pehquh w21mcvpdo wxnv34ayt', '[-7156917871615651,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663141, 'ts7azh515lr99v wh76o8w9r w11qtyko1 w21mcvpdo wxnv34ayt', '[-7156917871615650,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663142, 'ts7azh515lr99v wh76o8w9r wg1i868ue w21mcvpdo wxnv34ayt', '[-7156917871615649,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663143, 'ts7azh515lr99v wh76o8w9r wt14w7d2n w21mcvpdo wxnv34ayt', '[-7156917871615648,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663144, 'ts7azh515lr99v wh76o8w9r wv1vgexq5 w21mcvpdo wxnv34ayt', '[-7156917871615647,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663145, 'ts7azh515lr99v wh76o8w9r w87z3bvgc w21mcvpdo wxnv34ayt', '[-7156917871615646,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663146, 'ts7azh515lr99v wh76o8w9r wor5t85ry w21mcvpdo wxnv34ayt', '[-7156917871615645,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663147, 'ts7azh515lr99v wh76o8w9r w3aaqh1ts w21mcvpdo wxnv34ayt', '[-7156917871615644,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663148, 'ts7azh515lr99v wh76o8w9r ws2qwteez w21mcvpdo wxnv34ayt', '[-7156917871615643,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663149, 'ts7azh515lr99v wh76o8w9r wijgg0dio w21mcvpdo wxnv34ayt', '[-7156917871615642,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663150, 'ts7azh515lr99v wh76o8w9r wqk6f31yn w21mcvpdo wxnv34ayt', '[-7156917871615641,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663151, 'ts7azh515lr99v wh76o8w9r w0127n07u w21mcvpdo wxnv34ayt', '[-7156917871615640,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663152, 'ts7azh515lr99v wh76o8w9r wp25dt5sp w21mcvpdo wxnv34ayt', '[-7156917871615639,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663153, 'ts7azh515lr99v wh76o8w9r wd1ncehzu w21mcvpdo wxnv34ayt', '[-7156917871615638,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663154, 'ts7azh515lr99v wh76o8w9r wtdduinay w21mcvpdo wxnv34ayt', '[-7156917871615637,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663155, 'ts7azh515lr99v wh76o8w9r w318zd06y w21mcvpdo wxnv34ayt', '[-7156917871615636,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663156, 'ts7azh515lr99v wh76o8w9r wm1iqwbz7 w21mcvpdo wxnv34ayt', '[-7156917871615635,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663157, 'ts7azh515lr99v wh76o8w9r wm1idfz50 w21mcvpdo wxnv34ayt', '[-7156917871615634,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663158, 'ts7azh515lr99v wh76o8w9r wy1nj2cqf w21mcvpdo wxnv34ayt', '[-7156917871615633,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663159, 'ts7azh515lr99v wh76o8w9r wd1hyf4ge w21mcvpdo wxnv34ayt', '[-7156917871615632,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663160, 'ts7azh515lr99v wh76o8w9r wj1s0l7dv w21mcvpdo wxnv34ayt', '[-7156917871615631,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663161, 'ts7azh515lr99v wh76o8w9r wmkjjovt5 w21mcvpdo wxnv34ayt', '[-7156917871615630,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663162, 'ts7azh515lr99v wh76o8w9r wapmo1271 w21mcvpdo wxnv34ayt', '[-7156917871615629,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663163, 'ts7azh515lr99v wh76o8w9r w11l5efxo w21mcvpdo wxnv34ayt', '[-7156917871615628,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663164, 'ts7azh515lr99v wh76o8w9r we1ov75qs w21mcvpdo wxnv34ayt', '[-7156917871615627,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663165, 'ts7azh515lr99v wh76o8w9r w115swr5s w21mcvpdo wxnv34ayt', '[-7156917871615626,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663166, 'ts7azh515lr99v wh76o8w9r wp127ow8t w21mcvpdo wxnv34ayt', '[-7156917871615625,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663167, 'ts7azh515lr99v wh76o8w9r wx4vbbaxk w21mcvpdo wxnv34ayt', '[-7156917871615624,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663168, 'ts7azh515lr99v wh76o8w9r w01vkglmg w21mcvpdo wxnv34ayt', '[-7156917871615623,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663169, 'ts7azh515lr99v wh76o8w9r wsme3ruyv w21mcvpdo wxnv34ayt', '[-7156917871615622,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663170, 'ts7azh515lr99v wh76o8w9r wbhpkum7y w21mcvpdo wxnv34ayt', '[-7156917871615621,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663171, 'ts7azh515lr99v wh76o8w9r wi16iuabp w21mcvpdo wxnv34ayt', '[-7156917871615620,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663172, 'ts7azh515lr99v wh76o8w9r w91r8szet w21mcvpdo wxnv34ayt', '[-7156917871615619,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663173, 'ts7azh515lr99v wh76o8w9r wp1h95m9f w21mcvpdo wxnv34ayt', '[-7156917871615618,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663174, 'ts7azh515lr99v wh76o8w9r wv15kq2hq w21mcvpdo wxnv34ayt', '[-7156917871615617,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663175, 'ts7azh515lr99v wh76o8w9r wp16clq1p w21mcvpdo wxnv34ayt', '[-7156917871615616,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663176, 'ts7azh515lr99v wh76o8w9r wmalgx1oc w21mcvpdo wxnv34ayt', '[-7156917871615615,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663177, 'ts7azh515lr99v wh76o8w9r wveeybvw4 w21mcvpdo wxnv34ayt', '[-7156917871615614,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663178, 'ts7azh515lr99v wh76o8w9r wn1hxsq2a w21mcvpdo wxnv34ayt', '[-7156917871615613,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663179, 'ts7azh515lr99v wh76o8w9r wwbds71rd w21mcvpdo wxnv34ayt', '[-7156917871615612,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663180, 'ts7azh515lr99v wh76o8w9r wi1x87bfq w21mcvpdo wxnv34ayt', '[-7156917871615611,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663181, 'ts7azh515lr99v wh76o8w9r wiktnbtzj w21mcvpdo wxnv34ayt', '[-7156917871615610,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663182, 'ts7azh515lr99v wh76o8w9r w81ui8o94 w21mcvpdo wxnv34ayt', '[-7156917871615609,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663183, 'ts7azh515lr99v wh76o8w9r w51p58g8u w21mcvpdo wxnv34ayt', '[-7156917871615608,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663184, 'ts7azh515lr99v wh76o8w9r we1a9a1if w21mcvpdo wxnv34ayt', '[-7156917871615607,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663185, 'ts7azh515lr99v wh76o8w9r wv1w4nrxa w21mcvpdo wxnv34ayt', '[-7156917871615606,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663186, 'ts7azh515lr99v wh76o8w9r wzitem3pf w21mcvpdo wxnv34ayt', '[-7156917871615605,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663187, 'ts7azh515lr99v wh76o8w9r wd1ofwfpr w21mcvpdo wxnv34ayt', '[-7156917871615604,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663188, 'ts7azh515lr99v wh76o8w9r wc1buuksy w21mcvpdo wxnv34ayt', '[-7156917871615603,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663189, 'ts7azh515lr99v wh76o8w9r wc102skld w21mcvpdo wxnv34ayt', '[-7156917871615602,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663190, 'ts7azh515lr99v wh76o8w9r wx8is1htt w21mcvpdo wxnv34ayt', '[-7156917871615601,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663191, 'ts7azh515lr99v wh76o8w9r w8xltzqqx w21mcvpdo wxnv34ayt', '[-7156917871615600,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663192, 'ts7azh515lr99v wh76o8w9r wj17cv9p0 w21mcvpdo wxnv34ayt', '[-7156917871615599,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663193, 'ts7azh515lr99v wh76o8w9r wo1jj5mwx w21mcvpdo wxnv34ayt', '[-7156917871615598,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663194, 'ts7azh515lr99v wh76o8w9r we1atdqzr w21mcvpdo wxnv34ayt', '[-7156917871615597,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663195, 'ts7azh515lr99v wh76o8w9r ws1hxwc4i w21mcvpdo wxnv34ayt', '[-7156917871615596,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663196, 'ts7azh515lr99v wh76o8w9r wgsg8myfc w21mcvpdo wxnv34ayt', '[-7156917871615595,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663197, 'ts7azh515lr99v wh76o8w9r wm18qgc22 w21mcvpdo wxnv34ayt', '[-7156917871615594,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663198, 'ts7azh515lr99v wh76o8w9r we5c0dddd w21mcvpdo wxnv34ayt', '[-7156917871615593,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663199, 'ts7azh515lr99v wh76o8w9r w7tuuc4qr w21mcvpdo wxnv34ayt', '[-7156917871615592,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663200, 'ts7azh515lr99v wh76o8w9r wj1dojfs2 w21mcvpdo wxnv34ayt', '[-7156917871615591,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663201, 'ts7azh515lr99v wh76o8w9r wya593g54 w21mcvpdo wxnv34ayt', '[-7156917871615590,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663202, 'ts7azh515lr99v wh76o8w9r w74oyshph w21mcvpdo wxnv34ayt', '[-7156917871615589,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663203, 'ts7azh515lr99v wh76o8w9r wb8gye6wu w21mcvpdo wxnv34ayt', '[-7156917871615588,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663204, 'ts7azh515lr99v wh76o8w9r wv1t8kou2 w21mcvpdo wxnv34ayt', '[-7156917871615587,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663205, 'ts7azh515lr99v wh76o8w9r wbp9mfzat w21mcvpdo wxnv34ayt', '[-7156917871615586,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663206, 'ts7azh515lr99v wh76o8w9r w51dzdiro w21mcvpdo wxnv34ayt', '[-7156917871615585,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663207, 'ts7azh515lr99v wh76o8w9r wy1198mx4 w21mcvpdo wxnv34ayt', '[-7156917871615584,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663208, 'ts7azh515lr99v wh76o8w9r w98mr8ps4 w21mcvpdo wxnv34ayt', '[-7156917871615583,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663209, 'ts7azh515lr99v wh76o8w9r wpq5c2oza w21mcvpdo wxnv34ayt', '[-7156917871615582,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663210, 'ts7azh515lr99v wh76o8w9r wfmhcxme8 w21mcvpdo wxnv34ayt', '[-7156917871615581,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663211, 'ts7azh515lr99v wh76o8w9r w2zrasz9m w21mcvpdo wxnv34ayt', '[-7156917871615580,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663212, 'ts7azh515lr99v wh76o8w9r w06ud7fv0 w21mcvpdo wxnv34ayt', '[-7156917871615579,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663213, 'ts7azh515lr99v wh76o8w9r wb1ljzows w21mcvpdo wxnv34ayt', '[-7156917871615578,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663214, 'ts7azh515lr99v wh76o8w9r w3a8owle8 w21mcvpdo wxnv34ayt', '[-7156917871615577,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663215, 'ts7azh515lr99v wh76o8w9r wujcwz6wb w21mcvpdo wxnv34ayt', '[-7156917871615576,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663216, 'ts7azh515lr99v wh76o8w9r wl1ekmmlj w21mcvpdo wxnv34ayt', '[-7156917871615575,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663217, 'ts7azh515lr99v wh76o8w9r wy1ge4aeb w21mcvpdo wxnv34ayt', '[-7156917871615574,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663218, 'ts7azh515lr99v wh76o8w9r wocl89a81 w21mcvpdo wxnv34ayt', '[-7156917871615573,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663219, 'ts7azh515lr99v wh76o8w9r wz1xg0hia w21mcvpdo wxnv34ayt', '[-7156917871615572,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663220, 'ts7azh515lr99v wh76o8w9r wl1q2jckw w21mcvpdo wxnv34ayt', '[-7156917871615571,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663221, 'ts7azh515lr99v wh76o8w9r wly5bf5cs w21mcvpdo wxnv34ayt', '[-7156917871615570,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663222, 'ts7azh515lr99v wh76o8w9r wx1z13k6l w21mcvpdo wxnv34ayt', '[-7156917871615569,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663223, 'ts7azh515lr99v wh76o8w9r we1vop75p w21mcvpdo wxnv34ayt', '[-7156917871615568,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663224, 'ts7azh515lr99v wh76o8w9r wxfxyzwcp w21mcvpdo wxnv34ayt', '[-7156917871615567,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663225, 'ts7azh515lr99v wh76o8w9r wo6awqypz w21mcvpdo wxnv34ayt', '[-7156917871615566,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663226, 'ts7azh515lr99v wh76o8w9r w7qvuvuav w21mcvpdo wxnv34ayt', '[-7156917871615565,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663227, 'ts7azh515lr99v wh76o8w9r wx95qyc8z w21mcvpdo wxnv34ayt', '[-7156917871615564,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663228, 'ts7azh515lr99v wh76o8w9r wk1m1niku w21mcvpdo wxnv34ayt', '[-7156917871615563,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663229, 'ts7azh515lr99v wh76o8w9r w61vd6dbi w21mcvpdo wxnv34ayt', '[-7156917871615562,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663230, 'ts7azh515lr99v wh76o8w9r w0wm0yqam w21mcvpdo wxnv34ayt', '[-7156917871615561,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663231, 'ts7azh515lr99v wh76o8w9r wf10yle10 w21mcvpdo wxnv34ayt', '[-7156917871615560,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663232, 'ts7azh515lr99v wh76o8w9r w41nus3z3 w21mcvpdo wxnv34ayt', '[-7156917871615559,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663233, 'ts7azh515lr99v wh76o8w9r wlgajdqm9 w21mcvpdo wxnv34ayt', '[-7156917871615558,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663234, 'ts7azh515lr99v wh76o8w9r w91ogglh5 w21mcvpdo wxnv34ayt', '[-7156917871615557,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663235, 'ts7azh515lr99v wh76o8w9r w51iu5xyx w21mcvpdo wxnv34ayt', '[-7156917871615556,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663236, 'ts7azh515lr99v wh76o8w9r w9udk1h35 w21mcvpdo wxnv34ayt', '[-7156917871615555,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663237, 'ts7azh515lr99v wh76o8w9r w1436z6a2 w21mcvpdo wxnv34ayt', '[-7156917871615554,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663238, 'ts7azh515lr99v wh76o8w9r wz1gxy800 w21mcvpdo wxnv34ayt', '[-7156917871615553,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663239, 'ts7azh515lr99v wh76o8w9r w61ixrscu w21mcvpdo wxnv34ayt', '[-7156917871615552,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663240, 'ts7azh515lr99v wh76o8w9r ws1hob8bj w21mcvpdo wxnv34ayt', '[-7156917871615551,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663241, 'ts7azh515lr99v wh76o8w9r wwh9i49p1 w21mcvpdo wxnv34ayt', '[-7156917871615550,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663242, 'ts7azh515lr99v wh76o8w9r wx14qp9ut w21mcvpdo wxnv34ayt', '[-7156917871615549,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663243, 'ts7azh515lr99v wh76o8w9r wf1enoatx w21mcvpdo wxnv34ayt', '[-7156917871615548,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663244, 'ts7azh515lr99v wh76o8w9r wkd2gi9c3 w21mcvpdo wxnv34ayt', '[-7156917871615547,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663245, 'ts7azh515lr99v wh76o8w9r w8ylzwp19 w21mcvpdo wxnv34ayt', '[-7156917871615546,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663246, 'ts7azh515lr99v wh76o8w9r wd1ywxs13 w21mcvpdo wxnv34ayt', '[-7156917871615545,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663247, 'ts7azh515lr99v wh76o8w9r wo1gydto3 w21mcvpdo wxnv34ayt', '[-7156917871615544,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663248, 'ts7azh515lr99v wh76o8w9r ws1cfkwei w21mcvpdo wxnv34ayt', '[-7156917871615543,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663249, 'ts7azh515lr99v wh76o8w9r wyi1ppbb7 w21mcvpdo wxnv34ayt', '[-7156917871615542,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663250, 'ts7azh515lr99v wh76o8w9r wf1wb97om w21mcvpdo wxnv34ayt', '[-7156917871615541,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663251, 'ts7azh515lr99v wh76o8w9r we7xm81gc w21mcvpdo wxnv34ayt', '[-7156917871615540,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663252, 'ts7azh515lr99v wh76o8w9r wf3xtgmx2 w21mcvpdo wxnv34ayt', '[-7156917871615539,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663253, 'ts7azh515lr99v wh76o8w9r wl1w9rixh w21mcvpdo wxnv34ayt', '[-7156917871615538,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663254, 'ts7azh515lr99v wh76o8w9r wsc92jl1o w21mcvpdo wxnv34ayt', '[-7156917871615537,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663255, 'ts7azh515lr99v wh76o8w9r wa3iyjaaj w21mcvpdo wxnv34ayt', '[-7156917871615536,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663256, 'ts7azh515lr99v wh76o8w9r w317sg4ol w21mcvpdo wxnv34ayt', '[-7156917871615535,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663257, 'ts7azh515lr99v wh76o8w9r wf17zu3wk w21mcvpdo wxnv34ayt', '[-7156917871615534,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663258, 'ts7azh515lr99v wh76o8w9r wguhniz6m w21mcvpdo wxnv34ayt', '[-7156917871615533,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663259, 'ts7azh515lr99v wh76o8w9r wx3mnln0y w21mcvpdo wxnv34ayt', '[-7156917871615532,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663260, 'ts7azh515lr99v wh76o8w9r w6hlhokvr w21mcvpdo wxnv34ayt', '[-7156917871615531,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663261, 'ts7azh515lr99v wh76o8w9r wj1ishrfh w21mcvpdo wxnv34ayt', '[-7156917871615530,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663262, 'ts7azh515lr99v wh76o8w9r wy1lh4z5g w21mcvpdo wxnv34ayt', '[-7156917871615529,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663263, 'ts7azh515lr99v wh76o8w9r w6uhapb81 w21mcvpdo wxnv34ayt', '[-7156917871615528,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663264, 'ts7azh515lr99v wh76o8w9r wfjtjzds1 w21mcvpdo wxnv34ayt', '[-7156917871615527,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663265, 'ts7azh515lr99v wh76o8w9r wpy30idbf w21mcvpdo wxnv34ayt', '[-7156917871615526,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663266, 'ts7azh515lr99v wh76o8w9r wr15c2f7f w21mcvpdo wxnv34ayt', '[-7156917871615525,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663267, 'ts7azh515lr99v wh76o8w9r wm6y52c3l w21mcvpdo wxnv34ayt', '[-7156917871615524,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663268, 'ts7azh515lr99v wh76o8w9r wz1sod96p w21mcvpdo wxnv34ayt', '[-7156917871615523,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663269, 'ts7azh515lr99v wh76o8w9r wu1aaguu7 w21mcvpdo wxnv34ayt', '[-7156917871615522,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663270, 'ts7azh515lr99v wh76o8w9r ww153z4f9 w21mcvpdo wxnv34ayt', '[-7156917871615521,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663271, 'ts7azh515lr99v wh76o8w9r wfzozf7j8 w21mcvpdo wxnv34ayt', '[-7156917871615520,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663272, 'ts7azh515lr99v wh76o8w9r whbfk2p41 w21mcvpdo wxnv34ayt', '[-7156917871615519,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663273, 'ts7azh515lr99v wh76o8w9r w91d5lohf w21mcvpdo wxnv34ayt', '[-7156917871615518,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663274, 'ts7azh515lr99v wh76o8w9r wp1h0i5x7 w21mcvpdo wxnv34ayt', '[-7156917871615517,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663275, 'ts7azh515lr99v wh76o8w9r wjdbddqz7 w21mcvpdo wxnv34ayt', '[-7156917871615516,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663276, 'ts7azh515lr99v wh76o8w9r wb1j9k2qa w21mcvpdo wxnv34ayt', '[-7156917871615515,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663277, 'ts7azh515lr99v wh76o8w9r wlho86oge w21mcvpdo wxnv34ayt', '[-7156917871615514,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663278, 'ts7azh515lr99v wh76o8w9r wi127qgwa w21mcvpdo wxnv34ayt', '[-7156917871615513,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663279, 'ts7azh515lr99v wh76o8w9r wcmqiw7yk w21mcvpdo wxnv34ayt', '[-7156917871615512,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663280, 'ts7azh515lr99v wh76o8w9r wna5q4jq0 w21mcvpdo wxnv34ayt', '[-7156917871615511,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663281, 'ts7azh515lr99v wh76o8w9r wu16fqvyu w21mcvpdo wxnv34ayt', '[-7156917871615510,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663282, 'ts7azh515lr99v wh76o8w9r wg1t8uu1d w21mcvpdo wxnv34ayt', '[-7156917871615509,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663283, 'ts7azh515lr99v wh76o8w9r woken95tt w21mcvpdo wxnv34ayt', '[-7156917871615508,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663284, 'ts7azh515lr99v wh76o8w9r wb1ofwnj0 w21mcvpdo wxnv34ayt', '[-7156917871615507,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663285, 'ts7azh515lr99v wh76o8w9r wv6al62ao w21mcvpdo wxnv34ayt', '[-7156917871615506,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663286, 'ts7azh515lr99v wh76o8w9r w0djapm8b w21mcvpdo wxnv34ayt', '[-7156917871615505,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663287, 'ts7azh515lr99v wh76o8w9r wfrtzitic w21mcvpdo wxnv34ayt', '[-7156917871615504,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663288, 'ts7azh515lr99v wh76o8w9r waazohqbc w21mcvpdo wxnv34ayt', '[-7156917871615503,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663289, 'ts7azh515lr99v wh76o8w9r wt1pbs103 w21mcvpdo wxnv34ayt', '[-7156917871615502,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663290, 'ts7azh515lr99v wh76o8w9r w5yz53rh5 w21mcvpdo wxnv34ayt', '[-7156917871615501,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663291, 'ts7azh515lr99v wh76o8w9r wmy34f2pd w21mcvpdo wxnv34ayt', '[-7156917871615500,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663292, 'ts7azh515lr99v wh76o8w9r wb1qfhrtw w21mcvpdo wxnv34ayt', '[-7156917871615499,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663293, 'ts7azh515lr99v wh76o8w9r wmsoay8x8 w21mcvpdo wxnv34ayt', '[-7156917871615498,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663294, 'ts7azh515lr99v wh76o8w9r wetgv7hnz w21mcvpdo wxnv34ayt', '[-7156917871615497,"ana"]');
INSERT INTO search ("rowid", "tokens", "data") VALUES (100663295, 'ts7azh515lr99v wh76o8w9r whh50akr9 w21mcvpdo wxnv34ayt', '[-7156917871615496,"ana"]');

-- object {"name":"default/clerk/old"}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884829000, 1799884829000, 0, 0, null, '{"signal":{"id":"myusyedk000000000169-1","type":"$created","data":{},"at":1799884829000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000168","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884829000, 1799884829000, 0, 1, '["admin","00000000-0000-4000-8000-000000000168",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000168","type":"ping","data":{"text":""},"at":1799884829000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000168","hops":0},"events":1,"rules":[{"name":"hear","facts":[]}],"firings":[[0]]}', 0, null);
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884829000, 2, 0, 'pinged', '"private"', '""');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","events","agent"]', '{"address":{"space":"default","type":"clerk","id":"old"},"incarnation":1799884829000,"stem":"myusyedk000000000169","createdAt":1799884829000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":1}', '{"rules":["hear","read","pass on","rush"],"keys":{},"known":[]}');

-- object {"name":"default/$hub/feed:00000000-0000-4000-8000-000000000170","alarm":1799888791000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884831000, 0, 0, 0, null, null, 0, null);
INSERT INTO log VALUES (2, 1799884831000, 0, 0, 1, null, null, 0, null);
INSERT INTO log VALUES (3, 1799884831000, 0, 0, 2, null, null, 0, null);
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","agent","events","kv"]', '{"address":{"space":"default","type":"$hub","id":"feed:00000000-0000-4000-8000-000000000170"},"incarnation":1799884831000,"stem":"","createdAt":1799884831000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1799888791000}', '{"rules":[],"keys":{}}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799884831000, 2, 0, 'clerk/main', '"private"', '{"after":2,"count":1,"size":7,"incarnation":1799020800000}');
INSERT INTO events VALUES (2, 1799884831000, 3, 0, 'clerk/gone', '"private"', '{"after":0,"count":1,"size":2,"incarnation":1799884831000}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('marks', 'clerk/gone', '[1799884831000,1]');
INSERT INTO kv VALUES ('marks', 'clerk/main', '[1799020800000,3]');

-- object {"name":"default/clerk/gone","alarm":1799888431000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('leave:00000000-0000-4000-8000-000000000170', 1, 1799888431000, 0, null, 1799884831000, '{"kind":"leave","feed":"00000000-0000-4000-8000-000000000170","incarnation":1799884831000}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (2, 1799884831000, 1799884831000, 0, 1, '["$erased","3da0b6be8484472608f9a052"]', null, 0, null);
INSERT INTO log VALUES (3, 1799884831000, 1799884831000, 0, 1, '["$erased","84a008caddf0cc79e3c1d02a"]', null, 0, null);
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","events","agent"]', '{"address":{"space":"default","type":"clerk","id":"gone"},"incarnation":1799884831000,"stem":"myusyfx4000000000174","createdAt":1799884831000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"revision":2,"deletedAt":1799884831000,"hashedKeys":3,"isFindable":true}', '{"rules":["hear","read","pass on","rush"],"keys":{},"known":[]}');

-- object {"name":"default/cat/tom","alarm":1799884896050}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('will:', 1, -1, 1, 'version-0', 1799884876050, '{"kind":"call","id":"myuszen4000000000179-3-1","handler":"instinct","on":"freeWill","mode":"sequential","origin":{"id":"myuszen4000000000179-3-1","type":"$call","data":{},"at":1799884876050,"from":{"kind":"agent","agent":"cat/tom"},"trace":"myuszen4000000000179-3","hops":1,"cause":{"agent":"cat/tom","incarnation":1799884876000,"cycle":3,"firing":0}}}');
INSERT INTO jobs VALUES ('will:', 2, null, 0, null, 1799884876050, '{"kind":"will","id":"myuszen4000000000179-3-2","origin":{"id":"myuszen4000000000179-3-2","type":"$free-will","data":{},"at":1799884876050,"from":{"kind":"agent","agent":"cat/tom"},"trace":"myuszen4000000000179-3","hops":1,"cause":{"agent":"cat/tom","incarnation":1799884876000,"cycle":3,"firing":0}}}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884876000, 1799884876000, 0, 0, null, '{"signal":{"id":"myuszen4000000000179-1","type":"$created","data":{},"at":1799884876000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000178","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884876000, 1799884876000, 0, 0, '["admin","00000000-0000-4000-8000-000000000178",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000178","type":"$sense","data":{"present":["mouse"]},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000178","hops":0}}', 0, null);
INSERT INTO log VALUES (3, 1799884876050, 1799884876050, 0, 0, null, '{"signal":{"id":"myuszen4000000000179-3","type":"$heartbeat","data":{"missed":0},"at":1799884876050,"from":{"kind":"runtime"},"trace":"myuszen4000000000179-3","hops":0}}', 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('senses', '', '{"senses":{"present":["mouse"]},"at":1799884876000}');
INSERT INTO kv VALUES ('will', '', '{"stirred":true}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","kv","agent"]', '{"address":{"space":"default","type":"cat","id":"tom"},"incarnation":1799884876000,"stem":"myuszen4000000000179","createdAt":1799884876000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":1,"beat":{"next":1799884896050,"last":1799884886050,"idle":1}}', '{"rules":[],"keys":{},"known":[]}');

-- object {"name":"default/aide/gus","alarm":1799884897000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('session:gus', 1, -1, 1, 'version-0', 1799884876000, '{"kind":"chat","id":"myuszen4000000000182-2-turn","session":"gus","turn":2,"input":{"kind":"message","seen":{"through":0}},"origin":{"id":"00000000-0000-4000-8000-000000000180","type":"$message","data":{"text":"Are you slow?","user":"gus","session":"gus","base":"http://simulator.test"},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000180","hops":0,"feed":"00000000-0000-4000-8000-000000000170"}}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884876000, 1799884876000, 0, 0, null, '{"signal":{"id":"myuszen4000000000182-1","type":"$created","data":{},"at":1799884876000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000180","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884876000, 1799884876000, 0, 0, '["admin","00000000-0000-4000-8000-000000000180","gus"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000180","type":"$message","data":{"text":"Are you slow?","user":"gus","session":"gus","base":"http://simulator.test","seen":{"through":0}},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000180","hops":0,"feed":"00000000-0000-4000-8000-000000000170","origin":{"agent":"aide/gus","user":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"}}},"rules":[{"name":"note a dose","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799884876000, 1799884876000, 0, 0, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000180","type":"$message","data":{"text":"Are you slow?","user":"gus","session":"gus","base":"http://simulator.test"},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000180","hops":0,"feed":"00000000-0000-4000-8000-000000000170","origin":{"agent":"aide/gus","user":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"}}},"step":"reply"}', 0, null);
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('gus', 2, 'gus', 'waiting', '{"at":1799884876000,"text":"Are you slow?","lines":[],"logged":{"cycles":[[3,3]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('gus', '{"owner":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"},"createdAt":1799884876000,"updatedAt":1799884885000,"runs":[{"id":"myuszen4000000000182-2-turn","flow":"$reply","message":"Are you slow?","waits":[],"busy":true,"failures":0,"revision":1}],"variables":{},"approvals":[],"shown":{"last":0},"applied":"myuszen4000000000182-2-turn"}', '{"revision":3,"epoch":1,"through":-9007199254740991,"logged":{},"written":1799884885000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","steps"]', '{"address":{"space":"default","type":"aide","id":"gus"},"incarnation":1799884876000,"stem":"myuszen4000000000182","createdAt":1799884876000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"gus","wroteInPrivate":true},"writer":"gus"},"feeds":["00000000-0000-4000-8000-000000000170"],"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('myuszen4000000000182-2-turn', '0/%24look%20up:1', '{"kind":"effect","value":{"embedding":{"$undefined":true},"sources":[],"failures":[]},"order":1}');

-- object {"name":"default/aide/flo","alarm":1799884897000}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('intake:flo', 1, -1, 1, 'version-0', 1799884876000, '{"kind":"intake","id":"myuszen4000000000183-2-1","signal":{"id":"00000000-0000-4000-8000-000000000181","type":"$message","data":{"text":"","attachments":[{"kind":"audio","file":"myuszen4000000000183-2-2","mediaType":"audio/ogg","size":17}],"user":"flo","session":"flo","base":"http://simulator.test","seen":{"through":0}},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000181","hops":0,"feed":"00000000-0000-4000-8000-000000000170"},"turn":2}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884876000, 1799884876000, 0, 0, null, '{"signal":{"id":"myuszen4000000000183-1","type":"$created","data":{},"at":1799884876000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000181","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884876000, 1799884876000, 0, 0, '["admin","00000000-0000-4000-8000-000000000181","flo"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000181","type":"$message","data":{"text":"","attachments":[{"kind":"audio","mediaType":"audio/ogg","size":17}],"user":"flo","session":"flo","base":"http://simulator.test","seen":{"through":0}},"at":1799884876000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000181","hops":0,"feed":"00000000-0000-4000-8000-000000000170","origin":{"agent":"aide/flo","user":"flo","contact":{"channel":"chat","recipient":"flo","thread":"flo"}}}}', 0, null);
CREATE TABLE `files` (
	`id` text PRIMARY KEY NOT NULL,
	`mediaType` text NOT NULL,
	`name` text,
	`size` integer NOT NULL,
	`expires` integer NOT NULL,
	`user` text,
	`session` text,
	`readers` text NOT NULL
) WITHOUT ROWID;
INSERT INTO files VALUES ('myuszen4000000000183-2-2', 'audio/ogg', null, 17, 1800576076000, 'flo', 'flo', '[]');
CREATE TABLE `file_parts` (
	`id` text NOT NULL,
	`part` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`id`, `part`)
) WITHOUT ROWID;
INSERT INTO file_parts VALUES ('myuszen4000000000183-2-2', 0, 'T2dnUyBhIHZvaWNlIG5vdGU=');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('f', 1800576076000, 131072, '{"kind":"hear","id":"myuszen4000000000183-2","signal":{"id":"myuszen4000000000183-2","type":"$expired-files","data":{},"at":1800576076000,"from":{"kind":"runtime"},"trace":"myuszen4000000000183-2","hops":0}}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('flo', 2, 'flo', 'waiting', '{"at":1799884876000,"text":null,"attachments":[{"kind":"audio","file":"myuszen4000000000183-2-2","mediaType":"audio/ogg","size":17}],"lines":[]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('flo', '{"owner":"flo","contact":{"channel":"chat","recipient":"flo","thread":"flo"},"createdAt":1799884876000,"updatedAt":1799884876000,"runs":[],"variables":{},"approvals":[]}', '{"revision":1,"epoch":1,"through":-9007199254740991,"logged":{},"written":1799884877000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","files","file_parts","timers","turns","sessions","agent"]', '{"address":{"space":"default","type":"aide","id":"flo"},"incarnation":1799884876000,"stem":"myuszen4000000000183","createdAt":1799884876000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"flo","wroteInPrivate":true},"writer":"flo"},"feeds":["00000000-0000-4000-8000-000000000170"],"indexed":"p4n3zl85w7w2","revision":1,"knowsArchive":true}', '{"rules":["prescribe","take a dose","note a dose","systole.single reminder","systole.recurring reminder"],"keys":{"dose":["patient","pill"],"systole.reminder":null},"known":[{"name":"take a dose","print":{"conditions":"17wsd1v1vls5e8","action":"17nmzkviub82m","types":["dose"],"lengths":[],"starts":"","recurs":true}},{"name":"systole.single reminder","print":{"conditions":"1ulgf2k1iuljeq","action":"q3q2ef16x782t","types":["systole.reminder"],"lengths":[0],"starts":"1f4o15fiu5xuh"}},{"name":"systole.recurring reminder","print":{"conditions":"541uzpvbbmwz","action":"1cegv14178y5sl","types":["systole.reminder"],"lengths":[],"starts":"","recurs":true}}]}');

-- object {"name":"default/clerk/front","alarm":1799884891876}
CREATE TABLE `jobs` (
	`lane` text NOT NULL,
	`position` integer NOT NULL,
	`due` integer,
	`attempts` integer NOT NULL,
	`version` text,
	`since` integer NOT NULL,
	`payload` text NOT NULL,
	PRIMARY KEY(`lane`, `position`)
) WITHOUT ROWID;
INSERT INTO jobs VALUES ('directory', 1, 1799884891876, 1, 'version-0', 1799884890000, '{"kind":"directory","change":{"change":"list","createdAt":1799884890000,"paused":false,"pausedByFleet":false,"incarnation":1799884890000,"revision":1}}');
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due >= 0;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884890000, 1799884890000, 0, 0, null, '{"signal":{"id":"myuszpg0000000000185-1","type":"$created","data":{},"at":1799884890000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000184","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799884890000, 1799884890000, 0, 0, '["admin","00000000-0000-4000-8000-000000000184",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000184","type":"plan","data":{"text":"erase"},"at":1799884890000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000184","hops":0},"rules":[{"name":"pass on","facts":[]}],"firings":[[0]]}', 0, null);
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","agent"]', '{"address":{"space":"default","type":"clerk","id":"front"},"incarnation":1799884890000,"stem":"myuszpg0000000000185","createdAt":1799884890000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":1}', '{"rules":["hear","read","pass on","rush"],"keys":{},"known":[]}');

-- object {"name":"default/$hub/person:51580822f07b4f3b4f127272","alarm":1799884892000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799884890000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('duties', '', '{"erasure":1799884892000}');
INSERT INTO kv VALUES ('erasure', '', '{"visits":0,"namesakes":[],"waitingFor":null,"complete":false,"orderedAt":1799884890000,"completedAt":null}');
INSERT INTO kv VALUES ('erasure orders', '', '["b344dc67f34cc567e22da770"]');
INSERT INTO kv VALUES ('erasure progress', '', '{"order":{"id":"b344dc67f34cc567e22da770","type":"$erase","data":{},"at":1799884890000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000184","hops":1},"names":["patient-91"],"round":1,"since":1799884890000,"stage":"sweep","pending":["aide/patient-91","companion/patient-91","diary/patient-91","helper/patient-91","thrifty/patient-91","dog/patient-91","cat/patient-91","clerk/patient-91","character/patient-91"],"failures":0,"wasActive":false}');
INSERT INTO kv VALUES ('tokens ended', '', '1799884890000');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"person:51580822f07b4f3b4f127272"},"incarnation":1799884890000,"stem":"","createdAt":1799884890000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"dueAt":1799884892000,"expiresAt":1807660890000}', '{"rules":[],"keys":{}}');
