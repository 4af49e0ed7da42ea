"""Short ways to describe an agent's events."""

from glia_workers import Occasion, Touch


def given(delivery):
    return [fact.id for fact in delivery.facts]


def start(memory, kind="start", conversation="c1", **more):
    return memory.deliver(Occasion(kind, "client", conversation, **more))


def prompt(memory, text, conversation=""):
    return memory.deliver(Occasion("prompt", "client", conversation, prompt=text))


def read(memory, path, conversation="c1", lines=None, **more):
    touches = (Touch(str(memory.root / path), lines),)
    return memory.deliver(Occasion("read", "client", conversation, touches=touches, **more))


def edit(memory, path, old, new, conversation="c1"):
    file = memory.root / path
    file.write_text(file.read_text().replace(old, new))
    touches = (Touch(str(file), written=(new,), removed=(old,)),)
    return memory.deliver(Occasion("edit", "client", conversation, touches=touches))
