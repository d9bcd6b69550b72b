# shellcheck shell=bash
# Installs what the scripts need. The script that sources this defines fail.

install_debian() {
  local sudo=()
  ((UID == 0)) || sudo=(sudo --non-interactive)
  echo "Installing $*" >&2
  {
    "${sudo[@]}" apt-get update -qq &&
      "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
  } >/dev/null || fail "cannot install the Debian packages $*; install them and run this again"
}

# Takes COMMAND:PACKAGE pairs, and installs the packages of the commands that are missing.
require_commands() {
  local pair missing=()
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  ((${#missing[@]} == 0)) || install_debian "${missing[@]}"
}

# Takes GROUP:ARTIFACT:VERSION:TYPE and a directory, and prints the path of that artifact there.
maven_file() {
  local artifact version type
  IFS=: read -r _ artifact version type <<<"$1"
  local file=$2/$artifact-$version.$type
  [[ -f $file ]] || (cd "$2" && mvn --batch-mode --quiet -Djansi.noreset=true org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy \
    -Dartifact="$1" -DoutputDirectory="$2" >&2) || fail "cannot fetch $1 with Maven"
  echo "$file"
}
