"""Finding the tokens that providers mark with a prefix, and private keys."""

import re
import string
from collections.abc import Iterator

from glia_workers.core.text.credentials.randomness import is_random
from glia_workers.core.text.credentials.values import Span

# Prefixes that are followed by letters, digits, `_` and `-`. Lengths are left open, as providers
# change them. What follows must look random, which spares names such as `hf_hub_download`.
_PREFIXES = {
    "OpenAI, Anthropic, OpenRouter and others": r"sk-|sess-",
    "other providers of models": r"gsk_|xai-|pplx-|r8_|hf_|api_org_|nvapi-|fw_|csk-|tgp_v1_",
    "services for agents": r"tvly-|pcsk_|lsv2_(?:pt|sk)_|jina_|fc-(?=[0-9a-f]{32})|llx-|e2b_",
    "GitHub": r"gh[pousr]_|github_pat_",
    "GitLab": r"gl(?:pat|dt|rt|rtr|ptt|cbt|ft|ffct|imt|oas|soat|agent|wt)-|GR1348941",
    "Atlassian": r"ATATT|ATCTT|ATBB|BBDC-",
    "Slack": r"xox[a-z]-|xapp-|xwfp-",
    "Google": r"AIza|GOCSPX-|1//0",
    "Stripe and others": r"[sr]k_|whsec_",
    "other payments": r"shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|FLWSECK[-_]|shippo_|EZ[AT]K|duffel_",
    "registries": r"npm_|pypi-|rubygems_|dckr_[po]at_|CLOJARS_|AKCp|cmVmdGtu|oy2(?=[a-z0-9]{43})",
    "hosting": r"do[opr]_v1_|HRKU-|fo1_|nf[pcoub]_|rnd_|vc[pkiar]_|cf(?:ut|at|k)_|LTAI|tskey-",
    "databases": r"sbp_|sb_secret_|pscale_(?:tkn|pw|oauth)_|dapi(?=[0-9a-f]{32})|napi_|AVNS_|npg_",
    "monitoring": r"glsa_|NR(?:AK|AA|II|IQ|RA)-|sntryu_|phx_|sq[uap]_|dd(?:api|app)_",
    "building": r"CCIP(?:AT|RJ)_|bk[ua][at]_|pul-|pnu_|sgp_|PMAK-|rdme_",
    "mail": r"xkeysib-|xsmtpsib-|re_(?=[A-Za-z0-9]{8}_)|key-(?=[0-9a-f]{32})|SK(?=[0-9a-f]{32}\b)",
    "workplaces": r"lin_(?:api|oauth)_|ntn_|secret_(?=[A-Za-z0-9]{40})|fig[dur]_|pat-[a-z]{2}\d-",
    "Meta and Square": r"(?<![+/])EAA(?=[A-Za-z0-9_-]{60})",
    "age and OpenShift": r"AGE-SECRET-KEY-|sha256~",
    "any that names its kind": r"[a-z]{2,12}_(?:sk|pat|secret|token|apikey)_",
}
# Prefixes after which the token may also hold `.`, or the signs of base64.
_DOTTED = (
    r"ya29\.|hv[sbr]\.|SG\.|dp\.(?:pt|st|ct|sa|scim|audit)\.|dt0[cs]\d\d\.|sk\.(?=eyJ)"
    r"|sl\.(?=\S{60})|xoxe\.|pat(?=[A-Za-z0-9]{14}\.[0-9a-f]{64})|glpat-|glrt-"
)
_BASE64 = r"glc_|sntrys_|ops_(?=eyJ)|fm[12][ar]?_|ABSK|bedrock-api-key-|ATATT|eyJrIjoi"
# Shapes that need no test of randomness.
_WHOLE = (
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",  # AWS
    r"gh[pousr]_[A-Za-z0-9]{36,}+",
    r"eyJ[\w-]{8,2000}+\.(?:eyJ[\w-]{8,}+\.[\w-]{8,}+|[\w-]*+(?:\.[\w-]{16,}+){3})",  # JWT and JWE
    r"\d{8,12}:AA[\w-]{30,}+|(?<=/)bot\d{8,12}:AA[\w-]{30,}+",  # Telegram
    r"[MNO][A-Za-z\d]{22,27}\.[\w-]{6}\.(?=[a-zA-Z_-]{0,30}\d)[\w-]{27,}+",  # Discord
    r"[\w~.]{3}\dQ~[\w~.-]{30,}+",  # Microsoft Entra
    r"[A-Za-z0-9]{14}\.atlasv1\.[\w-]{40,}+",  # HCP Terraform
    r"hooks\.slack\.com/(?:services|workflows|triggers)/[A-Za-z0-9/]{20,}+",
    r"discord(?:app)?\.com/api/webhooks/\d++/[\w-]{30,}+",
    r"LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFU|FQyBQUklWQVRF|PUEVOU1NI)[\w+/]++=*+",  # PEM
)
_TOKEN = re.compile(
    rf"(?<![A-Za-z0-9](?<!\\[nt])(?<!%3D)(?<!%20))(?:{'|'.join(_WHOLE)}"
    rf"|(?:{_DOTTED})(?P<dotted>[\w-]{{2,}}+(?:\.[\w-]++)*+)"
    rf"|(?:{_BASE64})(?P<base64>[\w+/=-]{{30,}}+)"
    rf"|(?:{'|'.join(_PREFIXES.values())})(?P<plain>[\w-]{{12,}}+))",
    re.ASCII,
)
_SHORTEST_BODY = 16

