from glia_workers.client.cli import thin_client
from glia_workers.client.cli.serving import answering_commands


def test_a_warm_process_answers_only_while_it_hears_from_the_server(
    line, ann, project, capsys, monkeypatch
):
    monkeypatch.setattr(thin_client, "_GREETING_SECONDS", 50)
    monkeypatch.setattr(thin_client, "_ANSWER_SECONDS", 50)
    recall = ["-C", str(project.root), "recall", "token"]
    with answering_commands(project):
        for fact in ("A token lasts an hour.", "The token is signed by the gateway."):
            ann.learn(fact)
            assert thin_client.run(recall)
            assert fact in capsys.readouterr().out
        line.cut("down")
        assert not thin_client.run([*recall, "--kind", "code"])
