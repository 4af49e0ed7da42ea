# GLIA_WORKSPACE=/path/to/project honcho -e /dev/null start -c worker=2
# Without `-e /dev/null`, honcho loads `.env` into the environment, whose settings glia trusts.
watcher: glia watch
worker: glia worker
