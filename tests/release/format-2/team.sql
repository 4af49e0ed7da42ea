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
INSERT INTO public.glia_commits VALUES (1, 1, 'b8c66e647edd0265');
INSERT INTO public.glia_format VALUES (2);
INSERT INTO public.glia_projects OVERRIDING SYSTEM VALUE VALUES (1, 'stored', 1, 1, 1798557910013340, 17, 17);
INSERT INTO public.glia_rows VALUES (1, 'fact', 'c955506fc1ccc8df3d686e53ba359c25', 1, 1, '{"id":"expiry","revision":2,"confirmations":0,"first_stamp":1798557909575926,"stamp":1798557909603608,"writes":3,"live":1,"ancestors":"","published":1,"tick":1,"likeness":"bfb0bfd88dfe089f0d12ecf1e40192af","record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"43467d\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"11369cd8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '120970d812836f19888625587a4606a5', 1, 2, '{"id":"module","revision":1,"confirmations":0,"first_stamp":1798557909667944,"stamp":1798557909667944,"writes":2,"live":1,"ancestors":"","published":1,"tick":3,"likeness":"6197eca881a8d122b930948cd9f34139","record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"ties\":[\"[\\\"e60c74\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"\\\",1,1.0,\\\"b222\\\",\\\"13b1611fe64972e9ece1af0f\\\",\\\"sign\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"c052b96d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'f9b0078b5df596d2ea19010c001bbd00', 1, 3, '{"id":"short","revision":1,"confirmations":0,"first_stamp":1798557909679809,"stamp":1798557909679809,"writes":2,"live":1,"ancestors":"","published":1,"tick":4,"likeness":"8428023082940f12741f030bd749a1e7","record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'fc66f021c67d064c1490a12b5a4d4d2f', 1, 4, '{"id":"long","revision":1,"confirmations":0,"first_stamp":1798557909693584,"stamp":1798557909693584,"writes":2,"live":1,"ancestors":"","published":1,"tick":5,"likeness":"cb3c3d81db25716a2025a7901a1ef83b","record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '12ac21d4ef124c9640de76be4e0a2cc9', 1, 5, '{"id":"new-port","revision":1,"confirmations":0,"first_stamp":1798557909720118,"stamp":1798557909720118,"writes":2,"live":1,"ancestors":"","published":1,"tick":7,"likeness":"151b1213575bd6835e76605387a2acc7","record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a5c63dd9fa32754bccd232c6f95e5286', 1, 6, '{"id":"f-6cdfb0a8afb8","revision":1,"confirmations":0,"first_stamp":1798557909743541,"stamp":1798557909743541,"writes":2,"live":1,"ancestors":"","published":1,"tick":9,"likeness":"e20eec6c4ac0634108483af670aad6c7","record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'd6a7cd2a7371b1a15d543196979ff74f', 1, 7, '{"id":"any","revision":1,"confirmations":0,"first_stamp":1798557909789231,"stamp":1798557909789231,"writes":2,"live":1,"ancestors":"","published":1,"tick":10,"likeness":"01f703ccc75ee9f3656b252dc58d5972","record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '204ed55e1af98fdfb8f6cc7c79173a06', 1, 8, '{"id":"inferred","revision":1,"confirmations":0,"first_stamp":1798557909826852,"stamp":1798557909826852,"writes":2,"live":1,"ancestors":"","published":1,"tick":11,"likeness":"01b064d20efef2accf32f7a524fde55f","record":"{\"content\":\"Nothing but `issue_token` may call `sign`.\",\"id\":\"inferred\",\"layer\":\"semantic\",\"ties\":[\"[\\\"4f9810\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,0.9,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"issu token issuetoken sign\\\",\\\"\\\",\\\"\\\",{}]],{\\\"issue_token\\\":1,\\\"sign\\\":1},[]]\"],\"crc\":\"7895696d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '3ac5db4df1ba94378a1774df69277e7f', 1, 9, '{"id":"flake8","revision":2,"confirmations":0,"first_stamp":1798557909839584,"stamp":1798557909851360,"writes":3,"live":1,"ancestors":"","published":1,"tick":12,"likeness":"805b15bdd93b0b150c4494c471060049","record":"{\"content\":\"We lint with flake8.\",\"id\":\"flake8\",\"layer\":\"semantic\",\"superseded_by\":\"ruff\",\"crc\":\"a50f1080\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'acadbba99747a5451261c15ae4f389a2', 1, 10, '{"id":"ruff","revision":1,"confirmations":0,"first_stamp":1798557909851360,"stamp":1798557909851360,"writes":2,"live":1,"ancestors":"","published":1,"tick":13,"likeness":"7622ebe54829085f32e9ab1f27010e61","record":"{\"content\":\"We lint with ruff.\",\"id\":\"ruff\",\"layer\":\"semantic\",\"crc\":\"a36fdebd\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '283bb9deef02e6843abfb538efa1eca7', 1, 11, '{"id":"gone","revision":2,"confirmations":0,"first_stamp":1798557909812513,"stamp":1798557909892951,"writes":4,"live":0,"ancestors":"0-e2504424ed009362e4 009362e4:54f92004.1.b0a8e2,dab1a597.1.8cfd8b","published":1,"tick":10,"likeness":"ec9d752622b521e3c2cd5645a20c3156","record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '47ca70512466bd01bfdd64bdeafeb23e', 1, 12, '{"id":"old-port","revision":2,"confirmations":0,"first_stamp":1798557909708273,"stamp":1798557909908199,"writes":4,"live":1,"ancestors":"0-68cbb7891f2669e14b 2669e14b:54f92004.1.e57d1c,dab1a597.1.8cfd8b","published":1,"tick":6,"likeness":"b320b1f554a4d3a952dc54edb29c378d","record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '9ac0add475dd38e6ab3a3fb5ab4579c8', 1, 13, '{"id":"hour","revision":2,"confirmations":1,"first_stamp":1798557909624879,"stamp":1798557909925641,"writes":3,"live":1,"ancestors":"","published":1,"tick":2,"likeness":"e35f36b061c95fe148257047aca966bd","record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"ties\":[\"[\\\"2d72de\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"LIFETIME\\\",1,1.0,\\\"5d17\\\",\\\"72ef26\\\",\\\"\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}],[0,\\\"issue_token\\\",0,0.6,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"e1a4f0ce\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a4d451ec23463726f72c43d64c710968', 1, 14, '{"id":"release","revision":2,"confirmations":0,"first_stamp":1798557909732765,"stamp":1798557909941424,"writes":3,"live":1,"ancestors":"","published":1,"tick":8,"likeness":"2668350518c5e28d3e7c27f9fc6461ed","record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'b41de9d0df57eddc76d26c102bac8a71', 1, 34, '{"job":"61e740a6c03c4e2d93ec5c47fdaf052d","fact":"release","revision":2,"event":"succeeded","stamp":1798557909941424,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8b25a871ade44ef7a4135b61369de4fc', 1, 35, '{"job":"06d801d60aad44fba60327914945e082","fact":"hour","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'c9aa75e5f169d1b470ecd3b9775d547c', 1, 15, '{"job":"d7a00afbf6f44a438318a06d603291e4","fact":"expiry","revision":1,"event":"created","stamp":1798557909575926,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in minutes.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"b2bde6\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"ebd9dcaa\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'f6d6ed910dcdc5111de66029e0b85c3f', 1, 16, '{"job":"6d01f852e95844f8ad1f7a63cd0e03e5","fact":"expiry","revision":2,"event":"updated","stamp":1798557909603608,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"43467d\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"11369cd8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '8b25a871ade44ef7a4135b61369de4fc', 1, 17, '{"job":"06d801d60aad44fba60327914945e082","fact":"hour","revision":1,"event":"created","stamp":1798557909624879,"record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"ties\":[\"[\\\"2d72de\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"LIFETIME\\\",1,1.0,\\\"5d17\\\",\\\"72ef26\\\",\\\"\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}],[0,\\\"issue_token\\\",0,0.6,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"e1a4f0ce\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '9b2efc9f2897a855f77ce19444fc01cf', 1, 18, '{"job":"3c817042c2584c10b3180ec099e17f72","fact":"module","revision":1,"event":"created","stamp":1798557909667944,"record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"ties\":[\"[\\\"e60c74\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"\\\",1,1.0,\\\"b222\\\",\\\"13b1611fe64972e9ece1af0f\\\",\\\"sign\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"c052b96d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '05728f309eeb4e325700c2fe95f84e91', 1, 19, '{"job":"6fda6cf139b1425da78d07fc332fbe1f","fact":"short","revision":1,"event":"created","stamp":1798557909679809,"record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a2a8a2b356a034817defcdb098e22027', 1, 20, '{"job":"5670c562fda64c9abfa0b102e0e758b1","fact":"long","revision":1,"event":"created","stamp":1798557909693584,"record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'f798d694e2cc250108d88e5b8732095a', 1, 21, '{"job":"e8d38cdbe072408db060eb0f8c56f3f9","fact":"old-port","revision":1,"event":"created","stamp":1798557909708273,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"crc\":\"545fad55\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'bbcce567e2959857622910b73deec361', 1, 22, '{"job":"c0ede742f4e9472b94407169c9152b9c","fact":"new-port","revision":1,"event":"created","stamp":1798557909720118,"record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a1a48db2758367d0182ba565613729ef', 1, 23, '{"job":"27e542a2cb9c490a9935dcb791212684","fact":"release","revision":1,"event":"created","stamp":1798557909732765,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"crc\":\"6034ba9c\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '4f35dae8f33857eb114f12c9cdc66c9f', 1, 24, '{"job":"9cda44dd9cbd45bd85db681d9df606a0","fact":"f-6cdfb0a8afb8","revision":1,"event":"created","stamp":1798557909743541,"record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '05984efe8f06ce1122de01a9929f3922', 1, 25, '{"job":"8b61079ff25841bb9033fa99ce3f29a4","fact":"any","revision":1,"event":"created","stamp":1798557909789231,"record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'df8ce71f20bb473885cb012afee9c51f', 1, 26, '{"job":"a10bdd5860194158b57e5e254642160f","fact":"gone","revision":1,"event":"created","stamp":1798557909812513,"record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a2cdc2504d87b6901fee9aad2f8d5f1b', 1, 27, '{"job":"2a2217f1f858460491e3361a970d4d8a","fact":"inferred","revision":1,"event":"created","stamp":1798557909826852,"record":"{\"content\":\"Nothing but `issue_token` may call `sign`.\",\"id\":\"inferred\",\"layer\":\"semantic\",\"ties\":[\"[\\\"4f9810\\\",\\\"de681b67\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,0.9,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"issu token issuetoken sign\\\",\\\"\\\",\\\"\\\",{}]],{\\\"issue_token\\\":1,\\\"sign\\\":1},[]]\"],\"crc\":\"7895696d\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'f7e2b3bc58203473a1a55cd9f71284f6', 1, 28, '{"job":"907a7a916198426e9f222ce8bc89638c","fact":"flake8","revision":1,"event":"created","stamp":1798557909839584,"record":"{\"content\":\"We lint with flake8.\",\"id\":\"flake8\",\"layer\":\"semantic\",\"crc\":\"4717c86b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '68237db5eeb4ef2e38d9693e617fa5fb', 1, 29, '{"job":"d14e10800c524c7292f214bbcca447b0","fact":"ruff","revision":1,"event":"created","stamp":1798557909851360,"record":"{\"content\":\"We lint with ruff.\",\"id\":\"ruff\",\"layer\":\"semantic\",\"crc\":\"a36fdebd\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '6c03d836df10b435024e6118403019e8', 1, 30, '{"job":"d14e10800c524c7292f214bbcca447b0 replaces 666c616b6538","fact":"flake8","revision":2,"event":"outdated","stamp":1798557909851360,"record":"{\"content\":\"We lint with flake8.\",\"id\":\"flake8\",\"layer\":\"semantic\",\"superseded_by\":\"ruff\",\"crc\":\"a50f1080\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '6f10fed55ee24408a801848d038e71d1', 1, 31, '{"job":"ffffdd08b981e69b-1875c3b93d90446f8e537693284845c9/0","fact":"gone","revision":2,"event":"forgotten","stamp":1798557909892951,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', '0f4e17c9a7a77651649e98313a5b2dfe', 1, 32, '{"job":"e71eeadad55b4b7e914a8ec46c7c5ae0","fact":"old-port","revision":2,"event":"outdated","stamp":1798557909908199,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '0695e1137e43cd143d2c9347554c8854', 1, 33, '{"job":"dd2221d1bbca4e1192240e950e25d479","fact":"hour","revision":2,"event":"confirmed","stamp":1798557909925641,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a1a48db2758367d0182ba565613729ef', 1, 36, '{"job":"27e542a2cb9c490a9935dcb791212684","fact":"release","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a2cdc2504d87b6901fee9aad2f8d5f1b', 1, 37, '{"job":"2a2217f1f858460491e3361a970d4d8a","fact":"inferred","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6f830221ed947dc5af9aa19db88dd57c', 1, 38, '{"job":"2d2decf6edfd4eb5adbcc98efc2366e6","fact":"long","status":"helpful","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '9b2efc9f2897a855f77ce19444fc01cf', 1, 39, '{"job":"3c817042c2584c10b3180ec099e17f72","fact":"module","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a2a8a2b356a034817defcdb098e22027', 1, 40, '{"job":"5670c562fda64c9abfa0b102e0e758b1","fact":"long","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'b41de9d0df57eddc76d26c102bac8a71', 1, 41, '{"job":"61e740a6c03c4e2d93ec5c47fdaf052d","fact":"release","status":"succeeded","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f6d6ed910dcdc5111de66029e0b85c3f', 1, 42, '{"job":"6d01f852e95844f8ad1f7a63cd0e03e5","fact":"expiry","status":"updated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '05728f309eeb4e325700c2fe95f84e91', 1, 43, '{"job":"6fda6cf139b1425da78d07fc332fbe1f","fact":"short","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '05984efe8f06ce1122de01a9929f3922', 1, 44, '{"job":"8b61079ff25841bb9033fa99ce3f29a4","fact":"any","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f7e2b3bc58203473a1a55cd9f71284f6', 1, 45, '{"job":"907a7a916198426e9f222ce8bc89638c","fact":"flake8","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '4f35dae8f33857eb114f12c9cdc66c9f', 1, 46, '{"job":"9cda44dd9cbd45bd85db681d9df606a0","fact":"f-6cdfb0a8afb8","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'df8ce71f20bb473885cb012afee9c51f', 1, 47, '{"job":"a10bdd5860194158b57e5e254642160f","fact":"gone","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'bbcce567e2959857622910b73deec361', 1, 48, '{"job":"c0ede742f4e9472b94407169c9152b9c","fact":"new-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '68237db5eeb4ef2e38d9693e617fa5fb', 1, 49, '{"job":"d14e10800c524c7292f214bbcca447b0","fact":"ruff","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6c03d836df10b435024e6118403019e8', 1, 50, '{"job":"d14e10800c524c7292f214bbcca447b0 replaces 666c616b6538","fact":"flake8","status":"outdated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'c9aa75e5f169d1b470ecd3b9775d547c', 1, 51, '{"job":"d7a00afbf6f44a438318a06d603291e4","fact":"expiry","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '0695e1137e43cd143d2c9347554c8854', 1, 52, '{"job":"dd2221d1bbca4e1192240e950e25d479","fact":"hour","status":"confirmed","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '0f4e17c9a7a77651649e98313a5b2dfe', 1, 53, '{"job":"e71eeadad55b4b7e914a8ec46c7c5ae0","fact":"old-port","status":"outdated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f798d694e2cc250108d88e5b8732095a', 1, 54, '{"job":"e8d38cdbe072408db060eb0f8c56f3f9","fact":"old-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6f10fed55ee24408a801848d038e71d1', 1, 55, '{"job":"ffffdd08b981e69b-1875c3b93d90446f8e537693284845c9/0","fact":"gone","status":"forgotten","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'd515557badd64baa93a1b762fbcafa09', 1, 56, '{"job":"ffffdd08b981e69b-f0209e0b61a546e782c1bb69fee94674/0","fact":"gone","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '5f82b5b7c896ff9bfe431aabd17da933', 1, 57, '{"job":"ffffdd08b981e69b-f0209e0b61a546e782c1bb69fee94674/1","fact":"old-port","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6769ca11397d2e856c7f3ba5ab77928e', 1, 58, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/0","fact":"any","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e33700eed318cfb36a7b225fc6916306', 1, 59, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/1","fact":"expiry","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '663fa7085f41c5833b52dfe18a0ba195', 1, 60, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/10","fact":"old-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '363b7e481acc047c9e8d949b1d522507', 1, 61, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/11","fact":"release","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '63cd3951e94e1d8b07a89fd4ec40ff55', 1, 62, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/12","fact":"ruff","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '557f03e7c4791e6ec3dafbd9db2bea8e', 1, 63, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/13","fact":"short","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'aa206952f7ba1df40e77500a95ecd895', 1, 64, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/2","fact":"f-6cdfb0a8afb8","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'db08747b7f8f0fe37cd9131cf9c2d06a', 1, 65, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/3","fact":"flake8","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '453671dfa3d1f6fb101245c34b4f9859', 1, 66, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/4","fact":"gone","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '81290cbcf3948de6ed66a60b341f3714', 1, 67, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/5","fact":"hour","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '482d3185729a5b0ee140d64674edb774', 1, 68, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/6","fact":"inferred","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '33f31c50ebcd92548360754f83b8b63e', 1, 69, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/7","fact":"long","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '00951238c0525b476d1719ce4f0ba9ca', 1, 70, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/8","fact":"module","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'b6da9b791963da8471b8ff1162de7986', 1, 71, '{"job":"ffffdd08b981e69b-fad48a7d090e448eb6609391432bd9dc/9","fact":"new-port","status":"published","revision":1}');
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
