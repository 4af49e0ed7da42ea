SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.glia_aliases (
    alias text NOT NULL,
    project integer NOT NULL
);
CREATE TABLE public.glia_commits (
    project integer NOT NULL,
    revision bigint NOT NULL,
    mark text NOT NULL
);
CREATE TABLE public.glia_format (
    version integer
);
CREATE TABLE public.glia_projects (
    id integer NOT NULL,
    name text NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    replaced bigint DEFAULT 0 NOT NULL,
    stamp bigint DEFAULT 0 NOT NULL,
    tick bigint DEFAULT 0 NOT NULL,
    thought bigint DEFAULT 0 NOT NULL
);
ALTER TABLE public.glia_projects ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.glia_projects_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.glia_rows (
    project integer NOT NULL,
    kind text NOT NULL,
    key text NOT NULL,
    revision bigint NOT NULL,
    "position" bigint NOT NULL,
    value text NOT NULL
);
INSERT INTO public.glia_aliases VALUES ('name stored', 1);
INSERT INTO public.glia_commits VALUES (1, 1, '97a3b40dd1550d80');
INSERT INTO public.glia_format VALUES (2);
INSERT INTO public.glia_projects OVERRIDING SYSTEM VALUE VALUES (1, 'stored', 1, 1, 1798556253733552, 17, 17);
INSERT INTO public.glia_rows VALUES (1, 'fact', 'c955506fc1ccc8df3d686e53ba359c25', 1, 1, '{"id":"expiry","revision":2,"confirmations":0,"first_stamp":1798556252609382,"stamp":1798556252714214,"writes":3,"live":1,"ancestors":"","published":1,"tick":1,"likeness":"bfb0bfd88dfe089f0d12ecf1e40192af","record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"43467d\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"11369cd8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '120970d812836f19888625587a4606a5', 1, 2, '{"id":"module","revision":1,"confirmations":0,"first_stamp":1798556252941770,"stamp":1798556252941770,"writes":2,"live":1,"ancestors":"","published":1,"tick":3,"likeness":"6197eca881a8d122b930948cd9f34139","record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"ties\":[\"[\\\"e60c74\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"\\\",1,1.0,\\\"b222\\\",\\\"13b1611fe64972e9ece1af0f\\\",\\\"sign\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"c052b96d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'f9b0078b5df596d2ea19010c001bbd00', 1, 3, '{"id":"short","revision":1,"confirmations":0,"first_stamp":1798556252976212,"stamp":1798556252976212,"writes":2,"live":1,"ancestors":"","published":1,"tick":4,"likeness":"8428023082940f12741f030bd749a1e7","record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'fc66f021c67d064c1490a12b5a4d4d2f', 1, 4, '{"id":"long","revision":1,"confirmations":0,"first_stamp":1798556253021166,"stamp":1798556253021166,"writes":2,"live":1,"ancestors":"","published":1,"tick":5,"likeness":"cb3c3d81db25716a2025a7901a1ef83b","record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '12ac21d4ef124c9640de76be4e0a2cc9', 1, 5, '{"id":"new-port","revision":1,"confirmations":0,"first_stamp":1798556253086923,"stamp":1798556253086923,"writes":2,"live":1,"ancestors":"","published":1,"tick":7,"likeness":"151b1213575bd6835e76605387a2acc7","record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a5c63dd9fa32754bccd232c6f95e5286', 1, 6, '{"id":"f-6cdfb0a8afb8","revision":1,"confirmations":0,"first_stamp":1798556253156430,"stamp":1798556253156430,"writes":2,"live":1,"ancestors":"","published":1,"tick":9,"likeness":"e20eec6c4ac0634108483af670aad6c7","record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'd6a7cd2a7371b1a15d543196979ff74f', 1, 7, '{"id":"any","revision":1,"confirmations":0,"first_stamp":1798556253217834,"stamp":1798556253217834,"writes":2,"live":1,"ancestors":"","published":1,"tick":10,"likeness":"01f703ccc75ee9f3656b252dc58d5972","record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '204ed55e1af98fdfb8f6cc7c79173a06', 1, 8, '{"id":"inferred","revision":1,"confirmations":0,"first_stamp":1798556253314230,"stamp":1798556253314230,"writes":2,"live":1,"ancestors":"","published":1,"tick":11,"likeness":"01b064d20efef2accf32f7a524fde55f","record":"{\"content\":\"Nothing but `issue_token` may call `sign`.\",\"id\":\"inferred\",\"layer\":\"semantic\",\"ties\":[\"[\\\"4f9810\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,0.9,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"issu token issuetoken sign\\\",\\\"\\\",\\\"\\\",{}]],{\\\"issue_token\\\":1,\\\"sign\\\":1},[]]\"],\"crc\":\"7895696d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '3ac5db4df1ba94378a1774df69277e7f', 1, 9, '{"id":"flake8","revision":2,"confirmations":0,"first_stamp":1798556253364607,"stamp":1798556253413424,"writes":3,"live":1,"ancestors":"","published":1,"tick":12,"likeness":"805b15bdd93b0b150c4494c471060049","record":"{\"content\":\"We lint with flake8.\",\"id\":\"flake8\",\"layer\":\"semantic\",\"superseded_by\":\"ruff\",\"crc\":\"a50f1080\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'acadbba99747a5451261c15ae4f389a2', 1, 10, '{"id":"ruff","revision":1,"confirmations":0,"first_stamp":1798556253413424,"stamp":1798556253413424,"writes":2,"live":1,"ancestors":"","published":1,"tick":13,"likeness":"7622ebe54829085f32e9ab1f27010e61","record":"{\"content\":\"We lint with ruff.\",\"id\":\"ruff\",\"layer\":\"semantic\",\"crc\":\"a36fdebd\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '283bb9deef02e6843abfb538efa1eca7', 1, 11, '{"id":"gone","revision":2,"confirmations":0,"first_stamp":1798556253264843,"stamp":1798556253468628,"writes":4,"live":0,"ancestors":"0-e2504424ed009362e4 009362e4:54f92004.1.b0a8e2,dab1a597.1.8cfd8b","published":1,"tick":10,"likeness":"ec9d752622b521e3c2cd5645a20c3156","record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '47ca70512466bd01bfdd64bdeafeb23e', 1, 12, '{"id":"old-port","revision":2,"confirmations":0,"first_stamp":1798556253059676,"stamp":1798556253500754,"writes":4,"live":1,"ancestors":"0-68cbb7891f2669e14b 2669e14b:54f92004.1.e57d1c,dab1a597.1.8cfd8b","published":1,"tick":6,"likeness":"b320b1f554a4d3a952dc54edb29c378d","record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '9ac0add475dd38e6ab3a3fb5ab4579c8', 1, 13, '{"id":"hour","revision":2,"confirmations":1,"first_stamp":1798556252815949,"stamp":1798556253555514,"writes":3,"live":1,"ancestors":"","published":1,"tick":2,"likeness":"e35f36b061c95fe148257047aca966bd","record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"ties\":[\"[\\\"2d72de\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"LIFETIME\\\",1,1.0,\\\"5d17\\\",\\\"72ef26\\\",\\\"\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"59656477\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a4d451ec23463726f72c43d64c710968', 1, 14, '{"id":"release","revision":2,"confirmations":0,"first_stamp":1798556253131847,"stamp":1798556253587356,"writes":3,"live":1,"ancestors":"","published":1,"tick":8,"likeness":"2668350518c5e28d3e7c27f9fc6461ed","record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'b39a3aa8df1f9f0281f13c7986ca12e2', 1, 15, '{"job":"df206c1393c44d8db5510969e4a86124","fact":"expiry","revision":1,"event":"created","stamp":1798556252609382,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in minutes.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"b2bde6\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"ebd9dcaa\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '027326715cdfa14933bcc778765e7f28', 1, 16, '{"job":"489cbd9c9965476bb229dd53a686f166","fact":"expiry","revision":2,"event":"updated","stamp":1798556252714214,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"43467d\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"11369cd8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'b5683cec6c8633322cb898a4ce6a8595', 1, 17, '{"job":"8315fe75c7d5462299d0601e80436db6","fact":"hour","revision":1,"event":"created","stamp":1798556252815949,"record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"ties\":[\"[\\\"2d72de\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"LIFETIME\\\",1,1.0,\\\"5d17\\\",\\\"72ef26\\\",\\\"\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"59656477\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '678f83938791f432b5fe313d18ee90d5', 1, 18, '{"job":"404bb1611a0b486cb9e811a199d1ba22","fact":"module","revision":1,"event":"created","stamp":1798556252941770,"record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"ties\":[\"[\\\"e60c74\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"\\\",1,1.0,\\\"b222\\\",\\\"13b1611fe64972e9ece1af0f\\\",\\\"sign\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"c052b96d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '89c0e80a811d01d6884fae9a6184e8bb', 1, 19, '{"job":"9b10945fcd174a5dbb7735280409e99a","fact":"short","revision":1,"event":"created","stamp":1798556252976212,"record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '6de3d174c05c5a75670d017829d777e9', 1, 20, '{"job":"338f70f266f7435e8c41762fb25b2b36","fact":"long","revision":1,"event":"created","stamp":1798556253021166,"record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '190b3644217bbd5844cdb463fc990bbf', 1, 21, '{"job":"89e749ad6ff1447ca03185ef91b78b60","fact":"old-port","revision":1,"event":"created","stamp":1798556253059676,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"crc\":\"545fad55\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '9d9a16d64b24cfe4c8ce8e646187aedd', 1, 22, '{"job":"18cee96f27e043fa9d093c230904fba8","fact":"new-port","revision":1,"event":"created","stamp":1798556253086923,"record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '3ec196d19fe417d845b3806336be056f', 1, 23, '{"job":"d809d351a15a4761a452084eef1ed9ee","fact":"release","revision":1,"event":"created","stamp":1798556253131847,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"crc\":\"6034ba9c\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '98e0d0923523fccae55442b6bd2a6e37', 1, 24, '{"job":"cbd54e791e7e4b078a989156d7b6c6bc","fact":"f-6cdfb0a8afb8","revision":1,"event":"created","stamp":1798556253156430,"record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '3bad2cc771d3c8d78574be7574df2d6c', 1, 25, '{"job":"1949a0126318425e9a92cd59b2146547","fact":"any","revision":1,"event":"created","stamp":1798556253217834,"record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '979e5728164d538dcda24119b573aea1', 1, 26, '{"job":"9e2bbb47759b4e868f79d031f98663b9","fact":"gone","revision":1,"event":"created","stamp":1798556253264843,"record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '4cb2241d8c2a63fc71df78711f7eee7f', 1, 27, '{"job":"02834a157a47411e8e4dac9d71cda47e","fact":"inferred","revision":1,"event":"created","stamp":1798556253314230,"record":"{\"content\":\"Nothing but `issue_token` may call `sign`.\",\"id\":\"inferred\",\"layer\":\"semantic\",\"ties\":[\"[\\\"4f9810\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,0.9,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"issu token issuetoken sign\\\",\\\"\\\",\\\"\\\",{}]],{\\\"issue_token\\\":1,\\\"sign\\\":1},[]]\"],\"crc\":\"7895696d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'be0e45d253d68fb6a9bdd3b3ef994787', 1, 28, '{"job":"d683230634d446c6a35e414413624ad9","fact":"flake8","revision":1,"event":"created","stamp":1798556253364607,"record":"{\"content\":\"We lint with flake8.\",\"id\":\"flake8\",\"layer\":\"semantic\",\"crc\":\"4717c86b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '43fcddf86ffaa62ad3d002f29a1dd43a', 1, 29, '{"job":"031d290e6d3a4052ba9f19c322032841","fact":"ruff","revision":1,"event":"created","stamp":1798556253413424,"record":"{\"content\":\"We lint with ruff.\",\"id\":\"ruff\",\"layer\":\"semantic\",\"crc\":\"a36fdebd\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '72aea0c4436893079e1d5024857176da', 1, 30, '{"job":"031d290e6d3a4052ba9f19c322032841 replaces 666c616b6538","fact":"flake8","revision":2,"event":"outdated","stamp":1798556253413424,"record":"{\"content\":\"We lint with flake8.\",\"id\":\"flake8\",\"layer\":\"semantic\",\"superseded_by\":\"ruff\",\"crc\":\"a50f1080\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'c6af7799f14640492599073d6d650fa2', 1, 31, '{"job":"52bbf958bdabadbe-d81b450bf0454d9e813027da36f4c89b/0","fact":"gone","revision":2,"event":"forgotten","stamp":1798556253468628,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'dc7c4df51a35035ded180ab1429142ee', 1, 32, '{"job":"cdc92a44852a4da98134897c5253d8b8","fact":"old-port","revision":2,"event":"outdated","stamp":1798556253500754,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '8800898b227c3ae07bda509de9548234', 1, 33, '{"job":"9e95f4cd954c4280bd071e4edf73bd1f","fact":"hour","revision":2,"event":"confirmed","stamp":1798556253555514,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', '17b42033662adf24b61ca1597f300388', 1, 34, '{"job":"a4bd2a94dbce48d0bd5b55b33737bea7","fact":"release","revision":2,"event":"succeeded","stamp":1798556253587356,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'job', '4cb2241d8c2a63fc71df78711f7eee7f', 1, 35, '{"job":"02834a157a47411e8e4dac9d71cda47e","fact":"inferred","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '43fcddf86ffaa62ad3d002f29a1dd43a', 1, 36, '{"job":"031d290e6d3a4052ba9f19c322032841","fact":"ruff","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '72aea0c4436893079e1d5024857176da', 1, 37, '{"job":"031d290e6d3a4052ba9f19c322032841 replaces 666c616b6538","fact":"flake8","status":"outdated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '9d9a16d64b24cfe4c8ce8e646187aedd', 1, 38, '{"job":"18cee96f27e043fa9d093c230904fba8","fact":"new-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '3bad2cc771d3c8d78574be7574df2d6c', 1, 39, '{"job":"1949a0126318425e9a92cd59b2146547","fact":"any","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6de3d174c05c5a75670d017829d777e9', 1, 40, '{"job":"338f70f266f7435e8c41762fb25b2b36","fact":"long","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '678f83938791f432b5fe313d18ee90d5', 1, 41, '{"job":"404bb1611a0b486cb9e811a199d1ba22","fact":"module","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '027326715cdfa14933bcc778765e7f28', 1, 42, '{"job":"489cbd9c9965476bb229dd53a686f166","fact":"expiry","status":"updated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '72c1e79b8e11aad49e397ee9cf83b9bc', 1, 43, '{"job":"4b8380b759e046f781a3fb48cc5d5251","fact":"long","status":"helpful","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '66746f7aa8cafedf118fbe559aa5dc98', 1, 44, '{"job":"52bbf958bdabadbe-70a4a14afc5c4ae0ab788b7a0b3341b1/0","fact":"gone","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a457c7ec200f466d22159dd754214e05', 1, 45, '{"job":"52bbf958bdabadbe-70a4a14afc5c4ae0ab788b7a0b3341b1/1","fact":"old-port","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'c6af7799f14640492599073d6d650fa2', 1, 46, '{"job":"52bbf958bdabadbe-d81b450bf0454d9e813027da36f4c89b/0","fact":"gone","status":"forgotten","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'd9303e9058897c0b886d60f8327fd555', 1, 47, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/0","fact":"any","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8a3e7a5b36c36847350e14a5f76bd082', 1, 48, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/1","fact":"expiry","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '1f36313e7737c28fe01feb68356175cf', 1, 49, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/10","fact":"old-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8db3144f7e53ff57efe15232a5456ba0', 1, 50, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/11","fact":"release","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'c573631faa8bbf01706694298f9f0048', 1, 51, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/12","fact":"ruff","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'd86c53db268a474beda81067dbdcef5a', 1, 52, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/13","fact":"short","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'ce14dcd4464944825ec4eb62d87cdda2', 1, 53, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/2","fact":"f-6cdfb0a8afb8","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f1b1c5f5f17ba2416f07710c01349a5b', 1, 54, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/3","fact":"flake8","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '65c8f3040fd0885b4417479eb3f10401', 1, 55, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/4","fact":"gone","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '09b715f05cd2e03b41c73e65bb85e82d', 1, 56, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/5","fact":"hour","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'df552d3315f53abff64e719a31c0d2c5', 1, 57, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/6","fact":"inferred","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'ee77d30fa5420f8b072ce18b4dc982ae', 1, 58, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/7","fact":"long","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'd12fb826307b02952aa7fe0b375630b5', 1, 59, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/8","fact":"module","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '105694c0b3746ddf7a06aae73433a2af', 1, 60, '{"job":"52bbf958bdabadbe-edd2ac57cc2c43b9b16ed4dfae8efc5a/9","fact":"new-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'b5683cec6c8633322cb898a4ce6a8595', 1, 61, '{"job":"8315fe75c7d5462299d0601e80436db6","fact":"hour","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '190b3644217bbd5844cdb463fc990bbf', 1, 62, '{"job":"89e749ad6ff1447ca03185ef91b78b60","fact":"old-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '89c0e80a811d01d6884fae9a6184e8bb', 1, 63, '{"job":"9b10945fcd174a5dbb7735280409e99a","fact":"short","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '979e5728164d538dcda24119b573aea1', 1, 64, '{"job":"9e2bbb47759b4e868f79d031f98663b9","fact":"gone","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8800898b227c3ae07bda509de9548234', 1, 65, '{"job":"9e95f4cd954c4280bd071e4edf73bd1f","fact":"hour","status":"confirmed","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '17b42033662adf24b61ca1597f300388', 1, 66, '{"job":"a4bd2a94dbce48d0bd5b55b33737bea7","fact":"release","status":"succeeded","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '98e0d0923523fccae55442b6bd2a6e37', 1, 67, '{"job":"cbd54e791e7e4b078a989156d7b6c6bc","fact":"f-6cdfb0a8afb8","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'dc7c4df51a35035ded180ab1429142ee', 1, 68, '{"job":"cdc92a44852a4da98134897c5253d8b8","fact":"old-port","status":"outdated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'be0e45d253d68fb6a9bdd3b3ef994787', 1, 69, '{"job":"d683230634d446c6a35e414413624ad9","fact":"flake8","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '3ec196d19fe417d845b3806336be056f', 1, 70, '{"job":"d809d351a15a4761a452084eef1ed9ee","fact":"release","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'b39a3aa8df1f9f0281f13c7986ca12e2', 1, 71, '{"job":"df206c1393c44d8db5510969e4a86124","fact":"expiry","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'usage', '9ac0add475dd38e6ab3a3fb5ab4579c8', 1, 72, '{"id":"hour","record":"{\"uses\":1,\"ticks\":[15],\"trust\":1,\"magnitude\":36,\"cues\":{},\"partners\":{}}"}');
INSERT INTO public.glia_rows VALUES (1, 'usage', 'a4d451ec23463726f72c43d64c710968', 1, 73, '{"id":"release","record":"{\"uses\":1,\"ticks\":[16],\"trust\":1,\"magnitude\":36,\"cues\":{},\"partners\":{}}"}');
INSERT INTO public.glia_rows VALUES (1, 'usage', 'fc66f021c67d064c1490a12b5a4d4d2f', 1, 74, '{"id":"long","record":"{\"uses\":1,\"ticks\":[17],\"trust\":1,\"magnitude\":36,\"cues\":{\"slow\":4,\"request\":4},\"partners\":{\"auth.py#issue_token\":4}}"}');
INSERT INTO public.glia_rows VALUES (1, 'usage', '6e5da31ed79af495ae1f427e421b98ec', 1, 75, '{"id":"auth.py#issue_token","record":"{\"uses\":1,\"ticks\":[17],\"trust\":1,\"magnitude\":36,\"cues\":{\"slow\":4,\"request\":4},\"partners\":{\"long\":4}}"}');
SELECT pg_catalog.setval('public.glia_projects_id_seq', 1, true);
ALTER TABLE ONLY public.glia_aliases
    ADD CONSTRAINT glia_aliases_pkey PRIMARY KEY (alias);
ALTER TABLE ONLY public.glia_commits
    ADD CONSTRAINT glia_commits_pkey PRIMARY KEY (project, revision);
ALTER TABLE ONLY public.glia_projects
    ADD CONSTRAINT glia_projects_name_key UNIQUE (name);
ALTER TABLE ONLY public.glia_projects
    ADD CONSTRAINT glia_projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.glia_rows
    ADD CONSTRAINT glia_rows_pkey PRIMARY KEY (project, kind, key);
CREATE INDEX glia_rows_in_order ON public.glia_rows USING btree (project, revision, "position");
ALTER TABLE ONLY public.glia_aliases
    ADD CONSTRAINT glia_aliases_project_fkey FOREIGN KEY (project) REFERENCES public.glia_projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.glia_commits
    ADD CONSTRAINT glia_commits_project_fkey FOREIGN KEY (project) REFERENCES public.glia_projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.glia_rows
    ADD CONSTRAINT glia_rows_project_fkey FOREIGN KEY (project) REFERENCES public.glia_projects(id) ON DELETE CASCADE;
