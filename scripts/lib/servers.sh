# shellcheck shell=bash
# Gives a script servers of its own for as long as it runs.

own_servers=()
missing_servers=()

stop_own_servers() {
  if ((${#own_servers[@]})); then scripts/servers clean "${own_servers[@]}"; fi
  rm -rf "$MILLRACE_SERVERS_DIR"
}

# Starts those of the named servers whose MILLRACE_TEST_ variable is not set, and sets it.
# Those that will not start are left in missing_servers.
use_servers() {
  local name variable exports=() pids=() index
  MILLRACE_SERVERS_DIR=$(mktemp -d "${TMPDIR:-/var/tmp}/millrace-servers.XXXXXX")
  chmod 755 "$MILLRACE_SERVERS_DIR"
  export MILLRACE_SERVERS_DIR MILLRACE_SERVERS_PORT=${MILLRACE_SERVERS_PORT:-24120}
  trap stop_own_servers EXIT
  for name in "$@"; do
    variable=MILLRACE_TEST_${name^^}
    [[ -z ${!variable:-} ]] || continue
    own_servers+=("$name")
    # One at a time, because two installations at once would fight over their package managers.
    if scripts/servers install "$name"; then
      scripts/servers start "$name" >"$MILLRACE_SERVERS_DIR/$name.env" &
      pids+=($!)
      exports+=("$name")
    else
      missing_servers+=("$name")
    fi
  done
  for index in "${!pids[@]}"; do
    if wait "${pids[index]}"; then
      eval "$(<"$MILLRACE_SERVERS_DIR/${exports[index]}.env")"
    else
      tail -n 20 "$MILLRACE_SERVERS_DIR/${exports[index]}.log" >&2
      missing_servers+=("${exports[index]}")
    fi
  done
}
