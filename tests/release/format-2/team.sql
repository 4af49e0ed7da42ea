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
INSERT INTO public.glia_commits VALUES (1, 1, '03619867a27becc8');
INSERT INTO public.glia_format VALUES (2);
INSERT INTO public.glia_projects OVERRIDING SYSTEM VALUE VALUES (1, 'stored', 1, 1, 1798552676774863, 14, 14);
INSERT INTO public.glia_rows VALUES (1, 'fact', 'c955506fc1ccc8df3d686e53ba359c25', 1, 1, '{"id":"expiry","revision":2,"confirmations":0,"first_stamp":1798552676574199,"stamp":1798552676597204,"writes":3,"live":1,"ancestors":"","published":1,"tick":1,"likeness":"bfb0bfd88dfe089f0d12ecf1e40192af","record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"43467d\\\",\\\"\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"8f28be37\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '120970d812836f19888625587a4606a5', 1, 2, '{"id":"module","revision":1,"confirmations":0,"first_stamp":1798552676624094,"stamp":1798552676624094,"writes":2,"live":1,"ancestors":"","published":1,"tick":3,"likeness":"6197eca881a8d122b930948cd9f34139","record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"ties\":[\"[\\\"e60c74\\\",\\\"\\\",[\\\"auth.py\\\"],[[0,\\\"\\\",1,1.0,\\\"b222\\\",\\\"13b1611fe64972e9ece1af0f\\\",\\\"sign\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"43b6e80f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'f9b0078b5df596d2ea19010c001bbd00', 1, 3, '{"id":"short","revision":1,"confirmations":0,"first_stamp":1798552676629527,"stamp":1798552676629527,"writes":2,"live":1,"ancestors":"","published":1,"tick":4,"likeness":"8428023082940f12741f030bd749a1e7","record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'fc66f021c67d064c1490a12b5a4d4d2f', 1, 4, '{"id":"long","revision":1,"confirmations":0,"first_stamp":1798552676635470,"stamp":1798552676635470,"writes":2,"live":1,"ancestors":"","published":1,"tick":5,"likeness":"cb3c3d81db25716a2025a7901a1ef83b","record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '12ac21d4ef124c9640de76be4e0a2cc9', 1, 5, '{"id":"new-port","revision":1,"confirmations":0,"first_stamp":1798552676647521,"stamp":1798552676647521,"writes":2,"live":1,"ancestors":"","published":1,"tick":7,"likeness":"151b1213575bd6835e76605387a2acc7","record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a5c63dd9fa32754bccd232c6f95e5286', 1, 6, '{"id":"f-6cdfb0a8afb8","revision":1,"confirmations":0,"first_stamp":1798552676657974,"stamp":1798552676657974,"writes":2,"live":1,"ancestors":"","published":1,"tick":9,"likeness":"e20eec6c4ac0634108483af670aad6c7","record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'd6a7cd2a7371b1a15d543196979ff74f', 1, 7, '{"id":"any","revision":1,"confirmations":0,"first_stamp":1798552676671318,"stamp":1798552676671318,"writes":2,"live":1,"ancestors":"","published":1,"tick":10,"likeness":"01f703ccc75ee9f3656b252dc58d5972","record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '283bb9deef02e6843abfb538efa1eca7', 1, 8, '{"id":"gone","revision":2,"confirmations":0,"first_stamp":1798552676679493,"stamp":1798552676704958,"writes":4,"live":0,"ancestors":"0-e2504424ed009362e4 009362e4:54f92004.1.b0a8e2,dab1a597.1.8cfd8b","published":1,"tick":10,"likeness":"ec9d752622b521e3c2cd5645a20c3156","record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '47ca70512466bd01bfdd64bdeafeb23e', 1, 9, '{"id":"old-port","revision":2,"confirmations":0,"first_stamp":1798552676641723,"stamp":1798552676713064,"writes":4,"live":1,"ancestors":"0-68cbb7891f2669e14b 2669e14b:54f92004.1.e57d1c,dab1a597.1.8cfd8b","published":1,"tick":6,"likeness":"b320b1f554a4d3a952dc54edb29c378d","record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', '9ac0add475dd38e6ab3a3fb5ab4579c8', 1, 10, '{"id":"hour","revision":2,"confirmations":1,"first_stamp":1798552676610725,"stamp":1798552676725271,"writes":3,"live":1,"ancestors":"","published":1,"tick":2,"likeness":"e35f36b061c95fe148257047aca966bd","record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"ties\":[\"[\\\"2d72de\\\",\\\"\\\",[\\\"auth.py\\\"],[[0,\\\"LIFETIME\\\",1,1.0,\\\"5d17\\\",\\\"72ef26\\\",\\\"\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"41b94fbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'fact', 'a4d451ec23463726f72c43d64c710968', 1, 11, '{"id":"release","revision":2,"confirmations":0,"first_stamp":1798552676652991,"stamp":1798552676731055,"writes":3,"live":1,"ancestors":"","published":1,"tick":8,"likeness":"2668350518c5e28d3e7c27f9fc6461ed","record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'e0c903d0cb011ceea55d2ca5bfa0689f', 1, 12, '{"job":"ddc0839294fd4eea9731572e2e75fc3c","fact":"expiry","revision":1,"event":"created","stamp":1798552676574199,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in minutes.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"b2bde6\\\",\\\"\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"9e46e2c4\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '0e0631b80ee9e3f901e6e205f34fbe78', 1, 13, '{"job":"31fd7abfa96349c4a7515eea1ba6cf71","fact":"expiry","revision":2,"event":"updated","stamp":1798552676597204,"record":"{\"about\":\"auth.py:issue_token\",\"anchors\":[\"bb33447e8060\"],\"content\":\"Token expiry is in seconds.\",\"id\":\"expiry\",\"layer\":\"semantic\",\"pinned\":true,\"source\":\"review\",\"tags\":[\"auth\"],\"ties\":[\"[\\\"43467d\\\",\\\"\\\",[\\\"auth.py\\\"],[[0,\\\"issue_token\\\",1,1.0,\\\"cfd0\\\",\\\"13b1611fe6499ece1af0ff26\\\",\\\"token\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"8f28be37\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '6c23f210d602304f8a10ae4d7aa32a26', 1, 14, '{"job":"5d5ca3fbec204d9594aca31794e11bca","fact":"hour","revision":1,"event":"created","stamp":1798552676610725,"record":"{\"about\":\"auth.py:LIFETIME\",\"anchors\":[\"deb7867125f2\"],\"content\":\"A token lasts an hour.\",\"id\":\"hour\",\"layer\":\"semantic\",\"links\":[\"expiry\"],\"ties\":[\"[\\\"2d72de\\\",\\\"\\\",[\\\"auth.py\\\"],[[0,\\\"LIFETIME\\\",1,1.0,\\\"5d17\\\",\\\"72ef26\\\",\\\"\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"41b94fbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a77c3ae1a6e4d85b2a74f22d3bd68c75', 1, 45, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/7","fact":"new-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '198fc9f1d5879c7578d8e337b5257ab1', 1, 46, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/8","fact":"old-port","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a00f093edce33b856a01a470e64fdcfe', 1, 15, '{"job":"4188553b75c34fc7b0df8588222723fd","fact":"module","revision":1,"event":"created","stamp":1798552676624094,"record":"{\"about\":\"auth.py\",\"anchors\":[\"3b5331a5276d issuetoken lifetim return\"],\"content\":\"This module signs.\",\"expires\":\"2999-01-01\",\"id\":\"module\",\"layer\":\"semantic\",\"ties\":[\"[\\\"e60c74\\\",\\\"\\\",[\\\"auth.py\\\"],[[0,\\\"\\\",1,1.0,\\\"b222\\\",\\\"13b1611fe64972e9ece1af0f\\\",\\\"sign\\\",\\\"\\\",\\\"\\\",{\\\"LIFETIME\\\":\\\"3600\\\"}]],{},[]]\"],\"crc\":\"43b6e80f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'aea352d0d99e57de2aa07de9a953e886', 1, 16, '{"job":"0eb108563a294413bebcdd2833fa6c09","fact":"short","revision":1,"event":"created","stamp":1798552676629527,"record":"{\"content\":\"The timeout is 30 seconds.\",\"id\":\"short\",\"layer\":\"semantic\",\"crc\":\"7f3cd11f\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a359478b00799729ec5c81d05969c0bb', 1, 17, '{"job":"eb70215c97244dd795c42501a77c1a8b","fact":"long","revision":1,"event":"created","stamp":1798552676635470,"record":"{\"claims\":[\"retries=3\"],\"content\":\"The timeout is 60 seconds.\",\"id\":\"long\",\"layer\":\"semantic\",\"crc\":\"c342ecd5\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '1042730cdb4b5c73a9480b72ccf3c622', 1, 18, '{"job":"ecd477b2a5274653995c5c7c06c46630","fact":"old-port","revision":1,"event":"created","stamp":1798552676641723,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"crc\":\"545fad55\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'e6faac65e2548057192c18748bf360ca', 1, 19, '{"job":"b2d11bbb324e4ae894ebbdc911cb923b","fact":"new-port","revision":1,"event":"created","stamp":1798552676647521,"record":"{\"content\":\"The port is 81.\",\"id\":\"new-port\",\"layer\":\"semantic\",\"crc\":\"982becbb\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '1c543b098676f358ce1934a82b54c18d', 1, 20, '{"job":"a84aa22c9f6343d18523b472bcf4fff8","fact":"release","revision":1,"event":"created","stamp":1798552676652991,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"crc\":\"6034ba9c\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '981904e0a4c140c1bdd6a222d8f27434', 1, 21, '{"job":"332b25b6138141029fd2a5d5c926cba8","fact":"f-6cdfb0a8afb8","revision":1,"event":"created","stamp":1798552676657974,"record":"{\"at\":\"2026-01-02\",\"author\":\"ci\",\"content\":\"It broke.\",\"id\":\"f-6cdfb0a8afb8\",\"layer\":\"episodic\",\"outcome\":\"mended\",\"session\":\"s\",\"crc\":\"4e5e07f7\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'bbcd60a1d4c84c1569a38f87a3f021b1', 1, 22, '{"job":"b38a26b13c7e4da5b2ffd262af192dfe","fact":"any","revision":1,"event":"created","stamp":1798552676671318,"record":"{\"content\":\"Сервер хранит 数据库. Zoë 🦭\",\"extra\":{\"ticket\":[7]},\"id\":\"any\",\"layer\":\"semantic\",\"crc\":\"d277683b\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '65bd83f52359d75e1461da595f362f17', 1, 23, '{"job":"fb72e82797574afe90bb15ab40a1cc95","fact":"gone","revision":1,"event":"created","stamp":1798552676679493,"record":"{\"content\":\"A mistake.\",\"id\":\"gone\",\"layer\":\"semantic\",\"crc\":\"a6f26357\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'e9029c1088394d2bff5a434d5664f2f9', 1, 24, '{"job":"643ec2261ae8af07-7feba7f114ad4018b2d158f635bbb7c3/0","fact":"gone","revision":2,"event":"forgotten","stamp":1798552676704958,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', 'a32808653c4a6c9895a366bf15b4d1e7', 1, 25, '{"job":"cc990c212bd14c338eec0fd9787955e1","fact":"old-port","revision":2,"event":"outdated","stamp":1798552676713064,"record":"{\"content\":\"The port is 80.\",\"id\":\"old-port\",\"layer\":\"semantic\",\"superseded_by\":\"new-port\",\"crc\":\"7c6d73c8\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'event', '9d2c3aeb2dfb00962f22996048c8f45e', 1, 26, '{"job":"8757f296ac3840d7b1e730949114f9e9","fact":"hour","revision":2,"event":"confirmed","stamp":1798552676725271,"record":null}');
INSERT INTO public.glia_rows VALUES (1, 'event', '42b7f3150d13d1177db483d20e6a9959', 1, 27, '{"job":"1b4790f023c6469b9def49e53d5540bb","fact":"release","revision":2,"event":"succeeded","stamp":1798552676731055,"record":"{\"content\":\"Release\\n1. Tag\\n2. Push\",\"id\":\"release\",\"layer\":\"procedural\",\"successes\":1,\"crc\":\"53afb56a\"}"}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'aea352d0d99e57de2aa07de9a953e886', 1, 28, '{"job":"0eb108563a294413bebcdd2833fa6c09","fact":"short","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '42b7f3150d13d1177db483d20e6a9959', 1, 29, '{"job":"1b4790f023c6469b9def49e53d5540bb","fact":"release","status":"succeeded","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '0e0631b80ee9e3f901e6e205f34fbe78', 1, 30, '{"job":"31fd7abfa96349c4a7515eea1ba6cf71","fact":"expiry","status":"updated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '981904e0a4c140c1bdd6a222d8f27434', 1, 31, '{"job":"332b25b6138141029fd2a5d5c926cba8","fact":"f-6cdfb0a8afb8","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a00f093edce33b856a01a470e64fdcfe', 1, 32, '{"job":"4188553b75c34fc7b0df8588222723fd","fact":"module","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '6c23f210d602304f8a10ae4d7aa32a26', 1, 33, '{"job":"5d5ca3fbec204d9594aca31794e11bca","fact":"hour","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e9029c1088394d2bff5a434d5664f2f9', 1, 34, '{"job":"643ec2261ae8af07-7feba7f114ad4018b2d158f635bbb7c3/0","fact":"gone","status":"forgotten","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e99d8c67ff385a703a46c5d40746eda7', 1, 35, '{"job":"643ec2261ae8af07-8b2c5040fd0346c488484a4c02e26aec/0","fact":"gone","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '1ef84f2c3f170d26eec582eaa2640f99', 1, 36, '{"job":"643ec2261ae8af07-8b2c5040fd0346c488484a4c02e26aec/1","fact":"old-port","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '8f860084b05cd9f89cdfacb6d18a4f0c', 1, 37, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/0","fact":"any","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '68fec2009ffe743c07677ccfe5d64f56', 1, 38, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/1","fact":"expiry","status":"published","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'c86af05ad738f6e9bcad89c31235547e', 1, 39, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/10","fact":"short","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '4de1c35f7a478ccc3292fd411ec5fb7f', 1, 40, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/2","fact":"f-6cdfb0a8afb8","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '91c8d412daff6877247061aab697f817', 1, 41, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/3","fact":"gone","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '788cb8af73f297a98d4366dbb2ee233d', 1, 42, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/4","fact":"hour","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '660b5da18aec1cbeed0d173e69329566', 1, 43, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/5","fact":"long","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'f0ac1bd31a0379622337617574ddb76b', 1, 44, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/6","fact":"module","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '1126af91fe4f734e06ccf5abce92997c', 1, 47, '{"job":"643ec2261ae8af07-ee77e30d583d40a2a1a23701de526a5e/9","fact":"release","status":"published","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '9d2c3aeb2dfb00962f22996048c8f45e', 1, 48, '{"job":"8757f296ac3840d7b1e730949114f9e9","fact":"hour","status":"confirmed","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', '9d7ef43b0dd14f0da097427ff1e8ce90', 1, 49, '{"job":"9976ae4f24364c3ba96d745c439f83b5","fact":"long","status":"helpful","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '1c543b098676f358ce1934a82b54c18d', 1, 50, '{"job":"a84aa22c9f6343d18523b472bcf4fff8","fact":"release","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e6faac65e2548057192c18748bf360ca', 1, 51, '{"job":"b2d11bbb324e4ae894ebbdc911cb923b","fact":"new-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'bbcd60a1d4c84c1569a38f87a3f021b1', 1, 52, '{"job":"b38a26b13c7e4da5b2ffd262af192dfe","fact":"any","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a32808653c4a6c9895a366bf15b4d1e7', 1, 53, '{"job":"cc990c212bd14c338eec0fd9787955e1","fact":"old-port","status":"outdated","revision":2}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'e0c903d0cb011ceea55d2ca5bfa0689f', 1, 54, '{"job":"ddc0839294fd4eea9731572e2e75fc3c","fact":"expiry","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', 'a359478b00799729ec5c81d05969c0bb', 1, 55, '{"job":"eb70215c97244dd795c42501a77c1a8b","fact":"long","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '1042730cdb4b5c73a9480b72ccf3c622', 1, 56, '{"job":"ecd477b2a5274653995c5c7c06c46630","fact":"old-port","status":"created","revision":1}');
INSERT INTO public.glia_rows VALUES (1, 'job', '65bd83f52359d75e1461da595f362f17', 1, 57, '{"job":"fb72e82797574afe90bb15ab40a1cc95","fact":"gone","status":"created","revision":1}');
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
