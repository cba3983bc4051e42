#!/usr/bin/env bash
# Runs a command with TEST_DATABASE_URL set to a throwaway PostgreSQL: scripts/with-postgres.sh npm test
set -euo pipefail

PATH="$(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | sort -V | tail -1):$PATH"
folder="$(mktemp -d)"
port="$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })')"

# PostgreSQL refuses to run as root.
as_owner=()
if [ "$(id -u)" = 0 ]; then
  chown postgres "$folder"
  as_owner=(runuser -u postgres --)
fi
postgres_tool() { (cd "$folder" && "${as_owner[@]}" "$(command -v "$1")" "${@:2}" >/dev/null); }

trap 'postgres_tool pg_ctl -D "$folder/data" -m immediate stop || true; rm -rf "$folder"' EXIT
postgres_tool initdb -D "$folder/data" -U postgres -A trust -E UTF8 --no-locale --no-sync
postgres_tool pg_ctl -D "$folder/data" -l "$folder/log" -w start \
  -o "-p $port -k $folder -c listen_addresses=127.0.0.1 -c max_connections=300 ${POSTGRES_OPTIONS:-}"

TEST_DATABASE_URL="postgres://postgres@127.0.0.1:$port/postgres" "$@"
