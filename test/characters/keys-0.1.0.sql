-- world {"now":1799024400000,"ids":11,"deploys":0}

-- d1 {"migrations":["0000_initial.sql"]}
CREATE TABLE `agents` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`id` text NOT NULL,
	`incarnation` integer NOT NULL,
	`revision` integer NOT NULL,
	`created_at` integer NOT NULL,
	`paused` integer NOT NULL,
	`deleted` integer NOT NULL,
	PRIMARY KEY(`space`, `type`, `id`)
) WITHOUT ROWID;
INSERT INTO agents VALUES ('default', 'character', 'smith', 1799020800000, 1, 1799020800000, 0, 0);
INSERT INTO agents VALUES ('default', 'character', 'smith@7', 1799020800000, 2, 1799020800000, 0, 0);
INSERT INTO agents VALUES ('north', 'character', 'smith', 1799020800000, 1, 1799020800000, 0, 0);
CREATE TABLE `connections` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`name` text NOT NULL,
	`value` text NOT NULL,
	`id` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `name`, `value`, `id`)
) WITHOUT ROWID;
INSERT INTO connections VALUES ('default', 'character', '$interactor', 'user', 'smith@7');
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
INSERT INTO registry VALUES ('default', 'character', 'smith', 1, '00000000-0000-4000-8000-000000000002', '{"model":"m","actions":[],"hasGlobalMemory":true,"hasLocalMemory":true,"hasSenseMemory":true,"globalMemoryCapacity":100,"localMemoryCapacity":25,"initialHiddenChatPrompt":null,"addOnHiddenPrompt":null,"hiddenPrompt":null,"fallbackLine":null,"freeWill":null,"eraseCopiesAfter":null}');
INSERT INTO registry VALUES ('default', 'model', 'm', 1, '00000000-0000-4000-8000-000000000001', '{"address":"http://127.0.0.1:9/generate","key":"sk-default-0123456789","inputKey":"message","outputKey":"answer"}');
INSERT INTO registry VALUES ('default', 'model', 'unused', 1, '00000000-0000-4000-8000-000000000009', '{"address":"http://127.0.0.1:9/generate","key":"sk-unused-0123456789","inputKey":"message","outputKey":"answer"}');
INSERT INTO registry VALUES ('north', 'character', 'smith', 1, '00000000-0000-4000-8000-000000000006', '{"model":"m","actions":[],"hasGlobalMemory":true,"hasLocalMemory":true,"hasSenseMemory":true,"globalMemoryCapacity":100,"localMemoryCapacity":25,"initialHiddenChatPrompt":null,"addOnHiddenPrompt":null,"hiddenPrompt":null,"fallbackLine":null,"freeWill":null,"eraseCopiesAfter":null}');
INSERT INTO registry VALUES ('north', 'model', 'm', 1, '00000000-0000-4000-8000-000000000005', '{"address":"http://127.0.0.1:9/generate","key":"sk-north-0123456789","inputKey":"message","outputKey":"answer"}');
CREATE TABLE `registry_uses` (
	`space` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`character` text NOT NULL,
	PRIMARY KEY(`space`, `kind`, `name`, `character`),
	FOREIGN KEY (`space`,`kind`,`name`) REFERENCES `registry`(`space`,`kind`,`name`) ON UPDATE no action ON DELETE no action
) WITHOUT ROWID;
INSERT INTO registry_uses VALUES ('default', 'model', 'm', 'smith');
INSERT INTO registry_uses VALUES ('north', 'model', 'm', 'smith');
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
INSERT INTO sessions VALUES ('default', 'character', 'smith@7', 'user', 1799020800000, 3, 'user', null, null, 0, 1799020800000, '{"state":{"owner":"user","contact":{"channel":"chat","recipient":"user","thread":"user"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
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
INSERT INTO turns VALUES ('default', 'character', 'smith@7', 'user', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":2,"outputTokens":23,"totalTokens":25,"cost":0},"duration":0,"user":"user","status":"done"}');

-- object {"name":"default/character/smith"}
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('$character', '', '{"origin":"00000000-0000-4000-8000-000000000002","version":1,"persona":{"localMemory":25,"globalMemory":100,"senseMemory":true,"actions":[]},"server":{"name":"m","address":"http://127.0.0.1:9/generate","key":"sk-default-0123456789","inputKey":"message","outputKey":"answer"}}');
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
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due is not null;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
);
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000004-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000003","hops":0}}');
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000003",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000003","type":"$create","data":{},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000003","hops":0}}');
CREATE UNIQUE INDEX `log_key` ON `log` (`key`) WHERE key is not null;
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 1, '["steps","jobs","log","agent"]', '{"address":{"space":"default","type":"character","id":"smith"},"incarnation":1799020800000,"stem":"mygij9c0000000000004","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"usage":{"calls":0,"inputTokens":0,"outputTokens":0,"totalTokens":0,"cost":0},"shelved":true,"revision":1,"beat":{"next":null,"last":null,"idle":0}}', '{"rules":[],"keys":{}}');

