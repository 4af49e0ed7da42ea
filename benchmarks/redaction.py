"""python -m benchmarks.redaction [REPOSITORY ...] [--against CHECKOUT] [--show]

Both error rates of redaction: how many generated secrets it misses, and how many lines it changes
in repositories that hold no secret. CHECKOUT is another release's folder or its redaction.py, whose
rules are measured beside ours. --show prints each miss and changed line.
"""

import argparse
import random
import runpy
import string
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.ranking import scores
from glia_workers.core.text.decoding import decode
from glia_workers.core.text.redaction import is_secret_file, redact

Rules = dict[str, Callable[[str], str]]

DRAWS = 20  # values of each kind for each syntax
LARGEST_FILE = 1_000_000
ALPHANUMERIC = string.ascii_letters + string.digits
WORDS = [
    "amber",
    "basket",
    "copper",
    "dragon",
    "ember",
    "falcon",
    "garden",
    "harbor",
    "island",
    "jungle",
    "meadow",
    "winter",
]

# In each, § stands for the secret. These take a password, which people may also choose.
PASSWORDS = {
    "URLs": [
        "postgres://app:§@db.internal:5432/app",
        "smtp://me@mail.test:§@relay.test",
        "redis://:§@cache:6379/0",
        "app:§@tcp(db:3306)/app",
        "https://host.test/login?user=ann&password=§&next=home",
        "Server=db;User Id=sa;Password=§;Encrypt=true",
    ],
    "Configuration": [
        "DB_PASS=§",
        "export DB_PASSWORD_PROD='§'",
        "  password: §",
        "spring.datasource.password=§",
        '{"dbPassword": "§"}',
        r"{\"password\": \"§\"}",
        'smtp_pwd = "§"',
        "<password>§</password>",
        '<add key="AdminPassword" value="§"/>',
        "- name: DB_PASSWORD\n  value: §",
        'variable "db_password" {\n  default = "§"\n}',
        "ENV MYSQL_ROOT_PASSWORD §",
    ],
    "Code": [
        "define('DB_PASSWORD', '§');",
        'connect(host, password="§")',
        'source.setPassword("§");',
        'const password: string = "§";',
        'os.getenv("DB_PASSWORD", "§")',
        'requests.get(url, auth=("ann", "§"))',
        "CREATE ROLE app LOGIN PASSWORD '§';",
        "CREATE USER app IDENTIFIED BY '§';",
    ],
    "Commands": [
        "mysql --user app --password § shop",
        "mysqldump -u app -p§ shop",
        "curl -u ann:§ https://host.test",
        "docker login -u ann -p § registry.test",
        "redis-cli -h cache -a § ping",
        "sshpass -p '§' ssh host",
    ],
    "Prose": [
        "The password is §.",
        "The password for the staging database is § for now.",
        "**Password:** §",
        "I changed the admin password to `§`",
        "| Password | § |",
    ],
}
# These take a token, which is always generated.
TOKENS = {
    "URLs": ["https://§@git.test/repo.git", "https://host.test/v1?api_key=§&page=2"],
    "Configuration": ["OPENAI_KEY=§", "client_secret: §", '"accessToken": "§"', "GH_PAT=§"],
    "Headers": [
        "Authorization: token §",
        "Authorization: Bearer §",
        'curl -H "X-Api-Key: §" host.test',
        "Cookie: theme=dark; sid=§",
    ],
    "Commands": ["deploy --token §", "aws configure set aws_secret_access_key §"],
    "Prose": ["My API key is §", "Use the token § for staging."],
}
PREFIXES = "ghp_ glpat- xoxb- xapp- shpat_ hvs. gsk_ sk-ant- sk_live_ hf_ dop_v1_ AIza npm_ xai-"


def drawn(chance: random.Random, alphabet: str, length: int) -> str:
    return "".join(chance.choices(alphabet, k=length))


def generated(chance: random.Random) -> list[str]:
    """Return one value of each kind that a program generates."""
    return [
        drawn(chance, ALPHANUMERIC, 16),
        drawn(chance, "0123456789abcdef", 32),
        drawn(chance, ALPHANUMERIC + "-_", 43),
        drawn(chance, ALPHANUMERIC, 600),
    ]


