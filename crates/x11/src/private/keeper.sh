#!/bin/sh
# Starts a private desktop, prints its display number, and ends all of it when standard input closes.
#
# The kernel closes that pipe however the owner ends, so this also cleans up after a kill -9.
# Arguments: the desktop's folder, the screen size, then the desktop's environment as NAME=VALUE.

folder=$1
size=$2
shift 2

# Whatever was started on this desktop has its cookie file in its environment.
members() {
    grep -lszxF "XAUTHORITY=$folder/xauthority" /proc/[0-9]*/environ | cut -d/ -f3
}

# Chromium wipes its environment. It ends with the display, but writes to its profile until then.
folder_in_use() {
    [ -n "$(find /proc/[0-9]*/fd -maxdepth 1 -lname "$folder/*/*" -print -quit 2>/dev/null)" ]
}

finish() {
    trap '' HUP INT TERM PIPE
    unset XAUTHORITY
    turn=0
    while pids=$(members); [ "$turn" -lt 60 ] && { [ -n "$pids" ] || folder_in_use; }; do
        for pid in $pids; do
            if [ "$turn" -eq 0 ]; then
                kill -TERM "$pid"
                kill -CONT "$pid"
            elif [ "$turn" -ge 30 ]; then
                kill -KILL "$pid"
            fi
        done
        turn=$((turn + 1))
        sleep 0.02
    done
    rm -rf "$folder"
}
trap finish EXIT
trap exit HUP INT TERM PIPE

for setting; do
    export "${setting?}"
done

# Xvfb closes descriptor 3 once it listens, which ends the substitution. It would reset whenever it had no client.
number=$(Xvfb -displayfd 3 -screen 0 "${size}x24" -dpi 96 -nolisten tcp -noreset -auth "$XAUTHORITY" \
    3>&1 >&2 </dev/null &)
[ -n "$number" ] || exit
export DISPLAY=":$number"

openbox --sm-disable --config-file "$folder/openbox.xml" >&2 </dev/null &

dbus-daemon --session --fork --nopidfile --address="$DBUS_SESSION_BUS_ADDRESS" >&2 </dev/null || exit
dbus-send --session --print-reply --reply-timeout=20000 --dest=org.a11y.Bus /org/a11y/bus \
    org.freedesktop.DBus.Properties.Set string:org.a11y.Status string:IsEnabled variant:boolean:true \
    >/dev/null </dev/null || exit

echo "$number"
read -r _
