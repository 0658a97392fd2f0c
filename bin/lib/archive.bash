# Keeps a class data archive, from which Java maps Retcon's classes instead of reading and verifying them at each start.
# An archive fits one Java and one set of jars. Java checks that itself, and starts without one that does not fit.

# use_archive CLASS_PATH: adds the archive to $java_options, or else has it made for later commands.
# A command's class path may go on after this one.
use_archive() {
  case "${RETCON_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
    *-Xshare:* | *-XX:SharedArchiveFile* | *-XX:ArchiveClassesAtExit* | *-XX:AOT*) return ;;
  esac
  local cache=${XDG_CACHE_HOME:-~/.cache} entries files=() entry sum
  IFS=: read -r -a entries <<<"$1"
  for entry in "${entries[@]}"; do
    case $entry in *\*) files+=("${entry%\*}"*.jar) ;; *) files+=("$entry") ;; esac
  done
  sum=$(exec 2>/dev/null && TZ=UTC ls -lLn -- "$java" "$java_file" "${files[@]}" | cksum) || return 0
  local folder=$cache/retcon/classes
  local archive=$folder/$java_release-${sum%% *}.jsa
  # An archive is code, so another user's is never run. Java takes a colon for the end of the file's name.
  if [[ $cache != /* || $cache == *:* ]]; then
    return
  elif [ -O "$folder" ] && [ -O "$archive" ]; then
    # Mapped at any other address than its own, all of it would be read and patched at each start.
    java_options+=("-XX:SharedArchiveFile=$archive" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
  elif [ -O "$cache" ] || { [ ! -e "$cache" ] && [ -O "${cache%/*}" ]; }; then
    (make_archive "$1" </dev/null >/dev/null 2>&1 &)
  fi
}

# Runs in the background, once the command has ended, so that the two do not compete for processors or memory.
make_archive() {
  # Whoever started the command may wait for these to be closed, as flock does.
  for open in /dev/fd/*; do
    ((${open##*/} <= 2)) || eval "exec ${open##*/}>&-"
  done
  cd /
  # A command that takes longer than a minute has little to gain.
  for ((second = 0; ; second++)); do
    kill -0 $$ || break
    ((second < 60)) || return
    sleep 1
  done

  mkdir -p "$folder"
  [ -O "$folder" ]
  # The work folder is also the lock. A failed attempt leaves it, with its log, and so puts off the next one.
  work=$folder/work
  find "$work" -maxdepth 0 -mmin +10 -exec rm -rf {} + || true
  [ ! -e "$archive" ]
  mkdir "$work"
  cd "$work"
  (
    # The user's options are meant for the command, and may name its files or ports.
    unset RETCON_JAVA_OPTS JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    java_options=(-Xmx1g "@$home/conf/jvm/run.options" -XX:InitialRAMPercentage=1 -XX:TieredStopAtLevel=1
      -Dlog4j2.configurationFile="$home/conf/log4j2.properties" -Dretcon.log="$work/retcon.log" -Djava.io.tmpdir="$work")
    renice -n 10 -p "$(exec bash -c 'echo $PPID')" || true
    exec_java Serial -XX:ArchiveClassesAtExit=new.jsa -cp "$1" dev.retcon.cli.Rehearsal
  ) >output.log 2>&1
  # No command may find half an archive, not even after a power cut.
  sync new.jsa
  mv -f new.jsa "$archive"
  cd "$folder"
  rm -rf "$work"
  # shellcheck disable=SC2012 # the names are plain
  ls -t -- *.jsa | tail -n +4 | xargs rm -f --
}
