#!/usr/bin/env bash
# Install the project and a browser, then run the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -d .venv ] || python3 -m venv .venv
.venv/bin/pip install --quiet --editable '.[test]'

if ! command -v chromium >/dev/null; then
  if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    apt-get update -qq && apt-get install -y -qq chromium >/dev/null
  else
    .venv/bin/playwright install --with-deps chromium
  fi
fi

exec .venv/bin/pytest "$@"
