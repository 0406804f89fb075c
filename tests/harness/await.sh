# shellcheck shell=sh
# For tests' commands that wait for runs. They give up after two minutes.

# await COMMAND...
await() {
    tries=0
    until "$@"; do
        [ $((tries += 1)) -lt 6000 ] || { rm -f hold-* && exit 99; }
        sleep 0.02
    done
}

# await_log TEXT, as tests/programs/watched.c writes it
await_log() {
    await grep -qse "$1" log
}

# await_end FILE, whose second word is the ID of a process
await_end() {
    await test ! -e "/proc/$(cut -d ' ' -f 2 "$1")/cwd"
}
