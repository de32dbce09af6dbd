-- world {"now":1799020805000,"ids":26,"deploys":0}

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
INSERT INTO agents VALUES ('default', 'character', 'owl', 1799020800000, 2, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'lender', '$erased:e6a873d5b20905516b9d323f', 1799020800000, 2, 0, 0, 1, 0, null);
INSERT INTO agents VALUES ('default', 'lender', 'desk', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'lender', 'main', 1799020800000, 2, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'lender', 'paused', 1799020800000, 2, 1799020800000, 1, 0, 0, null);
INSERT INTO agents VALUES ('default', 'lender', 'returns', 1799020800000, 3, 1799020800000, 0, 0, 0, null);
CREATE TABLE `connections` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`name` text NOT NULL,
	`value` text NOT NULL,
	`id` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `name`, `value`, `id`)
) WITHOUT ROWID;
INSERT INTO connections VALUES ('default', 'character', '$interactor', 'ana', 'owl');
INSERT INTO connections VALUES ('default', 'lender', 'title', 'L''Étranger', 'main');
INSERT INTO connections VALUES ('default', 'lender', 'title', 'Kim', 'returns');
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
INSERT INTO dead_letters VALUES ('default', 'mygij9c0000000000023-2-2', 1799020800000, 'lender/returns', 'message', 'post::nobody:', '{"code":"refused","detail":"No such address."}', null);
CREATE INDEX `dead_letters_at` ON `dead_letters` (`space`,`at`);
CREATE INDEX `dead_letters_agent` ON `dead_letters` (`space`,`agent`);
CREATE TABLE `pauses` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`paused` integer NOT NULL,
	`revision` integer NOT NULL,
	PRIMARY KEY(`space`, `type`)
) WITHOUT ROWID;
CREATE TABLE `registry` (
	`space` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`version` integer NOT NULL,
	`origin` text NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`space`, `kind`, `name`)
) WITHOUT ROWID;
INSERT INTO registry VALUES ('default', 'action', 'wave', 1, '00000000-0000-4000-8000-000000000001', '{"synonyms":["greet"]}');
INSERT INTO registry VALUES ('default', 'character', 'owl', 1, '00000000-0000-4000-8000-000000000002', '{"model":null,"actions":["wave"],"hasGlobalMemory":true,"hasLocalMemory":true,"hasSenseMemory":true,"globalMemoryCapacity":100,"localMemoryCapacity":25,"initialHiddenChatPrompt":null,"addOnHiddenPrompt":null,"hiddenPrompt":"You guard the books.","fallbackLine":null,"freeWill":null,"eraseCopiesAfter":null}');
CREATE TABLE `registry_uses` (
	`space` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`character` text NOT NULL,
	PRIMARY KEY(`space`, `kind`, `name`, `character`),
	FOREIGN KEY (`space`,`kind`,`name`) REFERENCES `registry`(`space`,`kind`,`name`) ON UPDATE no action ON DELETE no action
) WITHOUT ROWID;
INSERT INTO registry_uses VALUES ('default', 'action', 'wave', 'owl');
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
INSERT INTO sessions VALUES ('default', 'character', 'owl', 'ana', 1799020800000, 4, 'ana', null, null, 0, 1799020800000, '{"state":{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'lender', 'desk', 'ana', 1799020800000, 21, 'ana', 'order', 'How many?', 0, 1799020800000, '{"state":{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000007-2-turn","flow":"order","message":null,"waits":[{"key":"0/copies:1","kind":"question","line":{"text":"How many?"}}],"busy":false,"failures":0,"revision":3}],"variables":{},"approvals":[]},"journals":{"mygij9c0000000000007-2-turn":{"0/place:1":{"kind":"effect","value":{"number":1,"on":{"$date":"1970-01-01T00:00:00.000Z"},"tags":{"$set":["new"]}},"order":2},"0/title:1":{"kind":"answer","value":{"text":"Emma","at":1799020800000,"input":"Emma"},"order":1}}}}');
INSERT INTO sessions VALUES ('default', 'lender', 'desk', 'bo', 1799020800000, 21, 'bo', 'order', null, 1, 1799020800000, '{"state":{"owner":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000007-7-turn","flow":"order","message":null,"waits":[{"key":"0/arrival:1","kind":"signal","topic":"[\"arrived\",\"Ulysses\"]","due":1799884800000}],"busy":false,"failures":0,"revision":4}],"variables":{},"approvals":[]},"journals":{"mygij9c0000000000007-7-turn":{"0/copies:1":{"kind":"answer","value":{"text":"2","at":1799020800000,"input":2},"order":3},"0/place:1":{"kind":"effect","value":{"number":2,"on":{"$date":"1970-01-01T00:00:00.000Z"},"tags":{"$set":["new"]}},"order":2},"0/title:1":{"kind":"answer","value":{"text":"Ulysses","at":1799020800000,"input":"Ulysses"},"order":1}}}}');
INSERT INTO sessions VALUES ('default', 'lender', 'desk', 'cy', 1799020800000, 21, 'cy', 'order', null, 1, 1799020800000, '{"state":{"owner":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000007-14-turn","flow":"order","message":null,"waits":[{"key":"0/arrival:1","kind":"signal","topic":"[\"arrived\",\"Beloved\"]","due":1799884800000}],"busy":false,"failures":0,"revision":4}],"variables":{},"approvals":[]},"journals":{"mygij9c0000000000007-14-turn":{"0/copies:1":{"kind":"answer","value":{"text":"3","at":1799020800000,"input":3},"order":3},"0/place:1":{"kind":"effect","value":{"number":3,"on":{"$date":"1970-01-01T00:00:00.000Z"},"tags":{"$set":["new"]}},"order":2},"0/title:1":{"kind":"answer","value":{"text":"Beloved","at":1799020800000,"input":"Beloved"},"order":1}}}}');
INSERT INTO sessions VALUES ('default', 'lender', 'main', 'post::ana:', 1799020800000, 2, 'post:ana', null, null, 0, 1799020800000, '{"state":{"owner":"post:ana","contact":{"channel":"post","recipient":"ana"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'lender', 'returns', 'post::nobody:', 1799020800000, 2, 'post:nobody', null, null, 0, 1799020800000, '{"state":{"owner":"post:nobody","contact":{"channel":"post","recipient":"nobody"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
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
INSERT INTO turns VALUES ('default', 'character', 'owl', 'ana', 1799020800000, 3, '{"at":1799020800000,"text":"My name is Ana.","lines":[{"seq":1,"text":"[offline model] I heard: \"My name is Ana.\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":84,"outputTokens":26,"totalTokens":110,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'ana', 1799020800000, 2, '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Which book?"}],"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'ana', 1799020800000, 4, '{"at":1799020800000,"text":"Emma","lines":[{"seq":2,"text":"How many?"}],"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'bo', 1799020800000, 7, '{"at":1799020800000,"text":null,"lines":[{"seq":3,"text":"Which book?"}],"duration":0,"user":"bo","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'bo', 1799020800000, 9, '{"at":1799020800000,"text":"Ulysses","lines":[{"seq":4,"text":"How many?"}],"duration":0,"user":"bo","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'bo', 1799020800000, 12, '{"at":1799020800000,"text":"2","lines":[],"duration":0,"user":"bo","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'cy', 1799020800000, 14, '{"at":1799020800000,"text":null,"lines":[{"seq":5,"text":"Which book?"}],"duration":0,"user":"cy","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'cy', 1799020800000, 16, '{"at":1799020800000,"text":"Beloved","lines":[{"seq":6,"text":"How many?"}],"duration":0,"user":"cy","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'desk', 'cy', 1799020800000, 19, '{"at":1799020800000,"text":"3","lines":[],"duration":0,"user":"cy","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'main', 'post::ana:', 1799020800000, 2, '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"You have L''Étranger."}],"user":"post:ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'lender', 'returns', 'post::nobody:', 1799020800000, 2, '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"You have Kim."}],"user":"post:nobody","status":"done"}');
CREATE TABLE `memories` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`user` text NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `id`, `user`)
) WITHOUT ROWID;
CREATE INDEX `memories_user` ON `memories` (`space`,`user`);
CREATE TABLE `link_codes` (
	`space` text NOT NULL,
	`hash` text NOT NULL,
	`user` text NOT NULL,
	`expires_at` integer NOT NULL,
	`used_by` text,
	PRIMARY KEY(`space`, `hash`)
) WITHOUT ROWID;
CREATE TABLE `links` (
	`space` text NOT NULL,
	`name` text NOT NULL,
	`user` text NOT NULL,
	`by_code` integer NOT NULL,
	PRIMARY KEY(`space`, `name`)
) WITHOUT ROWID;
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
CREATE TABLE `index_fills` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`version` text NOT NULL,
	`filled` integer NOT NULL,
	`due_at` integer NOT NULL,
	PRIMARY KEY(`space`, `type`)
) WITHOUT ROWID;
CREATE TABLE `indexed_facts` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`fact` text NOT NULL,
	`fact_id` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `id`, `fact_id`)
) WITHOUT ROWID;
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
CREATE INDEX `agents_paused_by_fleet` ON `agents` (`space`,`type`) WHERE paused_by_fleet = 1;
CREATE TABLE `databases` (
	`id` text PRIMARY KEY NOT NULL,
	`binding` text NOT NULL
) WITHOUT ROWID;

-- object {"name":"default/character/owl"}
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('character', '', '{"origin":"00000000-0000-4000-8000-000000000002","version":1,"persona":{"prompt":"You guard the books.","localMemory":25,"globalMemory":100,"senseMemory":true,"actions":[{"name":"wave","synonyms":["greet"]}]}}');
INSERT INTO kv VALUES ('global memory', '000000000003 ana', '{"id":3,"session":"ana"}');
INSERT INTO kv VALUES ('people', 'ana', '{"met":true,"greeted":true}');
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000004-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000003","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000003",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000003","type":"$create","data":{},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000003","hops":0}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000005","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000005","type":"$message","data":{"text":"My name is Ana.","user":"ana","session":"ana","seen":{"through":0}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000005","hops":0,"origin":{"agent":"character/owl","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, null);
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000005","type":"$message","data":{"text":"My name is Ana.","user":"ana","session":"ana"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000005","hops":0,"origin":{"agent":"character/owl","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":84,"outputTokens":26,"totalTokens":110,"cost":0}}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["kv","jobs","log","agent","turns","sessions","events"]', '{"address":{"space":"default","type":"character","id":"owl"},"incarnation":1799020800000,"stem":"mygij9c0000000000004","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":2,"beat":{"next":null,"last":null,"idle":0},"knowsArchive":true}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ana', 3, 'ana', 'done', '{"at":1799020800000,"text":"My name is Ana.","lines":[{"seq":1,"text":"[offline model] I heard: \"My name is Ana.\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":84,"outputTokens":26,"totalTokens":110,"cost":0},"duration":0,"logged":{"cycles":[[4,4]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ana', '{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":4,"epoch":2,"through":3,"logged":{},"written":1799020803000}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 4, 0, 'message', '{"user":"ana"}', '{"text":"[offline model] I heard: \"My name is Ana.\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"ana","user":"ana"}');

-- object {"name":"default/lender/desk","alarm":1799020811000}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000007-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000006","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000006","ana"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000006","type":"$apply","data":{"text":"","user":"ana","session":"ana"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000006","hops":0,"origin":{"agent":"lender/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000006","type":"$apply","data":{"text":"","user":"ana","session":"ana"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000006","hops":0,"origin":{"agent":"lender/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"order"}', 0, null);
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, '["admin","Emma","ana"]', '{"signal":{"id":"Emma","type":"$message","data":{"text":"Emma","user":"ana","session":"ana","seen":{"open":["q1hb2gfm1j3p1fk"],"question":"q1hb2gfm1j3p1fk","last":true,"through":1}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000008","hops":0,"origin":{"agent":"lender/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}}}', 0, null);
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"Emma","type":"$message","data":{"text":"Emma","user":"ana","session":"ana"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000008","hops":0,"origin":{"agent":"lender/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"step":"order"}', 0, null);
INSERT INTO log VALUES (6, 1799020800000, 1799020800000, 0, 2, null, '{"signal":{"id":"Emma","type":"$message","data":{"text":"Emma","user":"ana","session":"ana"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000008","hops":0,"origin":{"agent":"lender/desk","user":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"}}},"events":1,"step":"order"}', 0, null);
INSERT INTO log VALUES (7, 1799020800000, 1799020800000, 0, 2, '["admin","00000000-0000-4000-8000-000000000009","bo"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000009","type":"$apply","data":{"text":"","user":"bo","session":"bo"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000009","hops":0,"origin":{"agent":"lender/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}}}', 0, null);
INSERT INTO log VALUES (8, 1799020800000, 1799020800000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000009","type":"$apply","data":{"text":"","user":"bo","session":"bo"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000009","hops":0,"origin":{"agent":"lender/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"events":1,"step":"order"}', 0, null);
INSERT INTO log VALUES (9, 1799020800000, 1799020800000, 0, 3, '["admin","Ulysses","bo"]', '{"signal":{"id":"Ulysses","type":"$message","data":{"text":"Ulysses","user":"bo","session":"bo","seen":{"open":["q1ae7e218vo3yf"],"question":"q1ae7e218vo3yf","last":true,"through":3}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000010","hops":0,"origin":{"agent":"lender/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}}}', 0, null);
INSERT INTO log VALUES (10, 1799020800000, 1799020800000, 0, 3, null, '{"signal":{"id":"Ulysses","type":"$message","data":{"text":"Ulysses","user":"bo","session":"bo"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000010","hops":0,"origin":{"agent":"lender/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"step":"order"}', 0, null);
INSERT INTO log VALUES (11, 1799020800000, 1799020800000, 0, 4, null, '{"signal":{"id":"Ulysses","type":"$message","data":{"text":"Ulysses","user":"bo","session":"bo"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000010","hops":0,"origin":{"agent":"lender/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"events":1,"step":"order"}', 0, null);
INSERT INTO log VALUES (12, 1799020800000, 1799020800000, 0, 4, '["admin","2","bo"]', '{"signal":{"id":"2","type":"$message","data":{"text":"2","user":"bo","session":"bo","seen":{"open":["q14sld1e1te2u72"],"question":"q14sld1e1te2u72","last":true,"through":4}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000011","hops":0,"origin":{"agent":"lender/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}}}', 0, null);
INSERT INTO log VALUES (13, 1799020800000, 1799020800000, 0, 4, null, '{"signal":{"id":"2","type":"$message","data":{"text":"2","user":"bo","session":"bo"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000011","hops":0,"origin":{"agent":"lender/desk","user":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"}}},"step":"order"}', 0, null);
INSERT INTO log VALUES (14, 1799020800000, 1799020800000, 0, 4, '["admin","00000000-0000-4000-8000-000000000012","cy"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000012","type":"$apply","data":{"text":"","user":"cy","session":"cy"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000012","hops":0,"origin":{"agent":"lender/desk","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}}}', 0, null);
INSERT INTO log VALUES (15, 1799020800000, 1799020800000, 0, 5, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000012","type":"$apply","data":{"text":"","user":"cy","session":"cy"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000012","hops":0,"origin":{"agent":"lender/desk","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}},"events":1,"step":"order"}', 0, null);
INSERT INTO log VALUES (16, 1799020800000, 1799020800000, 0, 5, '["admin","Beloved","cy"]', '{"signal":{"id":"Beloved","type":"$message","data":{"text":"Beloved","user":"cy","session":"cy","seen":{"open":["q10x2yl7o8vhje"],"question":"q10x2yl7o8vhje","last":true,"through":5}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000013","hops":0,"origin":{"agent":"lender/desk","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}}}', 0, null);
INSERT INTO log VALUES (17, 1799020800000, 1799020800000, 0, 5, null, '{"signal":{"id":"Beloved","type":"$message","data":{"text":"Beloved","user":"cy","session":"cy"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000013","hops":0,"origin":{"agent":"lender/desk","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}},"step":"order"}', 0, null);
INSERT INTO log VALUES (18, 1799020800000, 1799020800000, 0, 6, null, '{"signal":{"id":"Beloved","type":"$message","data":{"text":"Beloved","user":"cy","session":"cy"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000013","hops":0,"origin":{"agent":"lender/desk","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}},"events":1,"step":"order"}', 0, null);
INSERT INTO log VALUES (19, 1799020800000, 1799020800000, 0, 6, '["admin","3","cy"]', '{"signal":{"id":"3","type":"$message","data":{"text":"3","user":"cy","session":"cy","seen":{"open":["qc6cmd01ah4fhf"],"question":"qc6cmd01ah4fhf","last":true,"through":6}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000014","hops":0,"origin":{"agent":"lender/desk","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}}}', 0, null);
INSERT INTO log VALUES (20, 1799020800000, 1799020800000, 0, 6, null, '{"signal":{"id":"3","type":"$message","data":{"text":"3","user":"cy","session":"cy"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000014","hops":0,"origin":{"agent":"lender/desk","user":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"}}},"step":"order"}', 0, null);
INSERT INTO log VALUES (21, 1799020800000, 1799020800000, 0, 6, '["admin","00000000-0000-4000-8000-000000000015",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000015","type":"arrived","data":{"title":"Emma"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000015","hops":0}}', 0, null);
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ana', 2, 'ana', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Which book?"}],"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('ana', 4, 'ana', 'done', '{"at":1799020800000,"text":"Emma","lines":[{"seq":2,"text":"How many?"}],"logged":{"cycles":[[5,6]]},"duration":0}');
INSERT INTO turns VALUES ('bo', 7, 'bo', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":3,"text":"Which book?"}],"duration":0,"logged":{"cycles":[[8,8]]}}');
INSERT INTO turns VALUES ('bo', 9, 'bo', 'done', '{"at":1799020800000,"text":"Ulysses","lines":[{"seq":4,"text":"How many?"}],"logged":{"cycles":[[10,11]]},"duration":0}');
INSERT INTO turns VALUES ('bo', 12, 'bo', 'done', '{"at":1799020800000,"text":"2","lines":[],"duration":0,"logged":{"cycles":[[13,13]]}}');
INSERT INTO turns VALUES ('cy', 14, 'cy', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":5,"text":"Which book?"}],"duration":0,"logged":{"cycles":[[15,15]]}}');
INSERT INTO turns VALUES ('cy', 16, 'cy', 'done', '{"at":1799020800000,"text":"Beloved","lines":[{"seq":6,"text":"How many?"}],"logged":{"cycles":[[17,18]]},"duration":0}');
INSERT INTO turns VALUES ('cy', 19, 'cy', 'done', '{"at":1799020800000,"text":"3","lines":[],"duration":0,"logged":{"cycles":[[20,20]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ana', '{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000007-2-turn","flow":"order","message":null,"waits":[{"key":"0/copies:1","kind":"question","line":{"text":"How many?"}}],"busy":false,"failures":0,"revision":3}],"variables":{},"approvals":[],"shown":{"last":2,"latest":{"id":"qz8j5wa1ul6jy9","seq":2,"at":1799020800000,"awaited":true},"asked":2}}', '{"revision":9,"epoch":1,"through":4,"logged":{},"written":1799020801000}');
INSERT INTO sessions VALUES ('bo', '{"owner":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000007-7-turn","flow":"order","message":null,"waits":[{"key":"0/arrival:1","kind":"signal","topic":"[\"arrived\",\"Ulysses\"]","due":1799884800000}],"busy":false,"failures":0,"revision":4}],"variables":{},"approvals":[],"shown":{"last":4,"asked":4,"latest":{"id":"q14sld1e1te2u72","seq":4,"at":1799020800000,"awaited":true}}}', '{"revision":12,"epoch":6,"through":12,"logged":{},"written":1799020801000}');
INSERT INTO sessions VALUES ('cy', '{"owner":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000007-14-turn","flow":"order","message":null,"waits":[{"key":"0/arrival:1","kind":"signal","topic":"[\"arrived\",\"Beloved\"]","due":1799884800000}],"busy":false,"failures":0,"revision":4}],"variables":{},"approvals":[],"shown":{"last":6,"asked":6,"latest":{"id":"qc6cmd01ah4fhf","seq":6,"at":1799020800000,"awaited":true}}}', '{"revision":12,"epoch":13,"through":19,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","steps","timers","mail"]', '{"address":{"space":"default","type":"lender","id":"desk"},"incarnation":1799020800000,"stem":"mygij9c0000000000007","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"several":true},"revision":1,"beat":{"next":1799250822007,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["lend","remind","overdue","busy","take back","looked up","beat"],"keys":{"loan":["title"],"busy":null,"hold":null},"known":[{"name":"overdue","print":{"conditions":"2sz0ve8lvqiv","action":"1stetqa8hv58o","types":["loan"],"lengths":[259200000],"starts":"1gtyrlu1opwc6l"}}]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"ana"}', '{"text":"Which book?","session":"ana","user":"ana"}');
INSERT INTO events VALUES (2, 1799020800000, 6, 0, 'message', '{"user":"ana"}', '{"text":"How many?","session":"ana","user":"ana"}');
INSERT INTO events VALUES (3, 1799020800000, 8, 0, 'message', '{"user":"bo"}', '{"text":"Which book?","session":"bo","user":"bo"}');
INSERT INTO events VALUES (4, 1799020800000, 11, 0, 'message', '{"user":"bo"}', '{"text":"How many?","session":"bo","user":"bo"}');
INSERT INTO events VALUES (5, 1799020800000, 15, 0, 'message', '{"user":"cy"}', '{"text":"Which book?","session":"cy","user":"cy"}');
INSERT INTO events VALUES (6, 1799020800000, 18, 0, 'message', '{"user":"cy"}', '{"text":"How many?","session":"cy","user":"cy"}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('mygij9c0000000000007-14-turn', '0/copies:1', '{"kind":"answer","value":{"text":"3","at":1799020800000,"input":3},"order":3}');
INSERT INTO steps VALUES ('mygij9c0000000000007-14-turn', '0/place:1', '{"kind":"effect","value":{"number":3,"on":{"$date":"1970-01-01T00:00:00.000Z"},"tags":{"$set":["new"]}},"order":2}');
INSERT INTO steps VALUES ('mygij9c0000000000007-14-turn', '0/title:1', '{"kind":"answer","value":{"text":"Beloved","at":1799020800000,"input":"Beloved"},"order":1}');
INSERT INTO steps VALUES ('mygij9c0000000000007-2-turn', '0/place:1', '{"kind":"effect","value":{"number":1,"on":{"$date":"1970-01-01T00:00:00.000Z"},"tags":{"$set":["new"]}},"order":2}');
INSERT INTO steps VALUES ('mygij9c0000000000007-2-turn', '0/title:1', '{"kind":"answer","value":{"text":"Emma","at":1799020800000,"input":"Emma"},"order":1}');
INSERT INTO steps VALUES ('mygij9c0000000000007-7-turn', '0/copies:1', '{"kind":"answer","value":{"text":"2","at":1799020800000,"input":2},"order":3}');
INSERT INTO steps VALUES ('mygij9c0000000000007-7-turn', '0/place:1', '{"kind":"effect","value":{"number":2,"on":{"$date":"1970-01-01T00:00:00.000Z"},"tags":{"$set":["new"]}},"order":2}');
INSERT INTO steps VALUES ('mygij9c0000000000007-7-turn', '0/title:1', '{"kind":"answer","value":{"text":"Ulysses","at":1799020800000,"input":"Ulysses"},"order":1}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('sbo', 1799884800000, 851968, '{"kind":"chat","id":"mygij9c0000000000007-13-1","session":"bo","input":{"kind":"timeout"},"origin":{"id":"mygij9c0000000000007-13-1","type":"$timeout","data":{},"at":1799020800000,"from":{"kind":"agent","agent":"lender/desk"},"trace":"00000000-0000-4000-8000-000000000011","hops":0,"cause":{"agent":"lender/desk","incarnation":1799020800000,"cycle":13,"firing":0}}}');
INSERT INTO timers VALUES ('scy', 1799884800000, 1310720, '{"kind":"chat","id":"mygij9c0000000000007-20-1","session":"cy","input":{"kind":"timeout"},"origin":{"id":"mygij9c0000000000007-20-1","type":"$timeout","data":{},"at":1799020800000,"from":{"kind":"agent","agent":"lender/desk"},"trace":"00000000-0000-4000-8000-000000000014","hops":0,"cause":{"agent":"lender/desk","incarnation":1799020800000,"cycle":20,"firing":0}}}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `mail` (
	`topic` text NOT NULL,
	`slot` text NOT NULL,
	`at` integer NOT NULL,
	`data` text,
	PRIMARY KEY(`topic`, `slot`)
) WITHOUT ROWID;
INSERT INTO mail VALUES ('["arrived","Beloved"]', 'scy', 1799020800000, null);
INSERT INTO mail VALUES ('["arrived","Emma"]', 'm0000000000000021', 1799020800000, '{"title":"Emma"}');
INSERT INTO mail VALUES ('["arrived","Ulysses"]', 'sbo', 1799020800000, null);
CREATE INDEX `mail_at` ON `mail` (`at`) WHERE data is not null;

-- object {"name":"default/lender/gone","alarm":1799712000000}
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
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 1, '["$erased","738f8876e3f76acd7d25b1b4"]', null, 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, '["$erased","1da818df3d7275f9e29e4451"]', null, 0, null);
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
INSERT INTO agent VALUES (1, 4, '["jobs","log","events","agent"]', '{"address":{"space":"default","type":"lender","id":"$erased:e6a873d5b20905516b9d323f"},"incarnation":1799020800000,"stem":"mygij9c0000000000017","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"revision":2,"deletedAt":1799020800000,"hashedKeys":3}', '{"rules":["lend","remind","overdue","busy","take back","looked up","beat"],"keys":{"loan":["title"],"busy":null,"hold":null},"known":[{"name":"overdue","print":{"conditions":"2sz0ve8lvqiv","action":"1stetqa8hv58o","types":["loan"],"lengths":[259200000],"starts":"1gtyrlu1opwc6l"}}]}');

-- object {"name":"default/lender/paused"}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000020-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000019","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000019",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000019","type":"reminder","data":{"title":"Walden"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000019","hops":0},"events":1,"rules":[{"name":"remind","facts":[]}],"firings":[[0]]}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"mygij9c0000000000020-3","type":"$pause","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"mygij9c0000000000020-3","hops":0}}', 0, null);
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000021",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000021","type":"reminder","data":{"title":"Held"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000021","hops":0},"held":true}', 0, null);
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 2, 0, 'reminded', '"private"', '{"title":"Walden"}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","events","agent","timers"]', '{"address":{"space":"default","type":"lender","id":"paused"},"incarnation":1799020800000,"stem":"mygij9c0000000000020","createdAt":1799020800000,"version":"version-0","paused":true,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":2,"beat":{"next":1799482580687,"last":null,"idle":0},"pauses":[{"from":1799020800000}]}', '{"rules":["lend","remind","overdue","busy","take back","looked up","beat"],"keys":{"loan":["title"],"busy":null,"hold":null},"known":[{"name":"overdue","print":{"conditions":"2sz0ve8lvqiv","action":"1stetqa8hv58o","types":["loan"],"lengths":[259200000],"starts":"1gtyrlu1opwc6l"}}]}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('p4-0', 1799020800000, 262144, '{"kind":"hear","id":"mygij9c0000000000020-4","signal":{"id":"00000000-0000-4000-8000-000000000021","type":"reminder","data":{"title":"Held"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000021","hops":0}}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);

-- object {"name":"default/lender/returns","alarm":1799020810000}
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
INSERT INTO jobs VALUES ('task:mygij9c0000000000023-2-3', 1, -1, 1, 'version-0', 1799020800000, '{"kind":"task","id":"mygij9c0000000000023-2-3","task":"look up","signal":{"id":"mygij9c0000000000023-2-3","type":"look up","data":{"title":"Kim"},"at":1799020800000,"from":{"kind":"agent","agent":"lender/returns"},"trace":"00000000-0000-4000-8000-000000000022","hops":1,"cause":{"agent":"lender/returns","incarnation":1799020800000,"cycle":2,"firing":0}}}');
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000023-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000022","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 3, 1, '["admin","00000000-0000-4000-8000-000000000022",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000022","type":"borrow","data":{"title":"Kim","email":"nobody"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000022","hops":0},"events":1,"rules":[{"name":"lend","facts":[]},{"name":"busy","facts":[["loan","loan"]],"derives":true}],"firings":[[0],[1,1,2,0]]}', 0, null);
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('kKim', 1799193600000, 131072, '{"kind":"hear","id":"mygij9c0000000000023-2-1","signal":{"id":"mygij9c0000000000023-2-1","type":"reminder","data":{"title":"Kim"},"at":1799020800000,"from":{"kind":"agent","agent":"lender/returns"},"trace":"00000000-0000-4000-8000-000000000022","hops":0,"cause":{"agent":"lender/returns","incarnation":1799020800000,"cycle":2,"firing":0}}}');
INSERT INTO timers VALUES ('m["overdue",1]', 1799280000000, 0, null);
INSERT INTO timers VALUES ('x["hold",2]', 1799107200000, 0, null);
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 2, 0, 'message', '{"user":"post:nobody"}', '{"text":"You have Kim.","session":"post::nobody:","user":"post:nobody"}');
CREATE TABLE `supports` (
	`match` text PRIMARY KEY NOT NULL,
	`type` text NOT NULL,
	`value` text NOT NULL
) WITHOUT ROWID;
INSERT INTO supports VALUES ('["busy",1]', 'busy', '{}');
CREATE INDEX `supports_fact` ON `supports` (`type`,`value`);
CREATE TABLE `facts` (
	`type` text NOT NULL,
	`id` integer NOT NULL,
	`key` text,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`type`, `id`)
) WITHOUT ROWID;
INSERT INTO facts VALUES ('busy', 3, '{}', 2, 1, '{}');
INSERT INTO facts VALUES ('hold', 2, null, 2, 0, '{"title":"Kim","until":1799107200000}');
INSERT INTO facts VALUES ('loan', 1, '["Kim"]', 2, 0, '{"title":"Kim","at":1799020800000}');
CREATE INDEX `facts_key` ON `facts` (`type`,`key`) WHERE key is not null;
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('post::nobody:', 2, 'post:nobody', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"You have Kim."}]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('post::nobody:', '{"owner":"post:nobody","contact":{"channel":"post","recipient":"nobody"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":1,"epoch":1,"through":2,"logged":{},"written":1799020800000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","timers","events","supports","facts","turns","sessions","agent","dead_letters","steps"]', '{"address":{"space":"default","type":"lender","id":"returns"},"incarnation":1799020800000,"stem":"mygij9c0000000000023","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":3,"beat":{"next":1799192360195,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["lend","remind","overdue","busy","take back","looked up","beat"],"keys":{"loan":["title"],"busy":null,"hold":null},"known":[{"name":"overdue","print":{"conditions":"2sz0ve8lvqiv","action":"1stetqa8hv58o","types":["loan"],"lengths":[259200000],"starts":"1gtyrlu1opwc6l"}}]}');
CREATE TABLE `dead_letters` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`letter` text NOT NULL,
	`work` text NOT NULL
) WITHOUT ROWID;
INSERT INTO dead_letters VALUES ('mygij9c0000000000023-2-2', 1799020800000, '{"id":"mygij9c0000000000023-2-2","at":1799020800000,"kind":"message","subject":"post::nobody:","error":{"code":"refused","detail":"No such address."}}', '{"kind":"message","id":"mygij9c0000000000023-2-2","message":{"id":"mygij9c0000000000023-2-2","to":{"channel":"post","recipient":"nobody"},"text":"You have Kim."},"origin":{"event":1,"trace":"00000000-0000-4000-8000-000000000022","hops":0,"cause":{"cycle":2,"firing":0}}}');
CREATE INDEX `dead_letters_at` ON `dead_letters` (`at`);
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('mygij9c0000000000023-2-3', 'first:1', '{"kind":"effect","value":1,"order":1}');

-- object {"name":"default/lender/main","alarm":1799020806488}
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
INSERT INTO jobs VALUES ('contact:post::ana:', 1, 1799020806488, 3, 'version-0', 1799020800000, '{"kind":"message","id":"mygij9c0000000000025-2-2","message":{"id":"mygij9c0000000000025-2-2","to":{"channel":"post","recipient":"ana"},"text":"You have L''Étranger."},"origin":{"event":1,"trace":"00000000-0000-4000-8000-000000000024","hops":0,"cause":{"cycle":2,"firing":0}}}');
INSERT INTO jobs VALUES ('task:mygij9c0000000000025-2-3', 1, -1, 1, 'version-0', 1799020800000, '{"kind":"task","id":"mygij9c0000000000025-2-3","task":"look up","signal":{"id":"mygij9c0000000000025-2-3","type":"look up","data":{"title":"L''Étranger"},"at":1799020800000,"from":{"kind":"agent","agent":"lender/main"},"trace":"00000000-0000-4000-8000-000000000024","hops":1,"cause":{"agent":"lender/main","incarnation":1799020800000,"cycle":2,"firing":0}}}');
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000025-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000024","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 3, 1, '["admin","loan-1",null]', '{"signal":{"id":"loan-1","type":"borrow","data":{"title":"L''Étranger","email":"ana"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000024","hops":0},"events":1,"rules":[{"name":"lend","facts":[]},{"name":"busy","facts":[["loan","loan"]],"derives":true}],"firings":[[0],[1,1,2,0]]}', 0, null);
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('kL''Étranger', 1799193600000, 131072, '{"kind":"hear","id":"mygij9c0000000000025-2-1","signal":{"id":"mygij9c0000000000025-2-1","type":"reminder","data":{"title":"L''Étranger"},"at":1799020800000,"from":{"kind":"agent","agent":"lender/main"},"trace":"00000000-0000-4000-8000-000000000024","hops":0,"cause":{"agent":"lender/main","incarnation":1799020800000,"cycle":2,"firing":0}}}');
INSERT INTO timers VALUES ('m["overdue",1]', 1799280000000, 0, null);
INSERT INTO timers VALUES ('x["hold",2]', 1799107200000, 0, null);
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 2, 0, 'message', '{"user":"post:ana"}', '{"text":"You have L''Étranger.","session":"post::ana:","user":"post:ana"}');
CREATE TABLE `supports` (
	`match` text PRIMARY KEY NOT NULL,
	`type` text NOT NULL,
	`value` text NOT NULL
) WITHOUT ROWID;
INSERT INTO supports VALUES ('["busy",1]', 'busy', '{}');
CREATE INDEX `supports_fact` ON `supports` (`type`,`value`);
CREATE TABLE `facts` (
	`type` text NOT NULL,
	`id` integer NOT NULL,
	`key` text,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`type`, `id`)
) WITHOUT ROWID;
INSERT INTO facts VALUES ('busy', 3, '{}', 2, 1, '{}');
INSERT INTO facts VALUES ('hold', 2, null, 2, 0, '{"title":"L''Étranger","until":1799107200000}');
INSERT INTO facts VALUES ('loan', 1, '["L''Étranger"]', 2, 0, '{"title":"L''Étranger","at":1799020800000}');
CREATE INDEX `facts_key` ON `facts` (`type`,`key`) WHERE key is not null;
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('post::ana:', 2, 'post:ana', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"You have L''Étranger."}]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('post::ana:', '{"owner":"post:ana","contact":{"channel":"post","recipient":"ana"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":1,"epoch":1,"through":2,"logged":{},"written":1799020800000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","timers","events","supports","facts","turns","sessions","agent","steps"]', '{"address":{"space":"default","type":"lender","id":"main"},"incarnation":1799020800000,"stem":"mygij9c0000000000025","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":2,"beat":{"next":1799616296135,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["lend","remind","overdue","busy","take back","looked up","beat"],"keys":{"loan":["title"],"busy":null,"hold":null},"known":[{"name":"overdue","print":{"conditions":"2sz0ve8lvqiv","action":"1stetqa8hv58o","types":["loan"],"lengths":[259200000],"starts":"1gtyrlu1opwc6l"}}]}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('mygij9c0000000000025-2-3', 'first:1', '{"kind":"effect","value":2,"order":1}');
