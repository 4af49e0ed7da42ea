"""Every command, in an order in which each has something to do. Only the standard library is used
here, since the check of an installed wheel shares it.
"""

import shlex
import subprocess

FILES = {
    "auth.py": "def issue_token(session):\n    return sign(session)\n\ndef sign(x): ...\n",
    "brain.ndjson": '{"id": "shared", "content": "Deploys are on Tuesdays."}\n',
    "more.ndjson": '{"content": "Walruses migrate in spring."}\n'
    '{"content": "The walruses migrate in spring."}\n',
}
# Each prints JSON when asked to.
REPORTING = [
    shlex.split(line)
    for line in """
    init
    scan
    learn "The timeout is 30 seconds." --id old --tags net --about auth.py:issue_token
    learn "The timeout is 60 seconds." --id new --about auth.py:issue_token
    learn Release --id release --step Tag --step Push
    import more.ndjson
    recall "timeout issue_token" --explore --explain
    context timeout
    ask "what is the timeout"
    list
    show old
    show auth.py:issue_token
    show auth.py
    history old
    review
    conflicts
    conflicts both-hold old new
    conflicts supersede old --by new
    confirm new
    pin new
    relabel new --tags net
    link new release
    outcome release success
    feedback helpful new --query slow
    forget release
    undo
    end-session review
    think
    embeddings status
    export facts.ndjson
    snapshot
    hook install
    token add ci
    token list
    token remove ci
    setup codex --print
    setup generic
    setup claude-code
    learn Later. --no-wait
    jobs
    backup
    backup --list
    restore latest --yes
    up --detach --workers 1
    status
    down
    stats
    changes
    config
    doctor --deep
    compact
    uninstall
    """.strip().splitlines()
]


def user_variables(folder):
    """Return the environment variables that make a folder the user's home, on any system."""
    roaming, local = folder / "AppData" / "Roaming", folder / "AppData" / "Local"
    places = {
        "HOME": folder,
        "XDG_CONFIG_HOME": folder / ".config",
        "XDG_DATA_HOME": folder / ".local" / "share",
        "USERPROFILE": folder,
        "APPDATA": roaming,
        "LOCALAPPDATA": local,
        "WIN_PD_OVERRIDE_APPDATA": roaming,  # platformdirs asks Windows, and not the two above
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": local,
    }
    return {name: str(place) for name, place in places.items()}


def make_project(root):
    for name, text in FILES.items():
        (root / name).write_text(text)
    subprocess.run(["git", "init", "-q", root], check=True)