# `_TOKEN` is slow, so it is tried only on long words in which a letter follows a digit, or that
# hold many letters in a row. Both are found as literals, in a copy of the text that has `a` for
# each letter, `0` for each digit, `_` for each sign that a token can hold, and else a space.
_CLASSES = {"a": string.ascii_letters + "-", "0": string.digits, "_": "_./+=:~"}
_MASK = bytes(
    ord(next((name for name, some in _CLASSES.items() if chr(byte) in some), " "))
    for byte in range(256)
)
_SIGNS_OF_A_TOKEN = (re.compile(b"0a"), re.compile(b"a" * 20))
_SHORTEST_TOKEN = 19
_LIKE_A_NAME = re.compile(
    r"(?:[_./:=+~-]|[A-Z]?[a-z]{2,14}+(?![a-z])|(?<![A-Z])[A-Z]{2,10}(?![a-z]))++"
)

# The body is base64 with line ends, real or escaped, and the quoting that source code adds.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?>(?:(?!-----).){0,200}?[A-Za-z0-9+/]{20})(?:(?!-----).){0,20000}+"
    r"-----END [A-Z0-9 ]+-----"
    r"|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{20,}+)+)",
    re.DOTALL,
)
_LINE_OF_KEY = re.compile(r"\\.|([A-Za-z0-9+/]{16,}+=*+|[A-Za-z0-9+/]++=++)|[A-Za-z0-9+/]++")


def find(text: str, lowered: str) -> Iterator[Span]:
    """Yield the tokens and private keys. `lowered` is the text in lower case ASCII."""
    for start, end in _long_words(lowered.encode().translate(_MASK)):
        if not _LIKE_A_NAME.fullmatch(text, start, end):
            yield from (t.span() for t in _TOKEN.finditer(text, start, end) if _is_genuine(t))
    if "PRIVATE KEY" not in text:
        return
    for key in _PRIVATE_KEY.finditer(text):
        if '"' in key[0] or "'" in key[0]:
            # The key is made of several strings, whose quotes the code needs in order to parse.
            lines = _LINE_OF_KEY.finditer(text, *key.span())
            yield from (line.span() for line in lines if line[1])
        else:
            yield key.span()


def _long_words(mask: bytes) -> set[Span]:
    """Return the spans of the words that may hold a token, given a text's characters' classes."""
    spans = set()
    for sign in _SIGNS_OF_A_TOKEN:
        end = 0
        while found := sign.search(mask, end):
            place = found.start()
            start, end = mask.rfind(b" ", 0, place) + 1, mask.find(b" ", place)
            if end < 0:
                end = len(mask)
            if end - start >= _SHORTEST_TOKEN:
                spans.add((start, end))
    return spans


def _is_genuine(token: re.Match[str]) -> bool:
    """Return whether what follows a prefix is random, and not a name or a placeholder."""
    if re.search(r"[xX]{8}|0{12}", token[0]) and len(set(token[0][-16:])) < 3:
        return False
    if token.lastgroup is None:
        return True
    body = token[token.lastgroup][:200]
    if len(body) < _SHORTEST_BODY:
        return False
    parts = re.split(r"[-_.]", body)
    longest = max(parts, key=len)
    has_both_cases = not body.islower() and not body.isupper()
    if len(longest) >= 16:
        return is_random(longest) or len(re.findall(r"\d+", longest)) >= 2 or len(longest) >= 32
    return is_random(body) and (has_both_cases or len(longest) >= 10)
