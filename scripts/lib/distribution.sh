# shellcheck shell=sh disable=SC2154 # The caller sets root to the checkout.
# Builds the runnable form of Millrace: bin/, conf/ and lib/.

# Succeeds if target/millrace is newer than all that it is made from. A deleted file shows in its directory's time.
is_built() {
  [ -f "$root/target/millrace/built" ] && [ -z "$(
    find "$root/pom.xml" "$root"/millrace-*/pom.xml "$root"/millrace-*/src/main \
      "$root/millrace-server/src/distribution" -newer "$root/target/millrace/built" | head -n 1
  )" ]
}

# Runs a function in a subshell, while no other process builds.
with_lock() (
  lock=$root/target/millrace.lock
  mkdir -p "$root/target"
  if [ ! -w "$root/target" ]; then
    echo "millrace: cannot build in $root/target; make it writable" >&2
    exit 1
  fi
  until ln -s "$$" "$lock" 2>/dev/null; do
    holder=$(readlink "$lock") || holder=
    if [ -n "$holder" ] && ! kill -0 "$holder" 2>/dev/null; then rm -f "$lock"; else sleep 1; fi
  done
  trap 'rm -f "$lock"' EXIT
  trap 'exit 1' INT TERM
  "$@"
)

# build DIRECTORY PROFILES: replaces the directory only once the build has succeeded. Standard input and output are
# left to the command that follows.
build() {
  if ! command -v mvn >/dev/null; then
    echo "millrace: building needs Maven and a JDK 17 or later; install them, as in: apt install maven default-jdk" >&2
    exit 1
  fi
  staged=$root/millrace-server/target/distribution
  rm -rf "$staged"
  mkdir -p "$staged"
  touch "$staged/built"
  if ! (cd "$root" && mvn -q -B -Dquick -Dmaven.test.skip=true -P "$2" -pl millrace-server -am package) \
    </dev/null >"$root/target/build.log" 2>&1; then
    cat "$root/target/build.log" >&2
    echo "millrace: the build failed" >&2
    exit 1
  fi
  cp -R "$root/millrace-server/src/distribution/." "$staged"
  rm -rf "$1"
  mv "$staged" "$1"
}

build_unless_built() {
  if ! is_built; then
    echo "Building Millrace..." >&2
    build "$root/target/millrace" distribution
  fi
}
