"""Kinds of value of which one thing seldom has two, such as a path or a test runner."""

import re
from functools import cache

from glia_workers.core.cognition.claims import lexicon as claims
from glia_workers.core.hdm import tokens

# Products that do the same job. A name that is also a common word counts only with its capital.
_PRODUCTS = {
    "test runner": "jest vitest Mocha Jasmine Ava Karma pytest unittest Nose rspec minitest junit",
    "browser tests": "cypress Playwright selenium Puppeteer webdriverio testcafe",
    "installer": "npm yarn pnpm Bun",
    "python installer": "pip Poetry pipenv pdm uv conda Hatch",
    "bundler": "webpack vite Rollup esbuild Parcel rspack turbopack",
    "linter": "eslint tslint Biome oxlint flake8 pylint ruff",
    "formatter": "Prettier Black yapf autopep8 dprint",
    "logger": "winston pino bunyan structlog loguru log4j logback zerolog",
    "http client": "axios superagent httpx aiohttp urllib3",
    "runtime": "Node deno",
    "type checker": "mypy pyright Pyre",
    "build tool": "maven gradle bazel cmake meson",
    "sql server": "postgres postgresql mysql mariadb sqlite Oracle cockroachdb mongodb dynamodb",
    "warehouse": "bigquery Snowflake redshift clickhouse databricks",
    "cache": "redis memcached valkey",
    "broker": "kafka rabbitmq sqs nats Pulsar activemq kinesis",
    "task queue": "Celery sidekiq resque rq dramatiq bullmq",
    "search": "elasticsearch opensearch solr meilisearch algolia typesense",
    "ci": "jenkins circleci travis buildkite teamcity Drone",
    "forge": "github gitlab bitbucket gitea",
    "cloud": "aws gcp azure heroku vercel netlify digitalocean hetzner",
    "provisioning": "terraform pulumi cloudformation opentofu cdk",
    "proxy": "nginx Apache Caddy traefik haproxy Envoy",
    "app server": "gunicorn uwsgi uvicorn hypercorn Puma Unicorn",
    "web framework": "django Flask fastapi Rails Express fastify koa nestjs laravel Phoenix",
    "ui framework": "React vue Angular angularjs svelte Ember preact Flutter",
    "state": "redux zustand mobx Recoil jotai pinia vuex",
    "orm": "prisma Drizzle typeorm sequelize sqlalchemy peewee",
    "errors": "Sentry bugsnag rollbar honeybadger",
    "monitoring": "datadog prometheus dynatrace splunk",
    "paging": "pagerduty opsgenie victorops",
    "mail": "mailgun sendgrid Postmark ses mailchimp",
    "payments": "Stripe adyen braintree mollie",
    "identity": "auth0 okta keycloak cognito",
    "tracker": "jira Linear trello asana youtrack",
    "wiki": "Confluence Notion",
    "docs": "Sphinx mkdocs docusaurus hugo jekyll",
    "password hash": "bcrypt scrypt argon2 argon2id pbkdf2",
    "digest": "md5 sha1 sha256 sha512 blake2 blake3",
    "language": "python java kotlin Go golang Rust Ruby php typescript javascript Swift scala "
    "Elixir c# c++",
    "currency": "USD EUR GBP CHF JPY",
    "licence": "mit bsd gpl agpl lgpl mpl",
}
_NAMED = {name: kind for kind, names in _PRODUCTS.items() for name in names.split()}
_CLASSES = ("indent", "order", "case", "line end", "zone", "format", "weekday", "byte order")
_NAMED |= {word: kind for word, kind in claims.CLASSES.items() if kind in _CLASSES}
_NAMED |= {f"{word}s": kind for word, kind in _NAMED.items() if kind == "weekday"}
_SHAPES = re.compile(
    r"(?P<url>\w+://.+|[\w.-]+\.(?:com|org|net|io|dev|internal|local)(?:[:/].*)?)"
    r"|(?P<email>[\w.+-]+@[\w.-]+\.\w+)"
    r"|(?P<colour>#[0-9a-fA-F]{6}|#[0-9a-fA-F]{3})"
    r"|(?P<ordinal>\d\d?(?:st|nd|rd|th))"
    r"|(?P<channel>#[a-z][\w-]+)"
    r"|(?P<region>[a-z]{2,12}-(?:north|south|east|west|central)[a-z]*-?\d)"
    r"|(?P<command>\S+ .+|\./\S+)"
    r"|(?P<path>\S*/\S*|[\w.-]*\.(?:py|[jt]sx?|json|toml|ya?ml|cfg|ini|md|txt|sh|go|rs|rb|env))"
)
SHAPES = frozenset(_SHAPES.groupindex)  # the kinds that are known by their form, not by name


def kind_of(word: str) -> str:
    """Return the kind of value that a word or a span of code is, or "" if that is not known."""
    if kind := _NAMED.get(word) or _NAMED.get(word.lower()):
        return kind
    shape = None if word.isalpha() else _SHAPES.fullmatch(word)
    return (shape and shape.lastgroup) or ""


def terms_of_rivals(terms: list[str]) -> list[str]:
    """Return the search terms of the products that do the job of one that these terms name."""
    alike = (each for each in _terms_by_kind() if not each.isdisjoint(terms))
    return sorted(term for each in alike for term in each if term not in terms)


@cache
def _terms_by_kind() -> list[frozenset[str]]:
    return [
        frozenset(tokens.terms(name)[-1] for name in names.split()) for names in _PRODUCTS.values()
    ]
