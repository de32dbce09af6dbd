-- world {"now":1799020860000,"ids":40,"deploys":0}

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
INSERT INTO agents VALUES ('default', 'character', 'owl', 1799020800000, 3, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', '7c7e4218d33cc16fef7ae77c50320639', 1799020800000, 2, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'app:ana', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'app:bo', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'app:cy', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'c2798dfc11a8fc857f26c636ed90d889', 1799020800000, 2, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'di', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'gus', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'hal', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'ivy', 1799020800000, 2, 1799020800000, 1, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'lobby', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
INSERT INTO agents VALUES ('default', 'patient', 'ward', 1799020800000, 1, 1799020800000, 0, 0, 0, null);
CREATE TABLE `connections` (
	`space` text NOT NULL,
	`type` text NOT NULL,
	`name` text NOT NULL,
	`value` text NOT NULL,
	`id` text NOT NULL,
	PRIMARY KEY(`space`, `type`, `name`, `value`, `id`)
) WITHOUT ROWID;
INSERT INTO connections VALUES ('default', 'character', '$interactor', 'ed', 'owl');
INSERT INTO connections VALUES ('default', 'character', '$interactor', 'game:ana', 'owl');
INSERT INTO connections VALUES ('default', 'patient', 'phone', '555', '7c7e4218d33cc16fef7ae77c50320639');
INSERT INTO connections VALUES ('default', 'patient', 'phone', '556', 'c2798dfc11a8fc857f26c636ed90d889');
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
INSERT INTO registry VALUES ('default', 'character', 'owl', 1, '00000000-0000-4000-8000-000000000035', '{"model":null,"actions":[],"hasGlobalMemory":true,"hasLocalMemory":true,"hasSenseMemory":true,"globalMemoryCapacity":100,"localMemoryCapacity":25,"initialHiddenChatPrompt":null,"addOnHiddenPrompt":null,"hiddenPrompt":null,"fallbackLine":null,"freeWill":null,"eraseCopiesAfter":null}');
CREATE TABLE `registry_uses` (
	`space` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`character` text NOT NULL,
	PRIMARY KEY(`space`, `kind`, `name`, `character`),
	FOREIGN KEY (`space`,`kind`,`name`) REFERENCES `registry`(`space`,`kind`,`name`) ON UPDATE no action ON DELETE no action
) WITHOUT ROWID;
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
INSERT INTO sessions VALUES ('default', 'character', 'owl', 'ed', 1799020800000, 7, 'ed', null, null, 0, 1799020800000, '{"state":{"owner":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'character', 'owl', 'game::ana:', 1799020800000, 5, 'game:ana', null, null, 0, 1799020800000, '{"state":{"owner":"game:ana","contact":{"recipient":"ana","channel":"game"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', '7c7e4218d33cc16fef7ae77c50320639', 'sms::555:', 1799020800000, 3, 'sms:555', null, null, 0, 1799020800000, '{"state":{"owner":"sms:555","contact":{"recipient":"555","channel":"sms"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'app:ana', 'app::ana:', 1799020800000, 5, 'app:ana', null, null, 0, 1799020800000, '{"state":{"owner":"app:ana","contact":{"recipient":"ana","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'app:ana', 'app::ana:club', 1799020800000, 5, 'app:ana', null, null, 0, 1799020800000, '{"state":{"owner":"app:ana","contact":{"recipient":"ana","thread":"club","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'app:bo', 'app::bo:', 1799020800000, 7, 'app:bo', 'leave', 'Leave the clinic?', 0, 1799020800000, '{"state":{"owner":"app:bo","contact":{"recipient":"bo","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000006-6-turn","flow":"leave","message":null,"waits":[{"key":"0/sure:1","kind":"question","line":{"text":"Leave the clinic?","buttons":["Yes","No"]},"consent":"confirm"}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[],"heardAt":1799020800000},"journals":{"mygij9c0000000000006-6-turn":{}}}');
INSERT INTO sessions VALUES ('default', 'patient', 'app:bo', 'nurse', 1799020800000, 7, 'nurse', null, null, 0, 1799020800000, '{"state":{"owner":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'app:cy', 'app::cy:club', 1799020800000, 3, 'app:cy', null, null, 0, 1799020800000, '{"state":{"owner":"app:cy","contact":{"recipient":"cy","thread":"club","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'c2798dfc11a8fc857f26c636ed90d889', 'sms::556:', 1799020800000, 5, 'sms:556', '$reply', 'May I go ahead with "pay"?'||char(10)||'amount: 5', 1, 1799020800000, '{"state":{"owner":"sms:556","contact":{"recipient":"556","channel":"sms"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000025-4-turn","flow":"$reply","args":{"skills":[{"name":"pay","input":{"amount":5}}]},"message":"pay 5","waits":[{"key":"0/pay:1/approval:1","kind":"question","line":{"text":"May I go ahead with \"pay\"?\namount: 5","buttons":["Yes","No"]},"consent":"approval","due":1799107200000}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[],"heardAt":1799020800000},"journals":{"mygij9c0000000000025-4-turn":{"0/pay:1/input:1":{"kind":"value","value":{"amount":5},"order":1}}}}');
INSERT INTO sessions VALUES ('default', 'patient', 'di', 'di', 1799020800000, 5, 'di', null, null, 0, 1799020800000, '{"state":{"owner":"di","contact":{"channel":"chat","recipient":"di","thread":"di"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'di', 'nurse', 1799020800000, 5, 'nurse', null, null, 0, 1799020800000, '{"state":{"owner":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'gus', 'gus', 1799020800000, 4, 'gus', 'leave', 'Leave the clinic?', 0, 1799020800000, '{"state":{"owner":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000028-2-turn","flow":"leave","message":null,"waits":[{"key":"0/sure:1","kind":"question","line":{"text":"Leave the clinic?","buttons":["Yes","No"]},"consent":"confirm"}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[]},"journals":{"mygij9c0000000000028-2-turn":{}}}');
INSERT INTO sessions VALUES ('default', 'patient', 'hal', 'hal', 1799020800000, 3, 'hal', 'refund', null, 0, 1799020800000, '{"state":{"owner":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000031-2-turn","flow":"refund","message":null,"waits":[{"key":"0/boss:1","kind":"approval","approver":{"channel":"chat","recipient":"kim"},"line":{"text":"Refund it?","buttons":["Yes","No"]}}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[]},"journals":{"mygij9c0000000000031-2-turn":{}}}');
INSERT INTO sessions VALUES ('default', 'patient', 'hal', 'kim', 1799020800000, 3, 'kim', null, null, 0, 1799020800000, '{"state":{"owner":"kim","contact":{"channel":"chat","recipient":"kim","thread":"kim"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[{"session":"hal","run":"mygij9c0000000000031-2-turn","key":"0/boss:1","line":{"text":"Refund it?","buttons":["Yes","No"]},"approver":{"channel":"chat","recipient":"kim","thread":"kim"},"about":["232554cace01d13701a849d1"]}]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'ivy', 'ivy', 1799020800000, 5, 'ivy', 'leave', 'Leave the clinic?', 0, 1799020800000, '{"state":{"owner":"ivy","contact":{"channel":"chat","recipient":"ivy","thread":"ivy"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000033-2-turn","flow":"leave","message":null,"waits":[{"key":"0/sure:1","kind":"question","line":{"text":"Leave the clinic?","buttons":["Yes","No"]},"consent":"confirm"}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[]},"journals":{"mygij9c0000000000033-2-turn":{}}}');
INSERT INTO sessions VALUES ('default', 'patient', 'lobby', 'ed', 1799020800000, 3, 'ed', null, null, 0, 1799020800000, '{"state":{"owner":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'ward', 'ed', 1799020800000, 5, 'ed', null, null, 0, 1799020800000, '{"state":{"owner":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'patient', 'ward', 'flo', 1799020800000, 5, 'flo', null, null, 0, 1799020800000, '{"state":{"owner":"flo","contact":{"channel":"chat","recipient":"flo","thread":"flo"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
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
INSERT INTO turns VALUES ('default', 'character', 'owl', 'ed', 1799020800000, 5, '{"at":1799020800000,"text":null,"lines":[{"seq":2,"text":"A secret line"}],"user":"ed","status":"done"}');
INSERT INTO turns VALUES ('default', 'character', 'owl', 'ed', 1799020800000, 6, '{"at":1799020800000,"text":"The bridge is down","lines":[{"seq":3,"text":"[offline model] I heard: \"The bridge is down\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":30,"outputTokens":26,"totalTokens":56,"cost":0},"duration":0,"user":"ed","status":"done"}');
INSERT INTO turns VALUES ('default', 'character', 'owl', 'game::ana:', 1799020800000, 3, '{"at":1799020800000,"text":"My secret","lines":[{"seq":1,"text":"[offline model] I heard: \"My secret\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0},"duration":0,"user":"game:ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', '7c7e4218d33cc16fef7ae77c50320639', 'sms::555:', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"sms:555","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'app:ana', 'app::ana:', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"app:ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'app:ana', 'app::ana:club', 1799020800000, 4, '{"at":1799020800000,"text":"Hello all","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello all\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0},"duration":0,"user":"app:ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'app:bo', 'app::bo:', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"app:bo","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'app:bo', 'app::bo:', 1799020800000, 6, '{"at":1799020800000,"text":null,"lines":[{"seq":3,"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q1v3xc5618jys9n"}],"duration":0,"user":"app:bo","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'app:bo', 'nurse', 1799020800000, 4, '{"at":1799020800000,"text":"Hello","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"nurse","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'app:cy', 'app::cy:club', 1799020800000, 2, '{"at":1799020800000,"text":"Hello all","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello all\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0},"duration":0,"user":"app:cy","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'c2798dfc11a8fc857f26c636ed90d889', 'sms::556:', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"sms:556","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'c2798dfc11a8fc857f26c636ed90d889', 'sms::556:', 1799020800000, 4, '{"at":1799020800000,"text":"pay 5","lines":[{"seq":2,"text":"May I go ahead with \"pay\"?\namount: 5","buttons":["Yes","No"],"question":"q193d1dre4ngj"}],"duration":0,"user":"sms:556","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'di', 'di', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"di","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'di', 'nurse', 1799020800000, 4, '{"at":1799020800000,"text":"Hello","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"nurse","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'gus', 'gus', 1799020800000, 2, '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q1ualvci5yjyma"}],"duration":0,"user":"gus","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'gus', 'gus', 1799020800000, 4, '{"at":1799020800000,"text":null,"lines":[{"seq":2,"text":"Did you sleep well?"}],"user":"gus","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'hal', 'hal', 1799020800000, 2, '{"at":1799020800000,"text":null,"lines":[],"duration":0,"user":"hal","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'hal', 'kim', 1799020800000, 3, '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Refund it?","buttons":["Yes","No"],"question":"q1eya676nyxqnw"}],"about":{"232554cace01d13701a849d1":[0]},"user":"kim","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'ivy', 'ivy', 1799020800000, 2, '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q10qpxrl197p68v"}],"duration":0,"user":"ivy","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'ivy', 'ivy', 1799020800000, 5, '{"at":1799020800000,"text":"yes","lines":[],"user":"ivy","status":"waiting"}');
INSERT INTO turns VALUES ('default', 'patient', 'lobby', 'ed', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"ed","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'ward', 'ed', 1799020800000, 2, '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"ed","status":"done"}');
INSERT INTO turns VALUES ('default', 'patient', 'ward', 'flo', 1799020800000, 4, '{"at":1799020800000,"text":"Hello","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"user":"flo","status":"done"}');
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

-- object {"name":"default/patient/app:ana","alarm":1799070412269}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000002-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000001","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '[["channel","app"],"ana Hello 1799020800000",null]', '{"signal":{"id":"ana Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"ana Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:ana","session":"app::ana:","contact":{"recipient":"ana","channel":"app"},"seen":{"through":0}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000001","hops":0,"origin":{"agent":"patient/app:ana","user":"app:ana","contact":{"recipient":"ana","channel":"app"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"ana Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"ana Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:ana","session":"app::ana:","contact":{"recipient":"ana","channel":"app"}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000001","hops":0,"origin":{"agent":"patient/app:ana","user":"app:ana","contact":{"recipient":"ana","channel":"app"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, '[["channel","app"],"ana Hello all 1799020800000",null]', '{"signal":{"id":"ana Hello all 1799020800000","type":"$message","data":{"text":"Hello all","source":{"id":"ana Hello all 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:ana","session":"app::ana:club","contact":{"recipient":"ana","thread":"club","channel":"app"},"seen":{"through":0}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000003","hops":0,"origin":{"agent":"patient/app:ana","user":"app:ana","contact":{"recipient":"ana","thread":"club","channel":"app"}}}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 2, null, '{"signal":{"id":"ana Hello all 1799020800000","type":"$message","data":{"text":"Hello all","source":{"id":"ana Hello all 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:ana","session":"app::ana:club","contact":{"recipient":"ana","thread":"club","channel":"app"}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000003","hops":0,"origin":{"agent":"patient/app:ana","user":"app:ana","contact":{"recipient":"ana","thread":"club","channel":"app"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":23,"outputTokens":47,"totalTokens":70,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('app::ana:', 2, 'app:ana', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('app::ana:club', 4, 'app:ana', 'done', '{"at":1799020800000,"text":"Hello all","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello all\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0},"duration":0,"logged":{"cycles":[[5,5]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('app::ana:', '{"owner":"app:ana","contact":{"recipient":"ana","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000,"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":2,"logged":{},"written":1799020801000}');
INSERT INTO sessions VALUES ('app::ana:club', '{"owner":"app:ana","contact":{"recipient":"ana","thread":"club","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000,"shown":{"last":2}}', '{"revision":4,"epoch":3,"through":4,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","kv"]', '{"address":{"space":"default","type":"patient","id":"app:ana"},"incarnation":1799020800000,"stem":"mygij9c0000000000002","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"app:ana","wroteInPrivate":true,"contact":{"recipient":"ana","channel":"app"}},"channel":true,"writer":"app:ana"},"revision":1,"beat":{"next":1799070412269,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"app:ana"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"app::ana:","user":"app:ana"}');
INSERT INTO events VALUES (2, 1799020800000, 5, 0, 'message', '{"user":"app:ana"}', '{"text":"[offline model] I heard: \"Hello all\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"app::ana:club","user":"app:ana"}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('groups', 'app:::club', '["app::ana:club"]');

-- object {"name":"default/$hub/group:13dsfsmy8c5xi","alarm":1799712000000}
CREATE TABLE `log` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`clock` integer NOT NULL,
	`last_fact` integer NOT NULL,
	`last_event` integer NOT NULL,
	`key` text,
	`trace` text
, `indexed` integer DEFAULT 0 NOT NULL, `totals` text);
INSERT INTO log VALUES (1, 1799020800000, 0, 0, 0, null, null, 0, null);
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('turn', '', '{"speaker":"mygij9c0000000000009","number":2,"since":1799020800000,"from":1,"open":[]}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["log","kv","agent"]', '{"address":{"space":"default","type":"$hub","id":"group:13dsfsmy8c5xi"},"incarnation":1799020800000,"stem":"","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"expiresAt":1799712000000}', '{"rules":[],"keys":{}}');

-- object {"name":"default/patient/app:bo","alarm":1799050472294}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000006-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000005","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '[["channel","app"],"bo Hello 1799020800000",null]', '{"signal":{"id":"bo Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"bo Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:bo","session":"app::bo:","contact":{"recipient":"bo","channel":"app"},"seen":{"through":0}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000005","hops":0,"origin":{"agent":"patient/app:bo","user":"app:bo","contact":{"recipient":"bo","channel":"app"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"bo Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"bo Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:bo","session":"app::bo:","contact":{"recipient":"bo","channel":"app"}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000005","hops":0,"origin":{"agent":"patient/app:bo","user":"app:bo","contact":{"recipient":"bo","channel":"app"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000007","nurse"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000007","type":"$message","data":{"text":"Hello","user":"nurse","session":"nurse","seen":{"through":0}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000007","hops":0,"origin":{"agent":"patient/app:bo","user":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"}}}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000007","type":"$message","data":{"text":"Hello","user":"nurse","session":"nurse"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000007","hops":0,"origin":{"agent":"patient/app:bo","user":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":22,"outputTokens":46,"totalTokens":68,"cost":0}}');
INSERT INTO log VALUES (6, 1799020800000, 1799020800000, 0, 2, '["admin","00000000-0000-4000-8000-000000000022","app::bo:"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000022","type":"$apply","data":{"text":"","user":"app:bo","session":"app::bo:","unnamed":true},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000022","hops":0,"origin":{"agent":"patient/app:bo","user":"app:bo","contact":{"recipient":"bo","channel":"app"}}}}', 0, '{"usage":{"calls":2,"inputTokens":22,"outputTokens":46,"totalTokens":68,"cost":0}}');
INSERT INTO log VALUES (7, 1799020800000, 1799020800000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000022","type":"$apply","data":{"text":"","user":"app:bo","session":"app::bo:","unnamed":true},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000022","hops":0,"origin":{"agent":"patient/app:bo","user":"app:bo","contact":{"recipient":"bo","channel":"app"}}},"events":1,"step":"leave"}', 0, '{"usage":{"calls":2,"inputTokens":22,"outputTokens":46,"totalTokens":68,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('app::bo:', 2, 'app:bo', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('app::bo:', 6, 'app:bo', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":3,"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q1v3xc5618jys9n"}],"duration":0,"logged":{"cycles":[[7,7]]}}');
INSERT INTO turns VALUES ('nurse', 4, 'nurse', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[5,5]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('app::bo:', '{"owner":"app:bo","contact":{"recipient":"bo","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000006-6-turn","flow":"leave","message":null,"waits":[{"key":"0/sure:1","kind":"question","line":{"text":"Leave the clinic?","buttons":["Yes","No"]},"consent":"confirm"}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[],"heardAt":1799020800000,"shown":{"last":3,"latest":{"id":"q1v3xc5618jys9n","seq":3,"at":1799020800000,"awaited":true},"asked":3,"offers":[{"id":"q1v3xc5618jys9n","seq":3,"text":"Leave the clinic?","buttons":["Yes","No"],"awaited":true}]}}', '{"revision":7,"epoch":1,"through":6,"logged":{},"written":1799020801000}');
INSERT INTO sessions VALUES ('nurse', '{"owner":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":2}}', '{"revision":4,"epoch":3,"through":4,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"patient","id":"app:bo"},"incarnation":1799020800000,"stem":"mygij9c0000000000006","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"app:bo","wroteInPrivate":true,"contact":{"recipient":"bo","channel":"app"}},"channel":true,"several":true},"revision":1,"beat":{"next":1799050472294,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"app:bo"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"app::bo:","user":"app:bo"}');
INSERT INTO events VALUES (2, 1799020800000, 5, 0, 'message', '{"user":"nurse"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"nurse","user":"nurse"}');
INSERT INTO events VALUES (3, 1799020800000, 7, 0, 'message', '{"user":"app:bo"}', '{"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q1v3xc5618jys9n","session":"app::bo:","user":"app:bo"}');

-- object {"name":"default/patient/app:cy","alarm":1799048599712}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000009-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000008","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '[["channel","app"],"cy Hello all 1799020800000",null]', '{"signal":{"id":"cy Hello all 1799020800000","type":"$message","data":{"text":"Hello all","source":{"id":"cy Hello all 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:cy","session":"app::cy:club","contact":{"recipient":"cy","thread":"club","channel":"app"},"seen":{"through":0}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000008","hops":0,"origin":{"agent":"patient/app:cy","user":"app:cy","contact":{"recipient":"cy","thread":"club","channel":"app"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"cy Hello all 1799020800000","type":"$message","data":{"text":"Hello all","source":{"id":"cy Hello all 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"app:cy","session":"app::cy:club","contact":{"recipient":"cy","thread":"club","channel":"app"}},"at":1799020800000,"from":{"kind":"channel","name":"app"},"trace":"00000000-0000-4000-8000-000000000008","hops":0,"origin":{"agent":"patient/app:cy","user":"app:cy","contact":{"recipient":"cy","thread":"club","channel":"app"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('app::cy:club', 2, 'app:cy', 'done', '{"at":1799020800000,"text":"Hello all","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello all\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('app::cy:club', '{"owner":"app:cy","contact":{"recipient":"cy","thread":"club","channel":"app"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000,"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":2,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","kv"]', '{"address":{"space":"default","type":"patient","id":"app:cy"},"incarnation":1799020800000,"stem":"mygij9c0000000000009","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"app:cy","group":{"recipient":"cy","thread":"club","channel":"app"}},"channel":true,"writer":"app:cy"},"revision":1,"beat":{"next":1799048599712,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"app:cy"}', '{"text":"[offline model] I heard: \"Hello all\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"app::cy:club","user":"app:cy"}');
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('groups', 'app:::club', '["app::cy:club"]');

-- object {"name":"default/patient/7c7e4218d33cc16fef7ae77c50320639","alarm":1799098548131}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000013-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000011","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '[["channel","sms"],"555 Hello 1799020800000",null]', '{"signal":{"id":"555 Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"555 Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"sms:555","session":"sms::555:","contact":{"recipient":"555","channel":"sms"},"seen":{"through":0}},"at":1799020800000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000011","hops":0,"origin":{"agent":"patient/7c7e4218d33cc16fef7ae77c50320639","user":"sms:555","contact":{"recipient":"555","channel":"sms"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"555 Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"555 Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"sms:555","session":"sms::555:","contact":{"recipient":"555","channel":"sms"}},"at":1799020800000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000011","hops":0,"origin":{"agent":"patient/7c7e4218d33cc16fef7ae77c50320639","user":"sms:555","contact":{"recipient":"555","channel":"sms"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('sms::555:', 2, 'sms:555', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('sms::555:', '{"owner":"sms:555","contact":{"recipient":"555","channel":"sms"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000,"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":2,"logged":{},"written":1799020803000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"patient","id":"7c7e4218d33cc16fef7ae77c50320639"},"incarnation":1799020800000,"stem":"mygij9c0000000000013","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"sms:555","wroteInPrivate":true,"contact":{"recipient":"555","channel":"sms"}},"channel":true,"writer":"sms:555"},"revision":2,"beat":{"next":1799098548131,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"sms:555"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"sms::555:","user":"sms:555"}');

-- object {"name":"default/patient/di","alarm":1799102744816}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000015-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000014","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000014","di"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000014","type":"$message","data":{"text":"Hello","user":"di","session":"di","seen":{"through":0}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000014","hops":0,"origin":{"agent":"patient/di","user":"di","contact":{"channel":"chat","recipient":"di","thread":"di"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000014","type":"$message","data":{"text":"Hello","user":"di","session":"di"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000014","hops":0,"origin":{"agent":"patient/di","user":"di","contact":{"channel":"chat","recipient":"di","thread":"di"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000016","nurse"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000016","type":"$message","data":{"text":"Hello","user":"nurse","session":"nurse","seen":{"through":0}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000016","hops":0,"origin":{"agent":"patient/di","user":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"}}}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000016","type":"$message","data":{"text":"Hello","user":"nurse","session":"nurse"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000016","hops":0,"origin":{"agent":"patient/di","user":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":22,"outputTokens":46,"totalTokens":68,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('di', 2, 'di', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('nurse', 4, 'nurse', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[5,5]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('di', '{"owner":"di","contact":{"channel":"chat","recipient":"di","thread":"di"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":2,"logged":{},"written":1799020801000}');
INSERT INTO sessions VALUES ('nurse', '{"owner":"nurse","contact":{"channel":"chat","recipient":"nurse","thread":"nurse"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":2}}', '{"revision":4,"epoch":3,"through":4,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"patient","id":"di"},"incarnation":1799020800000,"stem":"mygij9c0000000000015","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"di","wroteInPrivate":true},"several":true},"revision":1,"beat":{"next":1799102744816,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"di"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"di","user":"di"}');
INSERT INTO events VALUES (2, 1799020800000, 5, 0, 'message', '{"user":"nurse"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"nurse","user":"nurse"}');

-- object {"name":"default/patient/ward","alarm":1799097958283}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000018-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000017","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000017","ed"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000017","type":"$message","data":{"text":"Hello","user":"ed","session":"ed","seen":{"through":0}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000017","hops":0,"origin":{"agent":"patient/ward","user":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000017","type":"$message","data":{"text":"Hello","user":"ed","session":"ed"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000017","hops":0,"origin":{"agent":"patient/ward","user":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000019","flo"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000019","type":"$message","data":{"text":"Hello","user":"flo","session":"flo","seen":{"through":0}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000019","hops":0,"origin":{"agent":"patient/ward","user":"flo","contact":{"channel":"chat","recipient":"flo","thread":"flo"}}}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 2, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000019","type":"$message","data":{"text":"Hello","user":"flo","session":"flo"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000019","hops":0,"origin":{"agent":"patient/ward","user":"flo","contact":{"channel":"chat","recipient":"flo","thread":"flo"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":22,"outputTokens":46,"totalTokens":68,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ed', 2, 'ed', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('flo', 4, 'flo', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":2,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[5,5]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ed', '{"owner":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":2,"logged":{},"written":1799020801000}');
INSERT INTO sessions VALUES ('flo', '{"owner":"flo","contact":{"channel":"chat","recipient":"flo","thread":"flo"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":2}}', '{"revision":4,"epoch":3,"through":4,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"patient","id":"ward"},"incarnation":1799020800000,"stem":"mygij9c0000000000018","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"several":true},"revision":1,"beat":{"next":1799097958283,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"ed"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"ed","user":"ed"}');
INSERT INTO events VALUES (2, 1799020800000, 5, 0, 'message', '{"user":"flo"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"flo","user":"flo"}');

-- object {"name":"default/patient/lobby","alarm":1799064632733}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000021-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000020","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000020","ed"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000020","type":"$message","data":{"text":"Hello","user":"ed","session":"ed","seen":{"through":0}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000020","hops":0,"origin":{"agent":"patient/lobby","user":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000020","type":"$message","data":{"text":"Hello","user":"ed","session":"ed"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000020","hops":0,"origin":{"agent":"patient/lobby","user":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ed', 2, 'ed', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ed', '{"owner":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":1}}', '{"revision":4,"epoch":1,"through":2,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"patient","id":"lobby"},"incarnation":1799020800000,"stem":"mygij9c0000000000021","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"writer":"ed"},"revision":1,"beat":{"next":1799064632733,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"ed"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"ed","user":"ed"}');

-- object {"name":"default/patient/c2798dfc11a8fc857f26c636ed90d889","alarm":1799057636212}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000025-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000023","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '[["channel","sms"],"556 Hello 1799020800000",null]', '{"signal":{"id":"556 Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"556 Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"},"seen":{"through":0}},"at":1799020800000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000023","hops":0,"origin":{"agent":"patient/c2798dfc11a8fc857f26c636ed90d889","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"556 Hello 1799020800000","type":"$message","data":{"text":"Hello","source":{"id":"556 Hello 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"}},"at":1799020800000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000023","hops":0,"origin":{"agent":"patient/c2798dfc11a8fc857f26c636ed90d889","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, '[["channel","sms"],"556 pay 5 1799020800000",null]', '{"signal":{"id":"556 pay 5 1799020800000","type":"$message","data":{"text":"pay 5","source":{"id":"556 pay 5 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"},"seen":{"through":1}},"at":1799020800000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000026","hops":0,"origin":{"agent":"patient/c2798dfc11a8fc857f26c636ed90d889","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}}}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 2, null, '{"signal":{"id":"556 pay 5 1799020800000","type":"$message","data":{"text":"pay 5","source":{"id":"556 pay 5 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"sms:556","session":"sms::556:","contact":{"recipient":"556","channel":"sms"}},"at":1799020800000,"from":{"kind":"channel","name":"sms"},"trace":"00000000-0000-4000-8000-000000000026","hops":0,"origin":{"agent":"patient/c2798dfc11a8fc857f26c636ed90d889","user":"sms:556","contact":{"recipient":"556","channel":"sms"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0}}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('sms::556:', 2, 'sms:556', 'done', '{"at":1799020800000,"text":"Hello","lines":[{"seq":1,"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":23,"totalTokens":34,"cost":0},"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('sms::556:', 4, 'sms:556', 'done', '{"at":1799020800000,"text":"pay 5","lines":[{"seq":2,"text":"May I go ahead with \"pay\"?\namount: 5","buttons":["Yes","No"],"question":"q193d1dre4ngj"}],"duration":0,"logged":{"cycles":[[5,5]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('sms::556:', '{"owner":"sms:556","contact":{"recipient":"556","channel":"sms"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000025-4-turn","flow":"$reply","args":{"skills":[{"name":"pay","input":{"amount":5}}]},"message":"pay 5","waits":[{"key":"0/pay:1/approval:1","kind":"question","line":{"text":"May I go ahead with \"pay\"?\namount: 5","buttons":["Yes","No"]},"consent":"approval","due":1799107200000}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[],"heardAt":1799020800000,"shown":{"last":2,"latest":{"id":"q193d1dre4ngj","seq":2,"at":1799020800000,"awaited":true},"asked":2,"offers":[{"id":"q193d1dre4ngj","seq":2,"text":"May I go ahead with \"pay\"?\namount: 5","buttons":["Yes","No"],"number":1,"awaited":true,"at":1799020800000}]}}', '{"revision":7,"epoch":1,"through":4,"logged":{},"written":1799020803000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","steps","timers"]', '{"address":{"space":"default","type":"patient","id":"c2798dfc11a8fc857f26c636ed90d889"},"incarnation":1799020800000,"stem":"mygij9c0000000000025","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"sms:556","wroteInPrivate":true,"contact":{"recipient":"556","channel":"sms"}},"channel":true,"writer":"sms:556"},"revision":2,"beat":{"next":1799057636212,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"sms:556"}', '{"text":"[offline model] I heard: \"Hello\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"sms::556:","user":"sms:556"}');
INSERT INTO events VALUES (2, 1799020800000, 5, 0, 'message', '{"user":"sms:556"}', '{"text":"May I go ahead with \"pay\"?\namount: 5","buttons":["Yes","No"],"question":"q193d1dre4ngj","session":"sms::556:","user":"sms:556"}');
CREATE TABLE `steps` (
	`run` text NOT NULL,
	`key` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`run`, `key`)
) WITHOUT ROWID;
INSERT INTO steps VALUES ('mygij9c0000000000025-4-turn', '0/pay:1/input:1', '{"kind":"value","value":{"amount":5},"order":1}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('ssms::556:', 1799107200000, 327680, '{"kind":"chat","id":"mygij9c0000000000025-5-2","session":"sms::556:","input":{"kind":"timeout"},"origin":{"id":"mygij9c0000000000025-5-2","type":"$timeout","data":{},"at":1799020800000,"from":{"kind":"agent","agent":"patient/c2798dfc11a8fc857f26c636ed90d889"},"trace":"00000000-0000-4000-8000-000000000026","hops":0,"cause":{"agent":"patient/c2798dfc11a8fc857f26c636ed90d889","incarnation":1799020800000,"cycle":5,"firing":0}}}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);

-- object {"name":"default/patient/gus","alarm":1799064295624}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000028-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000027","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000027","gus"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000027","type":"$apply","data":{"text":"","user":"gus","session":"gus"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000027","hops":0,"origin":{"agent":"patient/gus","user":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000027","type":"$apply","data":{"text":"","user":"gus","session":"gus"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000027","hops":0,"origin":{"agent":"patient/gus","user":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"}}},"events":1,"step":"leave"}', 0, null);
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 2, '["admin","00000000-0000-4000-8000-000000000029",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000029","type":"ask","data":{"text":"Did you sleep well?"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000029","hops":0},"events":1,"rules":[{"name":"ask","facts":[]}],"firings":[[0]]}', 0, null);
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('gus', 2, 'gus', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q1ualvci5yjyma"}],"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('gus', 4, 'gus', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":2,"text":"Did you sleep well?"}]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('gus', '{"owner":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000028-2-turn","flow":"leave","message":null,"waits":[{"key":"0/sure:1","kind":"question","line":{"text":"Leave the clinic?","buttons":["Yes","No"]},"consent":"confirm"}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[],"shown":{"last":2,"latest":{"seq":2,"at":1799020800000},"asked":2,"askedOfAll":2,"toOwner":{"last":2,"latest":{"seq":2,"at":1799020800000}},"offers":[{"id":"q1ualvci5yjyma","seq":1,"text":"Leave the clinic?","buttons":["Yes","No"],"awaited":true}]}}', '{"revision":5,"epoch":1,"through":4,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"patient","id":"gus"},"incarnation":1799020800000,"stem":"mygij9c0000000000028","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"gus","wroteInPrivate":true},"writer":"gus"},"revision":1,"beat":{"next":1799064295624,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"gus"}', '{"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q1ualvci5yjyma","session":"gus","user":"gus"}');
INSERT INTO events VALUES (2, 1799020800000, 4, 0, 'message', '{"user":"gus"}', '{"text":"Did you sleep well?","session":"gus","user":"gus"}');

-- object {"name":"default/patient/hal","alarm":1799063514308}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000031-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000030","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000030","hal"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000030","type":"$apply","data":{"text":"","user":"hal","session":"hal"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000030","hops":0,"origin":{"agent":"patient/hal","user":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000030","type":"$apply","data":{"text":"","user":"hal","session":"hal"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000030","hops":0,"origin":{"agent":"patient/hal","user":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"}}},"events":1,"step":"refund"}', 0, null);
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('hal', 2, 'hal', 'done', '{"at":1799020800000,"text":null,"lines":[],"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('kim', 3, 'kim', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Refund it?","buttons":["Yes","No"],"question":"q1eya676nyxqnw"}],"about":{"232554cace01d13701a849d1":[0]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('hal', '{"owner":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000031-2-turn","flow":"refund","message":null,"waits":[{"key":"0/boss:1","kind":"approval","approver":{"channel":"chat","recipient":"kim"},"line":{"text":"Refund it?","buttons":["Yes","No"]}}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[]}', '{"revision":3,"epoch":1,"through":2,"logged":{},"written":1799020801000}');
INSERT INTO sessions VALUES ('kim', '{"owner":"kim","contact":{"channel":"chat","recipient":"kim","thread":"kim"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[{"session":"hal","run":"mygij9c0000000000031-2-turn","key":"0/boss:1","line":{"text":"Refund it?","buttons":["Yes","No"]},"approver":{"channel":"chat","recipient":"kim","thread":"kim"},"about":["232554cace01d13701a849d1"]}],"shown":{"last":1,"latest":{"id":"q1eya676nyxqnw","seq":1,"at":0,"awaited":true},"asked":1,"offers":[{"id":"q1eya676nyxqnw","seq":1,"text":"Refund it?","buttons":["Yes","No"],"awaited":true}]}}', '{"revision":2,"epoch":2,"through":3,"logged":{},"written":1799020801000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events"]', '{"address":{"space":"default","type":"patient","id":"hal"},"incarnation":1799020800000,"stem":"mygij9c0000000000031","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"hal","wroteInPrivate":true},"writer":"hal"},"revision":1,"beat":{"next":1799063514308,"last":null,"idle":0},"knowsArchive":true}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"kim"}', '{"text":"Refund it?","buttons":["Yes","No"],"question":"q1eya676nyxqnw","session":"kim","user":"kim"}');

-- object {"name":"default/patient/ivy"}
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000033-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000032","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000032","ivy"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000032","type":"$apply","data":{"text":"","user":"ivy","session":"ivy"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000032","hops":0,"origin":{"agent":"patient/ivy","user":"ivy","contact":{"channel":"chat","recipient":"ivy","thread":"ivy"}}}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000032","type":"$apply","data":{"text":"","user":"ivy","session":"ivy"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000032","hops":0,"origin":{"agent":"patient/ivy","user":"ivy","contact":{"channel":"chat","recipient":"ivy","thread":"ivy"}}},"events":1,"step":"leave"}', 0, null);
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"mygij9c0000000000033-4","type":"$pause","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"mygij9c0000000000033-4","hops":0}}', 0, null);
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 1, '["admin","00000000-0000-4000-8000-000000000034","ivy"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000034","type":"$message","data":{"text":"yes","user":"ivy","session":"ivy","seen":{"open":["q10qpxrl197p68v"],"question":"q10qpxrl197p68v","last":true,"through":1}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000034","hops":0,"origin":{"agent":"patient/ivy","user":"ivy","contact":{"channel":"chat","recipient":"ivy","thread":"ivy"}}},"held":true}', 0, null);
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ivy', 2, 'ivy', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":1,"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q10qpxrl197p68v"}],"duration":0,"logged":{"cycles":[[3,3]]}}');
INSERT INTO turns VALUES ('ivy', 5, 'ivy', 'waiting', '{"at":1799020800000,"text":"yes","lines":[]}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ivy', '{"owner":"ivy","contact":{"channel":"chat","recipient":"ivy","thread":"ivy"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[{"id":"mygij9c0000000000033-2-turn","flow":"leave","message":null,"waits":[{"key":"0/sure:1","kind":"question","line":{"text":"Leave the clinic?","buttons":["Yes","No"]},"consent":"confirm"}],"busy":false,"failures":0,"revision":1}],"variables":{},"approvals":[],"shown":{"last":1,"latest":{"id":"q10qpxrl197p68v","seq":1,"at":1799020800000,"awaited":true},"asked":1,"offers":[{"id":"q10qpxrl197p68v","seq":1,"text":"Leave the clinic?","buttons":["Yes","No"],"awaited":true}]}}', '{"revision":5,"epoch":1,"through":2,"logged":{},"written":1799020803000}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["jobs","log","turns","sessions","agent","events","timers"]', '{"address":{"space":"default","type":"patient","id":"ivy"},"incarnation":1799020800000,"stem":"mygij9c0000000000033","createdAt":1799020800000,"version":"version-0","paused":true,"fleetPause":{"paused":false,"revision":0},"people":{"found":{"user":"ivy","wroteInPrivate":true},"writer":"ivy"},"revision":2,"beat":{"next":1799031908340,"last":null,"idle":0},"knowsArchive":true,"pauses":[{"from":1799020800000}]}', '{"rules":["remind","ask"],"keys":{},"known":[]}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 3, 0, 'message', '{"user":"ivy"}', '{"text":"Leave the clinic?","buttons":["Yes","No"],"question":"q10qpxrl197p68v","session":"ivy","user":"ivy"}');
CREATE TABLE `timers` (
	`key` text PRIMARY KEY NOT NULL,
	`due` integer NOT NULL,
	`rank` integer NOT NULL,
	`payload` text
) WITHOUT ROWID;
INSERT INTO timers VALUES ('p5-0', 1799020800000, 327680, '{"kind":"hear","id":"mygij9c0000000000033-5-turn","signal":{"id":"00000000-0000-4000-8000-000000000034","type":"$message","data":{"text":"yes","user":"ivy","session":"ivy","seen":{"open":["q10qpxrl197p68v"],"question":"q10qpxrl197p68v","last":true,"through":1}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000034","hops":0},"turn":5}');
CREATE INDEX `timers_due` ON `timers` (`due`,`rank`);

-- object {"name":"default/character/owl"}
CREATE TABLE `kv` (
	`namespace` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`namespace`, `key`)
) WITHOUT ROWID;
INSERT INTO kv VALUES ('character', '', '{"origin":"00000000-0000-4000-8000-000000000035","version":1,"persona":{"localMemory":25,"globalMemory":100,"senseMemory":true,"actions":[]}}');
INSERT INTO kv VALUES ('global memory', '000000000006 ed', '{"id":6,"session":"ed"}');
INSERT INTO kv VALUES ('people', 'ed', '{"met":true,"greeted":true}');
INSERT INTO kv VALUES ('people', 'game:ana', '{"met":true,"greeted":true}');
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
INSERT INTO log VALUES (1, 1799020800000, 1799020800000, 0, 0, null, '{"signal":{"id":"mygij9c0000000000037-1","type":"$created","data":{},"at":1799020800000,"from":{"kind":"runtime"},"trace":"00000000-0000-4000-8000-000000000036","hops":0}}', 0, null);
INSERT INTO log VALUES (2, 1799020800000, 1799020800000, 0, 0, '["admin","00000000-0000-4000-8000-000000000036",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000036","type":"$create","data":{},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000036","hops":0}}', 0, null);
INSERT INTO log VALUES (3, 1799020800000, 1799020800000, 0, 0, '[["channel","game"],"ana My secret 1799020800000",null]', '{"signal":{"id":"ana My secret 1799020800000","type":"$message","data":{"text":"My secret","source":{"id":"ana My secret 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"game:ana","session":"game::ana:","contact":{"recipient":"ana","channel":"game"},"seen":{"through":0}},"at":1799020800000,"from":{"kind":"channel","name":"game"},"trace":"00000000-0000-4000-8000-000000000038","hops":0,"origin":{"agent":"character/owl","user":"game:ana","contact":{"recipient":"ana","channel":"game"}}}}', 0, null);
INSERT INTO log VALUES (4, 1799020800000, 1799020800000, 0, 1, null, '{"signal":{"id":"ana My secret 1799020800000","type":"$message","data":{"text":"My secret","source":{"id":"ana My secret 1799020800000","at":1799020800000},"base":"http://simulator.test","user":"game:ana","session":"game::ana:","contact":{"recipient":"ana","channel":"game"}},"at":1799020800000,"from":{"kind":"channel","name":"game"},"trace":"00000000-0000-4000-8000-000000000038","hops":0,"origin":{"agent":"character/owl","user":"game:ana","contact":{"recipient":"ana","channel":"game"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0}}');
INSERT INTO log VALUES (5, 1799020800000, 1799020800000, 0, 2, '["admin","00000000-0000-4000-8000-000000000039",null]', '{"signal":{"id":"00000000-0000-4000-8000-000000000039","type":"$line","data":{"text":"A secret line","user":"ed"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000039","hops":0},"events":1}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0}}');
INSERT INTO log VALUES (6, 1799020800000, 1799020800000, 0, 2, '["admin","00000000-0000-4000-8000-000000000040","ed"]', '{"signal":{"id":"00000000-0000-4000-8000-000000000040","type":"$message","data":{"text":"The bridge is down","user":"ed","session":"ed","seen":{"through":2}},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000040","hops":0,"origin":{"agent":"character/owl","user":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"}}}}', 0, '{"usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0}}');
INSERT INTO log VALUES (7, 1799020800000, 1799020800000, 0, 3, null, '{"signal":{"id":"00000000-0000-4000-8000-000000000040","type":"$message","data":{"text":"The bridge is down","user":"ed","session":"ed"},"at":1799020800000,"from":{"kind":"admin"},"trace":"00000000-0000-4000-8000-000000000040","hops":0,"origin":{"agent":"character/owl","user":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"}}},"events":1,"step":"reply"}', 0, '{"usage":{"calls":2,"inputTokens":42,"outputTokens":50,"totalTokens":92,"cost":0}}');
CREATE TABLE `agent` (
	`id` integer PRIMARY KEY NOT NULL,
	`schema` integer NOT NULL,
	`tables` text NOT NULL,
	`record` text NOT NULL,
	`manifest` text NOT NULL
);
INSERT INTO agent VALUES (1, 4, '["kv","jobs","log","agent","turns","sessions","events"]', '{"address":{"space":"default","type":"character","id":"owl"},"incarnation":1799020800000,"stem":"mygij9c0000000000037","createdAt":1799020800000,"version":"version-0","paused":false,"fleetPause":{"paused":false,"revision":0},"people":{},"revision":3,"beat":{"next":null,"last":null,"idle":0},"knowsArchive":true}', '{"rules":[],"keys":{},"known":[]}');
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`id` integer NOT NULL,
	`user` text NOT NULL,
	`status` text NOT NULL,
	`content` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
) WITHOUT ROWID;
INSERT INTO turns VALUES ('ed', 5, 'ed', 'done', '{"at":1799020800000,"text":null,"lines":[{"seq":2,"text":"A secret line"}]}');
INSERT INTO turns VALUES ('ed', 6, 'ed', 'done', '{"at":1799020800000,"text":"The bridge is down","lines":[{"seq":3,"text":"[offline model] I heard: \"The bridge is down\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":30,"outputTokens":26,"totalTokens":56,"cost":0},"duration":0,"logged":{"cycles":[[7,7]]}}');
INSERT INTO turns VALUES ('game::ana:', 3, 'game:ana', 'done', '{"at":1799020800000,"text":"My secret","lines":[{"seq":1,"text":"[offline model] I heard: \"My secret\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":24,"totalTokens":36,"cost":0},"duration":0,"logged":{"cycles":[[4,4]]}}');
CREATE INDEX `turns_memory` ON `turns` (`user`,`id`) WHERE status = 'done';
CREATE TABLE `sessions` (
	`name` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`marks` text NOT NULL
) WITHOUT ROWID;
INSERT INTO sessions VALUES ('ed', '{"owner":"ed","contact":{"channel":"chat","recipient":"ed","thread":"ed"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"shown":{"last":3}}', '{"revision":4,"epoch":4,"through":6,"logged":{},"written":1799020803000}');
INSERT INTO sessions VALUES ('game::ana:', '{"owner":"game:ana","contact":{"recipient":"ana","channel":"game"},"createdAt":1799020800000,"updatedAt":1799020800000,"runs":[],"variables":{},"approvals":[],"heardAt":1799020800000,"shown":{"last":1}}', '{"revision":4,"epoch":2,"through":3,"logged":{},"written":1799020800000}');
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`cycle` integer NOT NULL,
	`firing` integer NOT NULL,
	`type` text NOT NULL,
	`audience` text NOT NULL,
	`data` text NOT NULL
);
INSERT INTO events VALUES (1, 1799020800000, 4, 0, 'message', '{"user":"game:ana"}', '{"text":"[offline model] I heard: \"My secret\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"game::ana:","user":"game:ana"}');
INSERT INTO events VALUES (2, 1799020800000, 5, 0, 'message', '{"user":"ed"}', '{"text":"A secret line","session":"ed","user":"ed"}');
INSERT INTO events VALUES (3, 1799020800000, 7, 0, 'message', '{"user":"ed"}', '{"text":"[offline model] I heard: \"The bridge is down\". Set SYSTOLE_MODEL_URL and SYSTOLE_MODEL for real answers.","session":"ed","user":"ed"}');
