#!/usr/bin/env bash
# Runs a command with TEST_DATABASE_URL behind a throwaway PgBouncer in transaction mode, as Supabase's pooler is:
# scripts/with-postgres.sh scripts/with-pgbouncer.sh npx vitest run --project postgres
set -euo pipefail

folder="$(mktemp -d)"
port="$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })')"
read -r host upstream_port user < <(node -p 'u = new URL(process.env.TEST_DATABASE_URL), `${u.hostname} ${u.port} ${u.username}`')

cat >"$folder/pgbouncer.ini" <<INI
[databases]
* = host=$host port=$upstream_port user=$user
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $port
unix_socket_dir =
auth_type = any
pool_mode = transaction
max_client_conn = 500
; Fewer than one server opens, handed out in turn and wiped each time, so that any reliance on a session shows.
default_pool_size = 4
server_round_robin = 1
server_reset_query_always = 1
INI

# PgBouncer refuses to run as root.
as_owner=()
[ "$(id -u)" != 0 ] || as_owner=(--user postgres)
PATH="$PATH:/usr/sbin" pgbouncer --quiet "${as_owner[@]}" "$folder/pgbouncer.ini" &
pooler=$!
trap 'kill "$pooler"; rm -rf "$folder"' EXIT
until (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do kill -0 "$pooler" && sleep 0.05 || exit 1; done

TEST_POOLED=1 TEST_DATABASE_URL="postgres://$user@127.0.0.1:$port/postgres" "$@"