-- object {"name":"north/character/smith"}
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('$character', '', '{"origin":"00000000-0000-4000-8000-000000000006","version":1,"persona":{"localMemory":25,"globalMemory":100,"senseMemory":true,"actions":[]},"server":{"name":"m","address":"http://127.0.0.1:9/generate","key":"sk-north-0123456789","inputKey":"message","outputKey":"answer"}}');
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
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due is not null;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
);
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000008-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000007","hops":0}}');
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000007",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000007","type":"$create","data":{},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000007","hops":0}}');
CREATE UNIQUE INDEX `log_key` ON `log` (`key`) WHERE key is not null;
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 1, '["steps","jobs","log","agent"]', '{"address":{"space":"north","type":"character","id":"smith"},"incarnation":1799020800000,"stem":"mygij9c0000000000008","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"usage":{"calls":0,"inputTokens":0,"outputTokens":0,"totalTokens":0,"cost":0},"shelved":true,"revision":1,"beat":{"next":null,"last":null,"idle":0}}', '{"rules":[],"keys":{}}');

-- object {"name":"default/character/smith@7"}
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('$character', '', '{"origin":"00000000-0000-4000-8000-000000000002","version":1,"persona":{"localMemory":25,"globalMemory":100,"senseMemory":true,"actions":[]},"server":{"name":"m","address":"http://127.0.0.1:9/generate","key":"sk-default-0123456789","inputKey":"message","outputKey":"answer"}}');
INSERT INTO steps VALUES ('$global memory', '000000000002 user', '{"id":2,"session":"user"}');
INSERT INTO steps VALUES ('$people', 'user', '{"met":true,"greeted":true}');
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
CREATE INDEX `jobs_due` ON `jobs` (`due`) WHERE due is not null;
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
);
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000011-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000010","hops":0}}');
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000010","user"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000010","type":"$message","data":{"text":"Hello","user":"user","session":"user"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000010","hops":0}}');
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000010","type":"$message","data":{"text":"Hello","user":"user","session":"user"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000010","hops":0},"events":1,"step":"reply"}');
CREATE UNIQUE INDEX `log_key` ON `log` (`key`) WHERE key is not null;
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('user', 2, 'user', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":2,"outputTokens":23,"totalTokens":25,"cost":0},"duration":0}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('user', '{"owner":"user","contact":{"channel":"chat","recipient":"user","thread":"user"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]}', '{"revision":2,"epoch":1,"through":2}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 1, '["steps","jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"character","id":"smith@7"},"incarnation":1799020800000,"stem":"mygij9c0000000000011","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"usage":{"calls":1,"inputTokens":2,"outputTokens":23,"totalTokens":25,"cost":0},"shelved":true,"revision":2,"beat":{"next":null,"last":null,"idle":0},"knowsArchive":true,"lastContact":{"channel":"chat","recipient":"user","thread":"user"}}', '{"rules":[],"keys":{}}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"user"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"user","user":"user"}');

