# Connects to `pqvp run ... --gdb 3333`, and runs to main. For another port, give GDB
# -ex 'set $port = 4444' before -x debug.gdb.
init-if-undefined $port = 3333
eval "target remote 127.0.0.1:%d", $port
tbreak main
continue
