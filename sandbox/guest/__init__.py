"""The part that runs inside the sandbox. Standard library only, Python 3.8 and newer: it is sent to any interpreter.

One worker is these processes:

    supervisor        a fresh interpreter. Talks to the host, sees every job, enforces the limits.
      fork server     forked before the first job is read, then confined for good. Only ever gets descriptors.
        tester        holds a problem's tests, calls the program through a socket, reports the verdict
        program       one per job. Holds its own source and the arguments it is called with, nothing else.
        fork server   more of them with heavy libraries loaded, each started for the first job that needs it
          case server   holds one script, compiled, and its preamble. Runs none of the script's code
            case        one for each input of that script

Children inherit the fork server's Landlock domain and seccomp filter, because confining each one would
cost as much as the fork. What differs between them is decided by the supervisor: the filter hands it every
attempt to start a process or a thread, or to send a signal (see `gate`).
"""
