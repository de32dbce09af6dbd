-- world {"now":1799884891000,"ids":0,"deploys":0}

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
INSERT INTO agents VALUES ('default', 'clerk', '$erased:e6a873d5b20905516b9d323f', 1799884831000, 2, 0, 0, 1, 0, null);
INSERT INTO agents VALUES ('default', 'clerk', 'gone', 1799884831000, 2, 0, 0, 1, 0, null);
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
INSERT INTO sessions VALUES ('default', 'aide', 'ana', 'ana', 1799798400000, 31, 'ana', null, null, 0, 1799884800000, '{"state":{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799798400000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'ana', 'sms::554:', 1799798400000, 32, 'ana', null, null, 0, 1799884829000, '{"state":{"owner":"ana","contact":{"recipient":"554","channel":"sms","user":"ana"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'bo', 'bo', 1799884800000, 4, 'bo', '$reply', 'May I go ahead with "pay"?'||char(10)||'amount: 89', 1, 1799884800000, '{"state":{"owner":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[{"id":"myusxs00000000000095-2-turn","flow":"$reply","message":"Pay it","waits":[{"key":"0/reply:1/pay:1/approval:1","kind":"question","line":{"text":"May I go ahead with \"pay\"?\namount: 89","buttons":["Yes","No"]},"consent":"approval","due":1802476800000}],"busy":false,"failures":0,"revision":2}],"variables":{},"approvals":[]},"journals":{"myusxs00000000000095-2-turn":{"0/%24look%20up:1":{"kind":"effect","value":{"embedding":{"$undefined":true},"sources":[],"failures":[]},"order":1},"0/reply:1/%24call:1":{"kind":"value","order":3},"0/reply:1/model:1":{"kind":"thought","value":{"text":"","toolCalls":[{"id":"call-1","name":"pay","input":{"amount":89}}],"message":{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call-1","toolName":"pay","input":{"amount":89}}],"providerOptions":{"systole":{"author":"systole scripted"}}},"at":1799884800000},"order":2},"0/reply:1/pay:1/input:1":{"kind":"value","value":{"amount":89},"order":4}}}}');
INSERT INTO sessions VALUES ('default', 'aide', 'cy', 'cy', 1799884800000, 5, 'cy', 'booking', 'How many guests?', 0, 1799884800000, '{"state":{"owner":"cy","contact":{"channel":"chat","recipient":"cy","thread":"cy"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[{"id":"myusxs00000000000097-2-turn","flow":"booking","message":null,"waits":[{"key":"0/table:1/guests:1","kind":"question","line":{"text":"How many guests?"}}],"busy":false,"failures":0,"revision":2}],"variables":{},"approvals":[]},"journals":{"myusxs00000000000097-2-turn":{"0/table:1/floor:1+default":{"kind":"value","value":1,"order":1},"0/table:1/name:1":{"kind":"answer","value":{"text":"Mira","at":1799884800000,"input":"Mira"},"order":2}}}}');
INSERT INTO sessions VALUES ('default', 'aide', 'di', 'di', 1799884800000, 6, 'di', null, null, 0, 1799884800000, '{"state":{"owner":"di","contact":{"channel":"chat","recipient":"di","thread":"di"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[],"hold":{"since":1799884800000,"reason":"Legal","deferred":[],"waitingSince":1799884800000}},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'flo', 'flo', 1799884876000, 2, 'flo', null, null, 0, 1799884876000, '{"state":{"owner":"flo","contact":{"channel":"chat","recipient":"flo","thread":"flo"},"createdAt":1799884876000,"updatedAt":1799884876000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'gus', 'gus', 1799884876000, 3, 'gus', '$reply', null, 1, 1799884885000, '{"state":{"owner":"gus","contact":{"channel":"chat","recipient":"gus","thread":"gus"},"createdAt":1799884876000,"updatedAt":1799884885000,"runs":[{"id":"myuszen4000000000182-2-turn","flow":"$reply","message":"Are you slow?","waits":[],"busy":true,"failures":0,"revision":1}],"variables":{},"approvals":[]},"journals":{"myuszen4000000000182-2-turn":{"0/%24look%20up:1":{"kind":"effect","value":{"embedding":{"$undefined":true},"sources":[],"failures":[]},"order":1}}}}');
INSERT INTO sessions VALUES ('default', 'aide', 'sms:554', 'sms::554:', 1799884829000, 6, 'sms:554', null, null, 0, 1799884829000, '{"state":{"owner":"sms:554","contact":{"recipient":"554","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'sms:555', 'sms::555:', 1799884829000, 4, 'sms:555', null, null, 0, 1799884829000, '{"state":{"owner":"sms:555","contact":{"recipient":"555","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'sms:556', 'sms::556:', 1799884829000, 5, 'sms:556', null, null, 0, 1799884829000, '{"state":{"owner":"sms:556","contact":{"recipient":"556","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'sms:557', 'sms::557:club', 1799884829000, 4, 'sms:557', null, null, 0, 1799884829000, '{"state":{"owner":"sms:557","contact":{"recipient":"557","thread":"club","channel":"sms"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[],"heardAt":1799884829000},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'ward', '$erased:e4f891f85fad2719c4a74a3c', 1799884822000, 14, '', null, null, 0, 0, null);
INSERT INTO sessions VALUES ('default', 'aide', 'ward', 'patient-91', 1799884822000, 13, 'patient-91', null, null, 0, 1799884822000, '{"state":{"owner":"patient-91","contact":{"channel":"chat","recipient":"patient-91","thread":"patient-91"},"createdAt":1799884822000,"updatedAt":1799884822000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'ward', 'patient-92', 1799884822000, 13, 'patient-92', null, null, 0, 1799884822000, '{"state":{"owner":"patient-92","contact":{"channel":"chat","recipient":"patient-92","thread":"patient-92"},"createdAt":1799884822000,"updatedAt":1799884822000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'aide', 'ward', 'patient-93', 1799884822000, 13, 'patient-93', null, null, 0, 1799884822000, '{"state":{"owner":"patient-93","contact":{"channel":"chat","recipient":"patient-93","thread":"patient-93"},"createdAt":1799884822000,"updatedAt":1799884822000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'clerk', 'main', 'hal', 1799020800000, 7, 'hal', null, null, 0, 1799884829000, '{"state":{"owner":"hal","contact":{"channel":"chat","recipient":"hal","thread":"hal"},"createdAt":1799884829000,"updatedAt":1799884829000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'companion', 'ana', 'ana', 1799884800000, 16, 'ana', null, null, 0, 1799884876000, '{"state":{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799884800000,"updatedAt":1799884876000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'dog', 'rex', 'ana', 1799884801000, 9, 'ana', null, null, 0, 1799884821000, '{"state":{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799884821000,"updatedAt":1799884821000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'helper', 'desk', 'ana', 1799884800000, 8, 'ana', null, null, 0, 1799884800000, '{"state":{"owner":"ana","contact":{"channel":"chat","recipient":"ana","thread":"ana"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
INSERT INTO sessions VALUES ('default', 'helper', 'desk', 'bo', 1799884800000, 12, 'bo', '$reply', null, 1, 1799884801000, '{"state":{"owner":"bo","contact":{"channel":"chat","recipient":"bo","thread":"bo"},"createdAt":1799884801000,"updatedAt":1799884801000,"runs":[{"id":"myusxs00000000000117-9-turn","flow":"$reply","message":"Sign me in","waits":[{"key":"0/reply:1/tracker__sign_in:1/sign-in:1","kind":"signal","topic":"[\"$sign-in\",\"hl0j051uoqwtd\"]","due":1801094401000}],"busy":false,"failures":0,"revision":3}],"variables":{},"approvals":[]},"journals":{"myusxs00000000000117-9-turn":{"0/reply:1/%24call:1":{"kind":"value","order":2},"0/reply:1/model:1":{"kind":"thought","value":{"text":"","toolCalls":[{"id":"call-1","name":"tracker__sign_in","input":{}}],"message":{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call-1","toolName":"tracker__sign_in","input":{}}],"providerOptions":{"systole":{"author":"systole scripted"}}},"at":1799884801000},"order":1},"0/reply:1/tracker__sign_in:1/plan:1":{"kind":"thought","value":{"metadataUrl":"https://tracker.example/.well-known/oauth-protected-resource/mcp","scope":"read","lacksScope":false},"order":3},"0/reply:1/tracker__sign_in:1/sign-in%20link:1":{"kind":"effect","value":false,"order":4}}}}');
INSERT INTO sessions VALUES ('default', 'thrifty', '1', 'user', 1799884800000, 6, 'user', null, null, 0, 1799884800000, '{"state":{"owner":"user","contact":{"channel":"chat","recipient":"user","thread":"user"},"createdAt":1799884800000,"updatedAt":1799884800000,"runs":[],"variables":{},"approvals":[]},"journals":{}}');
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
INSERT INTO turns VALUES ('default', 'aide', 'ana', 'ana', 1799798400000, 2, '{"at":1799798400000,"text":"I am allergic to penicillin","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":19,"outputTokens":2,"totalTokens":21,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ana', 'ana', 1799798400000, 6, '{"at":1799881200000,"text":null,"lines":[{"seq":2,"text":"2027-01-14: iron","buttons":["Taken"],"question":"mytdhxc0000000000086-6-1"}],"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ana', 'ana', 1799798400000, 8, '{"at":1799884800000,"text":"I keep bees","lines":[{"seq":3,"text":"Noted."}],"toolCalls":[{"name":"add_note","input":{"text":"Keeps bees"},"output":"Pinned as 91am86zj."}],"model":"scripted","usage":{"calls":2,"inputTokens":237,"outputTokens":8,"totalTokens":245,"cost":0},"result":null,"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ana', 'ana', 1799798400000, 14, '{"at":1799884800000,"text":"Remind me","lines":[{"seq":4,"text":"I will."}],"toolCalls":[{"name":"set_reminder","input":{"text":"Stretch","repeat":"daily","time":"18:00"},"output":"{\"id\":\"iugf6u2t\",\"text\":\"Stretch\",\"repeat\":\"daily\",\"time\":\"18:00\",\"zone\":\"Asia/Tokyo\",\"next\":\"2027-01-14 18:00\"}"}],"model":"scripted","usage":{"calls":2,"inputTokens":405,"outputTokens":15,"totalTokens":420,"cost":0},"result":null,"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ana', 'ana', 1799798400000, 21, '{"at":1799884800000,"text":"What is this?","attachments":[{"kind":"image","file":"mytdhxc0000000000086-21-2","mediaType":"image/gif","name":"rash.gif","size":27}],"lines":[{"seq":5,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":223,"outputTokens":2,"totalTokens":225,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ana', 'ana', 1799798400000, 27, '{"at":1799884800000,"text":"Any offers?","lines":[{"seq":6,"text":"There is one."}],"toolCalls":[{"name":"offers","input":{"city":"Split"},"output":{"city":"Split","code":"OFFER-71"}}],"model":"scripted","usage":{"calls":2,"inputTokens":499,"outputTokens":8,"totalTokens":507,"cost":0},"result":null,"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ana', 'sms::554:', 1799798400000, 32, '{"at":1799884829000,"text":null,"lines":[{"seq":7,"text":"This chat is now linked to the account ana. If that is not yours, send UNLINK."}],"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'bo', 'bo', 1799884800000, 2, '{"at":1799884800000,"text":"Pay it","lines":[{"seq":1,"text":"May I go ahead with \"pay\"?\namount: 89","buttons":["Yes","No"],"question":"q1ec1z7ixdy653"}],"toolCalls":[{"name":"pay","input":{"amount":89},"unfinished":true}],"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":4,"totalTokens":15,"cost":0},"duration":0,"user":"bo","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'cy', 'cy', 1799884800000, 2, '{"at":1799884800000,"text":null,"lines":[{"seq":1,"text":"Who is it for?"}],"duration":0,"user":"cy","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'cy', 'cy', 1799884800000, 4, '{"at":1799884800000,"text":"Mira","lines":[{"seq":2,"text":"How many guests?"}],"duration":0,"user":"cy","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'di', 'di', 1799884800000, 2, '{"at":1799884800000,"text":"I want a person","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0,"user":"di","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'di', 'di', 1799884800000, 6, '{"at":1799884800000,"text":"Is anyone there?","lines":[],"duration":0,"user":"di","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'flo', 'flo', 1799884876000, 2, '{"at":1799884876000,"text":null,"attachments":[{"kind":"audio","file":"myuszen4000000000183-2-2","mediaType":"audio/ogg","size":17}],"lines":[],"user":"flo","status":"waiting"}');
INSERT INTO turns VALUES ('default', 'aide', 'gus', 'gus', 1799884876000, 2, '{"at":1799884876000,"text":"Are you slow?","lines":[],"user":"gus","status":"waiting"}');
INSERT INTO turns VALUES ('default', 'aide', 'sms:554', 'sms::554:', 1799884829000, 2, '{"at":1799884829000,"text":"Hello","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0,"user":"sms:554","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'sms:554', 'sms::554:', 1799884829000, 6, '{"at":1799884829000,"text":null,"lines":[{"seq":2,"text":"What I had asked or planned here before this chat was linked has stopped."}],"user":"sms:554","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'sms:555', 'sms::555:', 1799884829000, 2, '{"at":1799884829000,"text":"Hello","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0,"user":"sms:555","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'sms:556', 'sms::556:', 1799884829000, 2, '{"at":1799884829000,"text":"Hello","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0,"user":"sms:556","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'sms:556', 'sms::556:', 1799884829000, 5, '{"at":1799884829000,"text":"STOP","lines":[],"duration":0,"user":"sms:556","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'sms:557', 'sms::557:club', 1799884829000, 2, '{"at":1799884829000,"text":"Hello all","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":2,"totalTokens":14,"cost":0},"duration":0,"user":"sms:557","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ward', 'patient-91', 1799884822000, 5, '{"at":1799884822000,"text":"I am patient-91","lines":[{"seq":2,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0,"user":"patient-91","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ward', 'patient-92', 1799884822000, 8, '{"at":1799884822000,"text":"I am patient-92","lines":[{"seq":3,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0,"user":"patient-92","status":"done"}');
INSERT INTO turns VALUES ('default', 'aide', 'ward', 'patient-93', 1799884822000, 11, '{"at":1799884822000,"text":"I am patient-93","lines":[{"seq":4,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0,"user":"patient-93","status":"done"}');
INSERT INTO turns VALUES ('default', 'clerk', 'main', 'hal', 1799020800000, 4, '{"at":1799884829000,"text":"I want a refund","lines":[{"seq":2,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":31,"outputTokens":2,"totalTokens":33,"cost":0},"duration":0,"user":"hal","status":"done"}');
INSERT INTO turns VALUES ('default', 'companion', 'ana', 'ana', 1799884800000, 2, '{"at":1799884800000,"text":"I have a poodle","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":14,"outputTokens":2,"totalTokens":16,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'companion', 'ana', 'ana', 1799884800000, 4, '{"at":1799884800000,"text":"It rains","lines":[{"seq":2,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":28,"outputTokens":2,"totalTokens":30,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'companion', 'ana', 'ana', 1799884800000, 6, '{"at":1799884800000,"text":"It snows","lines":[{"seq":3,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":94,"outputTokens":2,"totalTokens":96,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'companion', 'ana', 'ana', 1799884800000, 8, '{"at":1799884800000,"text":"It thaws","lines":[{"seq":4,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":143,"outputTokens":2,"totalTokens":145,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'companion', 'ana', 'ana', 1799884800000, 11, '{"at":1799884800000,"text":"It is warm","lines":[{"seq":5,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":155,"outputTokens":2,"totalTokens":157,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'companion', 'ana', 'ana', 1799884800000, 14, '{"at":1799884876000,"text":"I am learning the cello","lines":[{"seq":6,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":169,"outputTokens":2,"totalTokens":171,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'dog', 'rex', 'ana', 1799884801000, 8, '{"at":1799884821000,"text":"The postman is late","lines":[{"seq":3,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":91,"outputTokens":2,"totalTokens":93,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'helper', 'desk', 'ana', 1799884800000, 2, '{"at":1799884800000,"text":"Sign me in","lines":[{"seq":1,"text":"Please sign in to \"tracker\", and I will go on."},{"seq":2,"text":"This link to \"tracker\" is for you alone: https://agents.example/mcp/sign-in/eyJhZGRyZXNzIjp7InNwYWNlIjoiZGVmYXVsdCIsInR5cGUiOiJoZWxwZXIiLCJpZCI6ImRlc2sifSwidXNlciI6ImFuYSIsInNlcnZlciI6ImhsMGowNTF1b3F3dGQiLCJzdGF0ZSI6ImE0MDczMTA1MzFhZTcyOGZmZGU3NmY5MmUyMmE3MzRjIn0?signature=69a20ba0ad6eefad58797ea7edab25af60285ede038ebc26d70f6160740e5429","scope":"$sign-in"}],"toolCalls":[{"name":"tracker__sign_in","input":{},"unfinished":true}],"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0},"duration":0,"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'helper', 'desk', 'ana', 1799884800000, 8, '{"at":1799884800000,"text":null,"lines":[{"seq":3,"text":"A reply."}],"toolCalls":[{"name":"tracker__sign_in","input":{},"output":"They are signed in. Go on with what they asked for."}],"user":"ana","status":"done"}');
INSERT INTO turns VALUES ('default', 'helper', 'desk', 'bo', 1799884800000, 9, '{"at":1799884801000,"text":"Sign me in","lines":[{"seq":4,"text":"Please sign in to \"tracker\", and I will go on."},{"seq":5,"text":"This link to \"tracker\" is for you alone: https://agents.example/mcp/sign-in/eyJhZGRyZXNzIjp7InNwYWNlIjoiZGVmYXVsdCIsInR5cGUiOiJoZWxwZXIiLCJpZCI6ImRlc2sifSwidXNlciI6ImJvIiwic2VydmVyIjoiaGwwajA1MXVvcXd0ZCIsInN0YXRlIjoiN2IxY2JjMTdmOWQxYTJlOGU2OGYwY2Q0YzZhNzExOWIifQ?signature=d364c3d4636d998b0e362002a2238e8a7926aabff6710198ed3f86aaa78bd797","scope":"$sign-in"}],"toolCalls":[{"name":"tracker__sign_in","input":{},"unfinished":true}],"model":"scripted","usage":{"calls":1,"inputTokens":12,"outputTokens":1,"totalTokens":13,"cost":0},"duration":0,"user":"bo","status":"done"}');
INSERT INTO turns VALUES ('default', 'thrifty', '1', 'user', 1799884800000, 2, '{"at":1799884800000,"text":"One","lines":[{"seq":1,"text":"A reply."}],"result":null,"model":"scripted","usage":{"calls":1,"inputTokens":11,"outputTokens":2,"totalTokens":13,"cost":0},"duration":0,"user":"user","status":"done"}');
INSERT INTO turns VALUES ('default', 'thrifty', '1', 'user', 1799884800000, 4, '{"at":1799884800000,"text":"Two","lines":[],"failure":{"code":"out_of_budget","detail":"The agent''s daily budget has no room for this model call (calls: 1 of 1 used). Raise dailyBudget, or wait until 2027-01-15T00:00:00.000Z.","retryAfter":86400000},"duration":0,"user":"user","status":"failed"}');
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
INSERT INTO databases VALUES ('00000000-0000-4000-8000-000000000085', 'SYSTOLE_DB_2');
