"""The stores that one project reads and writes."""

from glia_workers.core.project import SCOPES, Project
from glia_workers.core.store import durable
from glia_workers.core.store.facts import FactStore
from glia_workers.core.store.index import Index


class Stores:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.index = Index(project.index)
        self.facts = {
            scope: FactStore(project.store(scope), scope, project.backups(scope))
            for scope in SCOPES
        }

    def existing_facts(self) -> list[FactStore]:
        return [store for store in self.facts.values() if store.exists()]

    def writable_facts(self, scope: str) -> FactStore:
        """A scope's store, created if it is missing."""
        store = self.facts[scope]
        if scope == "global":
            with durable.reporting(f"create {self.project.home}"):
                self.project.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        store.create()
        return store

    def close(self) -> None:
        self.index.close()
        for store in self.facts.values():
            store.close()
