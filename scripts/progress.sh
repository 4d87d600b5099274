# Sourced: messages, and a line of progress with the time left. All of it goes to stderr.

# On a terminal, each message replaces the line of progress.
erase=
[[ ! -t 2 ]] || erase=$'\r\e[K'

say() { echo "${erase}eddyline: $*" >&2; }
die() { say "$@"; exit 1; }

# time_left DONE TOTAL SECONDS_SO_FAR: prints nothing until there is enough to judge by.
time_left() {
  ((20 * $1 >= $2 && $1 > 0 && $3 >= 3)) || return 0
  local left=$(($3 * ($2 - $1) / $1))
  if ((left >= 90)); then
    echo ", about $(((left + 30) / 60)) minutes left"
  else
    echo ", about $((left / 10 * 10 + 10)) seconds left"
  fi
}

# show_progress LABEL [MEASURE...]: copies its input to stderr until it ends, and shows how far the
# work is. A line `[DONE/TOTAL]` says so, or else the command MEASURE prints the two numbers.
# Work that takes under two seconds shows nothing.
show_progress() {
  local label=$1 line text='' status finished=0 total=0 start=$SECONDS due=$((SECONDS + 2)) report
  shift
  while true; do
    status=0
    IFS= read -r -t 1 line || status=$?
    text+=$line # A read that times out may have taken part of a line.
    if ((status <= 128)); then
      if [[ $text =~ ^\[([0-9]+)/([0-9]+)\] ]]; then
        finished=${BASH_REMATCH[1]} total=${BASH_REMATCH[2]}
      elif [[ -n $text ]]; then
        echo "$erase$text" >&2
      fi
      text=
      ((status == 0)) || break
    fi
    ((SECONDS >= due)) || continue
    (($# == 0)) || read -r finished total < <("$@")
    ((finished < total)) || finished=$((total * 99 / 100))
    report="$label: $((100 * finished / (total > 0 ? total : 1))) %$(time_left "$finished" "$total" $((SECONDS - start)))"
    if [[ -n $erase ]]; then
      echo -n "${erase}eddyline: $report" >&2
      due=$((SECONDS + 2))
    else
      say "$report"
      due=$((SECONDS + 15))
    fi
  done
  echo -n "$erase" >&2
}
