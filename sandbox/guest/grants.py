"""What the host and an equipped worker agree on.

`config["grants"]` holds "libraries" for any worker that has more than the default, and whichever of "processes",
"file_modes", "loopback" and "commands" its set needs. `config["own"]` says what the worker does not share with its
host: "network", "shm" and "proc". A grant that rests on one of those is void without it.

A worker that runs commands has `config["toolchain"]`, and a builder has the folder `config["cache"]` too.
"""

SHARED_MEMORY = "/dev/shm"
HOST_NAME = "localhost"
HOSTS_FILE, HOSTS = "/etc/hosts", "127.0.0.1 localhost\n::1 localhost\n"
# Among the libraries: the interpreter, under the names that a shell knows it by.
COMMANDS = ".commands"
