# Builds a checkout when its sources are newer than the last build. Not part of the tarball.

home=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=bin/lib/java.bash
source "$home/bin/lib/java.bash"

# is_fresh FILE SOURCE...: true where FILE exists and nothing under the sources is newer.
is_fresh() {
  local file=$1
  shift
  [ -e "$file" ] && [ -z "$(find "$home/pom.xml" "$@" -newer "$file" -print -quit)" ]
}

# Runs a command while no other script builds this checkout. The lock is a link to its owner's process id,
# because macOS has no flock.
locked() (
  lock=$home/target/build.lock
  mkdir -p "$home/target" && [ -w "$home/target" ] || fail "Cannot build, because $home/target is not writable."
  until ln -s "$$" "$lock" 2>/dev/null; do
    if owner=$(readlink "$lock") && ! kill -0 "$owner" 2>/dev/null && [ "$(readlink "$lock")" = "$owner" ]; then
      rm -f "$lock"
    fi
    sleep 0.2
  done
  trap 'rm -f "$lock"' EXIT
  "$@"
)

# build STAMP MAVEN_ARGUMENTS...: the stamp is the last file that Maven writes.
build() {
  local stamp=$1 log=$home/target/build.log
  shift
  command -v mvn >/dev/null || fail "Maven builds Retcon in a checkout, and mvn is not on the PATH. Install Maven."
  echo "Building Retcon. The first build also downloads its libraries." >&2
  touch "$home/target/build.started"
  if ! (cd "$home" && mvn --batch-mode --quiet "$@") </dev/null >"$log" 2>&1; then
    head -n 40 "$log" >&2
    fail "The build failed. All of Maven's output is in $log."
  fi
  # A file saved during the build must count as newer.
  touch -r "$home/target/build.started" "$stamp"
}

# Leaves the program in target/launcher: a copy, because Maven rewrites its jar in place under a running job.
build_launcher() {
  local stamp=$home/target/runtime.classpath copy=$home/target/launcher
  is_fresh "$copy/retcon.jar" "$home/src/main" && return
  is_fresh "$stamp" "$home/src/main" || build "$stamp" compile jar:jar dependency:build-classpath@runtime-classpath
  rm -rf "$copy"
  mkdir "$copy"
  cp "$stamp" "$copy/classpath"
  cp "$home/target/retcon.jar" "$copy/partial"
  touch -r "$stamp" "$copy/partial"
  mv "$copy/partial" "$copy/retcon.jar"
}

build_tests() {
  local stamp=$home/target/test.classpath
  [ -d "$home/target/test-classes" ] && is_fresh "$stamp" "$home/src/main" "$home/src/test" "$home/src/tools" && return
  build "$stamp" package -DskipTests -Dassembly.skipAssembly
}

# For the tools in src/tools, which are compiled with the tests: exec_test_class [JAVA_OPTION...] MAIN_CLASS [ARGUMENT...]
# Runs in the checkout's folder, as tests do, with target/retcon-job.jar built.
exec_test_class() {
  find_java
  locked build_tests
  cd "$home" || exit
  java_options=(-Xmx3g "@$home/conf/jvm/run.options")
  exec_java Parallel -cp "$home/target/test-classes:$home/target/classes:$(<target/test.classpath)" "$@"
}
