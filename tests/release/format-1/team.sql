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
INSERT INTO public.glia_commits VALUES (1, 1, 'bb685643e823e74d');
INSERT INTO public.glia_format VALUES (1);
INSERT INTO public.glia_projects OVERRIDING SYSTEM VALUE VALUES (1, 'stored', 1, 1, 1798221182148329, 14, 14);
INSERT INTO public.glia_rows VALUES (1, 'fact', 'c955506fc1ccc8df3d686e53ba359c25', 1, 1, '{"id":"expiry","revision":2,"confirmations":0,"first_stamp":1798221181824069,"stamp":1798221181856298,"writes":3,"live":1,"ancestors":"","published":1,"tick":1,"likeness":"bfb0bfd88dfe089f0d12ecf1e40192af","record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"crc\":\"94d01812\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '120970d812836f19888625587a4606a5', 1, 2, '{"id":"module","revision":1,"confirmations":0,"first_stamp":1798221181900087,"stamp":1798221181900087,"writes":2,"live":1,"ancestors":"","published":1,"tick":3,"likeness":"6197eca881a8d122b930948cd9f34139","record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"crc\":\"f2798e85\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'f9b0078b5df596d2ea19010c001bbd00', 1, 3, '{"id":"short","revision":1,"confirmations":0,"first_stamp":1798221181911498,"stamp":1798221181911498,"writes":2,"live":1,"ancestors":"","published":1,"tick":4,"likeness":"8428023082940f12741f030bd749a1e7","record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'fc66f021c67d064c1490a12b5a4d4d2f', 1, 4, '{"id":"long","revision":1,"confirmations":0,"first_stamp":1798221181922972,"stamp":1798221181922972,"writes":2,"live":1,"ancestors":"","published":1,"tick":5,"likeness":"cb3c3d81db25716a2025a7901a1ef83b","record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '12ac21d4ef124c9640de76be4e0a2cc9', 1, 5, '{"id":"new-port","revision":1,"confirmations":0,"first_stamp":1798221181949690,"stamp":1798221181949690,"writes":2,"live":1,"ancestors":"","published":1,"tick":7,"likeness":"151b1213575bd6835e76605387a2acc7","record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a5c63dd9fa32754bccd232c6f95e5286', 1, 6, '{"id":"f-6cdfb0a8afb8","revision":1,"confirmations":0,"first_stamp":1798221181974180,"stamp":1798221181974180,"writes":2,"live":1,"ancestors":"","published":1,"tick":9,"likeness":"e20eec6c4ac0634108483af670aad6c7","record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'd6a7cd2a7371b1a15d543196979ff74f', 1, 7, '{"id":"any","revision":1,"confirmations":0,"first_stamp":1798221181984594,"stamp":1798221181984594,"writes":2,"live":1,"ancestors":"","published":1,"tick":10,"likeness":"01f703ccc75ee9f3656b252dc58d5972","record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '283bb9deef02e6843abfb538efa1eca7', 1, 8, '{"id":"gone","revision":2,"confirmations":0,"first_stamp":1798221181996003,"stamp":1798221182034081,"writes":4,"live":0,"ancestors":"0-e2504424ed009362e4","published":1,"tick":10,"likeness":"ec9d752622b521e3c2cd5645a20c3156","record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '47ca70512466bd01bfdd64bdeafeb23e', 1, 9, '{"id":"old-port","revision":2,"confirmations":0,"first_stamp":1798221181937086,"stamp":1798221182044619,"writes":4,"live":1,"ancestors":"0-68cbb7891f2669e14b","published":1,"tick":6,"likeness":"b320b1f554a4d3a952dc54edb29c378d","record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '9ac0add475dd38e6ab3a3fb5ab4579c8', 1, 10, '{"id":"hour","revision":2,"confirmations":1,"first_stamp":1798221181877472,"stamp":1798221182060120,"writes":3,"live":1,"ancestors":"","published":1,"tick":2,"likeness":"e35f36b061c95fe148257047aca966bd","record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"crc\":\"af34e1e6\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a4d451ec23463726f72c43d64c710968', 1, 11, '{"id":"release","revision":2,"confirmations":0,"first_stamp":1798221181962562,"stamp":1798221182070391,"writes":3,"live":1,"ancestors":"","published":1,"tick":8,"likeness":"2668350518c5e28d3e7c27f9fc6461ed","record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'f8125447b3d356a19a48b3dd223ea69b', 1, 12, '{"job":"e4469e4bdee44f7f94d9cc0144e249ab","fact":"expiry","revision":1,"event":"created","stamp":1798221181824069,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in minutes.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"tags\":[\"auth\"],\"crc\":\"7d4a1d70\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '2870ef7edfc6b4fb533e942e8c5d5394', 1, 13, '{"job":"764beefc08ad4a0da6fe2ec09466eab7","fact":"expiry","revision":2,"event":"updated","stamp":1798221181856298,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"crc\":\"94d01812\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '38addd8f63f8b30685d44e89282eccd6', 1, 14, '{"job":"ac2a015924a046409a3b1ded993a0686","fact":"hour","revision":1,"event":"created","stamp":1798221181877472,"record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"crc\":\"af34e1e6\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'e80e82e3d3867643ea21111129797e58', 1, 15, '{"job":"d6560a0d57f249be85b9cb6cdb5da509","fact":"module","revision":1,"event":"created","stamp":1798221181900087,"record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"crc\":\"f2798e85\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '3a03e562792bb5de9c5773caef38ff5e', 1, 16, '{"job":"349adf89e00c4753907543948a6b205c","fact":"short","revision":1,"event":"created","stamp":1798221181911498,"record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'efe83697fb59c7797ec09634509d0a3b', 1, 17, '{"job":"ebfb11ff0b1f435599c619d62f2a19af","fact":"long","revision":1,"event":"created","stamp":1798221181922972,"record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '69e02bc03d8a629087818538893ec71e', 1, 18, '{"job":"e248cfabf9324e7f9404f7602656ed06","fact":"old-port","revision":1,"event":"created","stamp":1798221181937086,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"crc\":\"545fad55\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'job', '2c0ddc41c4b27fa61641c2edb4b0db95', 1, 54, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/8","fact":"old-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'b12ae53ed8ac602527c75c2956cdeaaa', 1, 19, '{"job":"8e0265c7be4843c4be9c08d610ee142c","fact":"new-port","revision":1,"event":"created","stamp":1798221181949690,"record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'c7d48c1fc830e5e7f460b61ecc51b265', 1, 20, '{"job":"27d02bf400124783b8a336d107aca298","fact":"release","revision":1,"event":"created","stamp":1798221181962562,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"crc\":\"6034ba9c\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '5901ddc421bc9c72c4e37017a3649fc1', 1, 21, '{"job":"331083bea4ea4c828531b7c79b3848e5","fact":"f-6cdfb0a8afb8","revision":1,"event":"created","stamp":1798221181974180,"record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '55af2ed212fc9e59136f1e318c15a1bb', 1, 22, '{"job":"55c55dd3e3e54c7186da8326258d12a3","fact":"any","revision":1,"event":"created","stamp":1798221181984594,"record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '385a814cdd63990a22a598f0b230fa70', 1, 23, '{"job":"dc587c4e0ccb4939b2701febc7999e53","fact":"gone","revision":1,"event":"created","stamp":1798221181996003,"record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'f794493962a6ad480ccf66312714a814', 1, 24, '{"job":"e76907f227809005-0835ef29a40e485baab88b3822604934/0","fact":"gone","revision":2,"event":"forgotten","stamp":1798221182034081,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', '89469ac85349dd282e47acffe460c778', 1, 25, '{"job":"bab85f1729304e1ebc46f71d1dd65c7d","fact":"old-port","revision":2,"event":"outdated","stamp":1798221182044619,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'cdb4133bc4f2bd9721a4f1020597f49a', 1, 26, '{"job":"ecdae15814fa4e5f8fafb56eeefcba5b","fact":"hour","revision":2,"event":"confirmed","stamp":1798221182060120,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', '5aeaac02f5c0346fc9f9b37174686396', 1, 27, '{"job":"3adb38d01a8f4ecbb72af8370e5c1557","fact":"release","revision":2,"event":"succeeded","stamp":1798221182070391,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'c7d48c1fc830e5e7f460b61ecc51b265', 1, 28, '{"job":"27d02bf400124783b8a336d107aca298","fact":"release","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '5901ddc421bc9c72c4e37017a3649fc1', 1, 29, '{"job":"331083bea4ea4c828531b7c79b3848e5","fact":"f-6cdfb0a8afb8","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '3a03e562792bb5de9c5773caef38ff5e', 1, 30, '{"job":"349adf89e00c4753907543948a6b205c","fact":"short","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '5aeaac02f5c0346fc9f9b37174686396', 1, 31, '{"job":"3adb38d01a8f4ecbb72af8370e5c1557","fact":"release","status":"succeeded","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '538c4347ac310d686da15088156c5616', 1, 32, '{"job":"50dfe82ac97e44dba2b2d908ca9b6e0c","fact":"long","status":"helpful","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '55af2ed212fc9e59136f1e318c15a1bb', 1, 33, '{"job":"55c55dd3e3e54c7186da8326258d12a3","fact":"any","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '2870ef7edfc6b4fb533e942e8c5d5394', 1, 34, '{"job":"764beefc08ad4a0da6fe2ec09466eab7","fact":"expiry","status":"updated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'b12ae53ed8ac602527c75c2956cdeaaa', 1, 35, '{"job":"8e0265c7be4843c4be9c08d610ee142c","fact":"new-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '38addd8f63f8b30685d44e89282eccd6', 1, 36, '{"job":"ac2a015924a046409a3b1ded993a0686","fact":"hour","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '89469ac85349dd282e47acffe460c778', 1, 37, '{"job":"bab85f1729304e1ebc46f71d1dd65c7d","fact":"old-port","status":"outdated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e80e82e3d3867643ea21111129797e58', 1, 38, '{"job":"d6560a0d57f249be85b9cb6cdb5da509","fact":"module","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '385a814cdd63990a22a598f0b230fa70', 1, 39, '{"job":"dc587c4e0ccb4939b2701febc7999e53","fact":"gone","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '69e02bc03d8a629087818538893ec71e', 1, 40, '{"job":"e248cfabf9324e7f9404f7602656ed06","fact":"old-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f8125447b3d356a19a48b3dd223ea69b', 1, 41, '{"job":"e4469e4bdee44f7f94d9cc0144e249ab","fact":"expiry","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6cede73751b49599204d5f36c129c8a8', 1, 42, '{"job":"e76907f227809005-0054bba444ef447cb4e10fc8a58ee11b/0","fact":"gone","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8c81e9b1eedfff475a1f94e1338c3d4a', 1, 43, '{"job":"e76907f227809005-0054bba444ef447cb4e10fc8a58ee11b/1","fact":"old-port","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f794493962a6ad480ccf66312714a814', 1, 44, '{"job":"e76907f227809005-0835ef29a40e485baab88b3822604934/0","fact":"gone","status":"forgotten","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'ad109cd52b8aa5bbf92e2369287cdde0', 1, 45, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/0","fact":"any","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '89f405d574b151b3b16eb72a998f9348', 1, 46, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/1","fact":"expiry","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'b7e6c6b5e5df842a26b43fb70de52d7b', 1, 47, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/10","fact":"short","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '9ad689cea8a8668a85d6d8129590a4d9', 1, 48, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/2","fact":"f-6cdfb0a8afb8","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e17002b10e6792cbda529e09dd61ff25', 1, 49, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/3","fact":"gone","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '55b5b4738dc9590ca336b1c1a8b36f50', 1, 50, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/4","fact":"hour","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'bd3a760d4d1c9f909843659f2d0ac705', 1, 51, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/5","fact":"long","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '03506d799b58dc667a50d2697f1bb993', 1, 52, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/6","fact":"module","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '9f076a36e035c007ccf33739469709c6', 1, 53, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/7","fact":"new-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8be026c48f14614068674b8df6cdf22f', 1, 55, '{"job":"e76907f227809005-76d0c44da8f741bbbd9dc582b5bf613c/9","fact":"release","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'efe83697fb59c7797ec09634509d0a3b', 1, 56, '{"job":"ebfb11ff0b1f435599c619d62f2a19af","fact":"long","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'cdb4133bc4f2bd9721a4f1020597f49a', 1, 57, '{"job":"ecdae15814fa4e5f8fafb56eeefcba5b","fact":"hour","status":"confirmed","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'usage', '9ac0add475dd38e6ab3a3fb5ab4579c8', 1, 58, '{"id":"hour","record":"{\"uses\":1,\"ticks\":[12],\"trust\":1,\"magnitude\":36,\"cues\":{},\"partners\":{}}"}');
INSERT INTO public.glia_rows VALUES (1, 'usage', 'a4d451ec23463726f72c43d64c710968', 1, 59, '{"id":"release","record":"{\"uses\":1,\"ticks\":[13],\"trust\":1,\"magnitude\":36,\"cues\":{},\"partners\":{}}"}');
INSERT INTO public.glia_rows VALUES (1, 'usage', 'fc66f021c67d064c1490a12b5a4d4d2f', 1, 60, '{"id":"long","record":"{\"uses\":1,\"ticks\":[14],\"trust\":1,\"magnitude\":36,\"cues\":{\"slow\":4,\"request\":4},\"partners\":{\"auth.py#issue_token\":4}}"}');
INSERT INTO public.glia_rows VALUES (1, 'usage', '6e5da31ed79af495ae1f427e421b98ec', 1, 61, '{"id":"auth.py#issue_token","record":"{\"uses\":1,\"ticks\":[14],\"trust\":1,\"magnitude\":36,\"cues\":{\"slow\":4,\"request\":4},\"partners\":{\"long\":4}}"}');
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
