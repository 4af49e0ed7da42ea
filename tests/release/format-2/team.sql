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
INSERT INTO public.glia_commits VALUES (1, 1, 'b20ee3908a2fc3d5');
INSERT INTO public.glia_format VALUES (2);
INSERT INTO public.glia_projects OVERRIDING SYSTEM VALUE VALUES (1, 'stored', 1, 1, 1798551696757079, 14, 14);
INSERT INTO public.glia_rows VALUES (1, 'fact', 'c955506fc1ccc8df3d686e53ba359c25', 1, 1, '{"id":"expiry","revision":2,"confirmations":0,"first_stamp":1798551696500746,"stamp":1798551696525247,"writes":3,"live":1,"ancestors":"","published":1,"tick":1,"likeness":"bfb0bfd88dfe089f0d12ecf1e40192af","record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"crc\":\"94d01812\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '120970d812836f19888625587a4606a5', 1, 2, '{"id":"module","revision":1,"confirmations":0,"first_stamp":1798551696547872,"stamp":1798551696547872,"writes":2,"live":1,"ancestors":"","published":1,"tick":3,"likeness":"6197eca881a8d122b930948cd9f34139","record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"crc\":\"f2798e85\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'f9b0078b5df596d2ea19010c001bbd00', 1, 3, '{"id":"short","revision":1,"confirmations":0,"first_stamp":1798551696553706,"stamp":1798551696553706,"writes":2,"live":1,"ancestors":"","published":1,"tick":4,"likeness":"8428023082940f12741f030bd749a1e7","record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'fc66f021c67d064c1490a12b5a4d4d2f', 1, 4, '{"id":"long","revision":1,"confirmations":0,"first_stamp":1798551696560164,"stamp":1798551696560164,"writes":2,"live":1,"ancestors":"","published":1,"tick":5,"likeness":"cb3c3d81db25716a2025a7901a1ef83b","record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '12ac21d4ef124c9640de76be4e0a2cc9', 1, 5, '{"id":"new-port","revision":1,"confirmations":0,"first_stamp":1798551696578104,"stamp":1798551696578104,"writes":2,"live":1,"ancestors":"","published":1,"tick":7,"likeness":"151b1213575bd6835e76605387a2acc7","record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a5c63dd9fa32754bccd232c6f95e5286', 1, 6, '{"id":"f-6cdfb0a8afb8","revision":1,"confirmations":0,"first_stamp":1798551696593450,"stamp":1798551696593450,"writes":2,"live":1,"ancestors":"","published":1,"tick":9,"likeness":"e20eec6c4ac0634108483af670aad6c7","record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'd6a7cd2a7371b1a15d543196979ff74f', 1, 7, '{"id":"any","revision":1,"confirmations":0,"first_stamp":1798551696631282,"stamp":1798551696631282,"writes":2,"live":1,"ancestors":"","published":1,"tick":10,"likeness":"01f703ccc75ee9f3656b252dc58d5972","record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '283bb9deef02e6843abfb538efa1eca7', 1, 8, '{"id":"gone","revision":2,"confirmations":0,"first_stamp":1798551696641070,"stamp":1798551696680457,"writes":4,"live":0,"ancestors":"0-e2504424ed009362e4 009362e4:54f92004.1.b0a8e2,dab1a597.1.8cfd8b","published":1,"tick":10,"likeness":"ec9d752622b521e3c2cd5645a20c3156","record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '47ca70512466bd01bfdd64bdeafeb23e', 1, 9, '{"id":"old-port","revision":2,"confirmations":0,"first_stamp":1798551696568920,"stamp":1798551696689299,"writes":4,"live":1,"ancestors":"0-68cbb7891f2669e14b 2669e14b:54f92004.1.e57d1c,dab1a597.1.8cfd8b","published":1,"tick":6,"likeness":"b320b1f554a4d3a952dc54edb29c378d","record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '9ac0add475dd38e6ab3a3fb5ab4579c8', 1, 10, '{"id":"hour","revision":2,"confirmations":1,"first_stamp":1798551696536609,"stamp":1798551696698677,"writes":3,"live":1,"ancestors":"","published":1,"tick":2,"likeness":"e35f36b061c95fe148257047aca966bd","record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"crc\":\"af34e1e6\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a4d451ec23463726f72c43d64c710968', 1, 11, '{"id":"release","revision":2,"confirmations":0,"first_stamp":1798551696586224,"stamp":1798551696706535,"writes":3,"live":1,"ancestors":"","published":1,"tick":8,"likeness":"2668350518c5e28d3e7c27f9fc6461ed","record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '8d269208f5afe36e73ee83b381e98c7e', 1, 12, '{"job":"2a5385bb15714e55ba62dc6f564a27f4","fact":"expiry","revision":1,"event":"created","stamp":1798551696500746,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in minutes.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"tags\":[\"auth\"],\"crc\":\"7d4a1d70\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '396d567d09410ec937ac1bdf5932a1e4', 1, 13, '{"job":"331bc08dfc1e424c81daca20128a309e","fact":"expiry","revision":2,"event":"updated","stamp":1798551696525247,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"crc\":\"94d01812\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '6e00b9bf1ef2d440bd0cf60837f3a10a', 1, 14, '{"job":"4d96fb2a45ca4671a8e536631a8d63f2","fact":"hour","revision":1,"event":"created","stamp":1798551696536609,"record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"crc\":\"af34e1e6\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '3941f81a7f42b28fa061de5b6488aee8', 1, 15, '{"job":"55ab46cb88c5407e89ac88f78a7e4c91","fact":"module","revision":1,"event":"created","stamp":1798551696547872,"record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"crc\":\"f2798e85\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a1321c00359750bb7babdbf8f508d5d0', 1, 16, '{"job":"00106e7f4e434837a536532e3f94e0aa","fact":"short","revision":1,"event":"created","stamp":1798551696553706,"record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'f0cfc93bb449db7858367a4124abc69b', 1, 17, '{"job":"ad69e920105e498a9749dd41e8e491ed","fact":"long","revision":1,"event":"created","stamp":1798551696560164,"record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '208c9d45405258c7293fafb07ed82712', 1, 18, '{"job":"8154ac8a299a4c068c35433947747b54","fact":"old-port","revision":1,"event":"created","stamp":1798551696568920,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"crc\":\"545fad55\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '35fc5309e6522afb61dcdb5715757d1c', 1, 19, '{"job":"5c191c17a4c14075b90bc6053baefa51","fact":"new-port","revision":1,"event":"created","stamp":1798551696578104,"record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'ab09d482f2ee458eea503effecb5bdfe', 1, 20, '{"job":"f1348d161a304839b67f5e0e3addedb8","fact":"release","revision":1,"event":"created","stamp":1798551696586224,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"crc\":\"6034ba9c\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'e1e3fe1e1945ed92e8a00316f87298a4', 1, 21, '{"job":"65a3a1a17fad4a5c81d7e08c45819fa8","fact":"f-6cdfb0a8afb8","revision":1,"event":"created","stamp":1798551696593450,"record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '6c7201c6edd1ed0ed8208a07bf4db15a', 1, 22, '{"job":"903ea3f2d6e04974968ac55ce1bac6a7","fact":"any","revision":1,"event":"created","stamp":1798551696631282,"record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a6d7816732dcc050aa45388413e7f37d', 1, 23, '{"job":"80f2de7c4be74d278052f91e03a96ab0","fact":"gone","revision":1,"event":"created","stamp":1798551696641070,"record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '75429b007a190aa9c04b47b7f1885c38', 1, 24, '{"job":"aa3f1a74d760e3ff-ca834ba6b3f147bf90c987d96c9b7179/0","fact":"gone","revision":2,"event":"forgotten","stamp":1798551696680457,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'ae6a4350f6942f01af3db6586363a9db', 1, 25, '{"job":"84f51784e8a5422e893db184ef863bf1","fact":"old-port","revision":2,"event":"outdated","stamp":1798551696689299,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '6079166c4765f314cdb868b33006b6f5', 1, 26, '{"job":"3ff3739c61a845d0a04d707a641bfd43","fact":"hour","revision":2,"event":"confirmed","stamp":1798551696698677,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'ccfaa1bc0e5b28c103879842aa9492d2', 1, 27, '{"job":"6ff9a163abae4430952bd2b82dfbd668","fact":"release","revision":2,"event":"succeeded","stamp":1798551696706535,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a1321c00359750bb7babdbf8f508d5d0', 1, 28, '{"job":"00106e7f4e434837a536532e3f94e0aa","fact":"short","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8d269208f5afe36e73ee83b381e98c7e', 1, 29, '{"job":"2a5385bb15714e55ba62dc6f564a27f4","fact":"expiry","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '396d567d09410ec937ac1bdf5932a1e4', 1, 30, '{"job":"331bc08dfc1e424c81daca20128a309e","fact":"expiry","status":"updated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6079166c4765f314cdb868b33006b6f5', 1, 31, '{"job":"3ff3739c61a845d0a04d707a641bfd43","fact":"hour","status":"confirmed","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6e00b9bf1ef2d440bd0cf60837f3a10a', 1, 32, '{"job":"4d96fb2a45ca4671a8e536631a8d63f2","fact":"hour","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '3941f81a7f42b28fa061de5b6488aee8', 1, 33, '{"job":"55ab46cb88c5407e89ac88f78a7e4c91","fact":"module","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '35fc5309e6522afb61dcdb5715757d1c', 1, 34, '{"job":"5c191c17a4c14075b90bc6053baefa51","fact":"new-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '895c2fb4adde7c8fd592cc666846d8b9', 1, 35, '{"job":"65a014f4c9394ae2a6db71990e38c525","fact":"long","status":"helpful","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e1e3fe1e1945ed92e8a00316f87298a4', 1, 36, '{"job":"65a3a1a17fad4a5c81d7e08c45819fa8","fact":"f-6cdfb0a8afb8","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'ccfaa1bc0e5b28c103879842aa9492d2', 1, 37, '{"job":"6ff9a163abae4430952bd2b82dfbd668","fact":"release","status":"succeeded","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a6d7816732dcc050aa45388413e7f37d', 1, 38, '{"job":"80f2de7c4be74d278052f91e03a96ab0","fact":"gone","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '208c9d45405258c7293fafb07ed82712', 1, 39, '{"job":"8154ac8a299a4c068c35433947747b54","fact":"old-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'ae6a4350f6942f01af3db6586363a9db', 1, 40, '{"job":"84f51784e8a5422e893db184ef863bf1","fact":"old-port","status":"outdated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6c7201c6edd1ed0ed8208a07bf4db15a', 1, 41, '{"job":"903ea3f2d6e04974968ac55ce1bac6a7","fact":"any","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'fc85e1a6e32956a504acd0c7aae07c0f', 1, 42, '{"job":"aa3f1a74d760e3ff-03fc162072834c06bce046aa86f48001/0","fact":"gone","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '78d8ca0014329577be35e63a1916c742', 1, 43, '{"job":"aa3f1a74d760e3ff-03fc162072834c06bce046aa86f48001/1","fact":"old-port","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '00ab549a4ca1f098f4d365b1a1755270', 1, 44, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/0","fact":"any","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'ddcc39da670e6cef08e26e4ea7108ab0', 1, 45, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/1","fact":"expiry","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '807c3cdd18209370ab9c93d78b130f41', 1, 46, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/10","fact":"short","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '65b92b42c78cf59fb20fc0ab5523b884', 1, 47, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/2","fact":"f-6cdfb0a8afb8","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '0900c7d8c15e00a057661605be60e178', 1, 48, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/3","fact":"gone","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'cdf33b48bfb293fb7d03340dacffa49d', 1, 49, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/4","fact":"hour","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '3cadefd5807092aeec805b2900186f36', 1, 50, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/5","fact":"long","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '148ac5ca6497d0a72aab459854177c55', 1, 51, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/6","fact":"module","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '35fe1e88cb4bf82aa34067681b702628', 1, 52, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/7","fact":"new-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '674ffd3785d7ae0138f8be37b407ade5', 1, 53, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/8","fact":"old-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '2cf93e220ebb9765d3c54f9721ce20b1', 1, 54, '{"job":"aa3f1a74d760e3ff-41f6194a5eac43df95c79fd2fbf17e65/9","fact":"release","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '75429b007a190aa9c04b47b7f1885c38', 1, 55, '{"job":"aa3f1a74d760e3ff-ca834ba6b3f147bf90c987d96c9b7179/0","fact":"gone","status":"forgotten","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f0cfc93bb449db7858367a4124abc69b', 1, 56, '{"job":"ad69e920105e498a9749dd41e8e491ed","fact":"long","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'ab09d482f2ee458eea503effecb5bdfe', 1, 57, '{"job":"f1348d161a304839b67f5e0e3addedb8","fact":"release","status":"created","revision":1}');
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