def chosen(chance: random.Random) -> list[str]:
    """Return one value of each kind that only a password has."""
    first, second = chance.sample(WORDS, 2)
    return [
        f"{first.title()}{chance.randrange(10, 3000)}!",
        f"{first}{chance.randrange(10, 100)}{second}",
        f"{first.title()}ü{chance.randrange(10, 100)}ß{second}",
        drawn(chance, ALPHANUMERIC, 1)
        + drawn(chance, ALPHANUMERIC + "!#%^*+-_()[]{}", 14)
        + drawn(chance, ALPHANUMERIC, 1),
    ]


def planted(seed: int) -> Iterator[tuple[str, str, str]]:
    """Yield a group's name, a text, and the secret in that text."""
    chance = random.Random(seed)
    for _ in range(DRAWS):
        for syntaxes, kinds in ((PASSWORDS, (generated, chosen)), (TOKENS, (generated,))):
            for group, templates in syntaxes.items():
                for template in templates:
                    for secret in (value for kind in kinds for value in kind(chance)):
                        yield group, template.replace("§", secret), secret
        for prefix in PREFIXES.split():
            secret = drawn(chance, ALPHANUMERIC, 40)
            yield "Prefixes", f"Try {prefix}{secret} next.", secret


def is_missed(secret: str, redacted: str) -> bool:
    """Return whether any eight characters in a row of a secret are left."""
    return any(secret[start : start + 8] in redacted for start in range(max(len(secret) - 7, 1)))


def misses(rules: Rules, seed: int, show: bool) -> Iterator[list[str]]:
    """Yield a row for each group of syntaxes, and one for all."""
    cases = list(planted(seed))
    for group in [*dict.fromkeys(group for group, _, _ in cases), "All"]:
        some = [(text, secret) for name, text, secret in cases if group in (name, "All")]
        missed = [[t for t, s in some if is_missed(s, rule(t))] for rule in rules.values()]
        if show and group == "All":
            print(*(repr(text[:200]) for text in missed[0]), sep="\n")
        yield [group, f"{len(some):,}", *(f"{len(m):,} ({len(m) / len(some):.1%})" for m in missed)]


def texts_of(repository: Path) -> Iterator[tuple[Path, str]]:
    """Yield the text files of a folder, but for git's own and those that are never read."""
    for path in sorted(repository.rglob("*")):
        is_read = path.is_file() and ".git" not in path.parts and not is_secret_file(path.name)
        if is_read and path.stat().st_size <= LARGEST_FILE and (text := decode(path.read_bytes())):
            yield path, text


def changes(rules: Rules, repository: Path, show: bool) -> list[str]:
    """Return a repository's lines, and for each set of rules the lines changed and the time."""
    lines, changed, seconds = 0, dict.fromkeys(rules, 0), dict.fromkeys(rules, 0.0)
    for path, text in texts_of(repository):
        lines += text.count("\n")
        for name, rule in rules.items():
            started = time.process_time()
            redacted = rule(text)
            seconds[name] += time.process_time() - started
            pairs = zip(text.split("\n"), redacted.split("\n"), strict=True)
            for number, (before, after) in enumerate(pairs, 1):
                changed[name] += before != after
                if show and before != after and rule is redact:
                    print(f"{path}:{number}\n  - {before.strip()[:200]}\n  + {after.strip()[:200]}")
    cells = (f"{changed[name]:,} in {seconds[name]:.2f} s" for name in rules)
    return [repository.name, f"{lines:,}", *cells]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    rules: Rules = {"These rules": redact}
    if given.against:
        module = next(given.against.glob("glia_workers/**/redaction.py"), given.against)
        if not module.is_file():
            parser.error(f"{given.against} holds no redaction.py")
        rules["The other release"] = runpy.run_path(str(module))["redact"]
    rows = list(misses(rules, given.seed, given.show))
    scores.table("Secrets missed", ["Syntax", "Secrets", *rules], rows)
    if rows := [changes(rules, folder, given.show) for folder in given.repositories]:
        scores.table("Lines changed", ["Repository", "Lines", *rules], rows)


if __name__ == "__main__":
    main()
