# Read by the shell before each RUN line.

# Seconds of processor time, so that a program that never ends fails its test.
ulimit -t 60

# Succeeds if the command fails cleanly. A panic (101), a missing program (126, 127) and a signal
# (129 and up) are not the failure that a test expects.
not() {
    "$@"
    status=$?
    [ "$status" -gt 0 ] && [ "$status" -lt 101 ] && return 0
    echo "not: $1 exited with status $status" >&2
    return 1
}

# Follows each failed command that writes to a pipe.
pipe_failed() {
    echo "a command before a pipe exited with status $?" >>"$PIPE_FAILURES"
}
