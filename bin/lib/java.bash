# Finds a Java that can run Retcon, and starts it. Written for bash 3.2, which macOS ships.
# The script that sources this has set $home to Retcon's folder.

# Java decodes arguments and file names by the locale, except on macOS, where they are always UTF-8.
[[ $OSTYPE == darwin* ]] || export LC_ALL=C.UTF-8

fail() {
  printf 'retcon: %s\n' "$*" >&2
  exit 1
}

# Sets $java, $java_file (the same without links), $java_release (17.0.15) and $java_version (17).
find_java() {
  if [ -n "${JAVA_HOME:-}" ]; then
    java=$JAVA_HOME/bin/java
    [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at Java 17 or later, or unset it."
  else
    java=$(command -v java) || fail "Java is not on the PATH. Install Java 17 or later, or set JAVA_HOME."
  fi
  # Reading the installation's release file saves starting a JVM just to ask for its version.
  local about
  java_file=$(readlink -f "$java" 2>/dev/null) || java_file=$java
  if [ -r "${java_file%/bin/java}/release" ]; then
    about=$(<"${java_file%/bin/java}/release")
  else
    about=$("$java" -version 2>&1) || fail "$java does not start: $about"
  fi
  local pattern='(JAVA_VERSION=|version )"((1\.)?([0-9]+)[^"]*)"'
  [[ $about =~ $pattern ]] || fail "Cannot tell the version of $java. Set JAVA_HOME to Java 17 or later."
  java_release=${BASH_REMATCH[2]}
  java_version=${BASH_REMATCH[4]}
  [ "$java_version" -ge 17 ] || fail "$java is Java $java_release. Install Java 17 or later, or set JAVA_HOME to it."
}

# Replaces this shell with Java, so that signals reach it: exec_java COLLECTOR JAVA_ARGUMENTS...
# RETCON_JAVA_OPTS comes after the caller's own options, which $java_options holds, and so wins.
exec_java() {
  local collector=-XX:+Use$1GC
  shift
  # Java refuses to start with two collectors.
  case "${RETCON_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in *-XX:+Use*GC*) collector= ;; esac
  local unsafe=
  [ "$java_version" -lt 23 ] || unsafe=--sun-misc-unsafe-memory-access=allow
  # Large pages make it cheaper to fill a new heap, and to reach the changes that wait all over it. Only Linux has them.
  [[ $OSTYPE != linux* || -z $collector ]] || collector+=" -XX:+UseTransparentHugePages"
  # Twenty times Java's thresholds. With those, the optimizing compiler spends a run's first seconds on the code that
  # starts Kafka and Flink, while the code for each record waits behind it.
  local compiler="-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000
    -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000"
  set -f
  # shellcheck disable=SC2086 # RETCON_JAVA_OPTS is a list of words
  exec "$java" $collector $compiler $unsafe --enable-native-access=ALL-UNNAMED -Xlog:disable -XX:+DisplayVMOutputToStderr \
    -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 -Dretcon.home="$home" \
    "${java_options[@]}" ${RETCON_JAVA_OPTS:-} "$@"
}
