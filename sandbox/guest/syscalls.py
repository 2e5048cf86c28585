"""System calls by name, each as name:x86-64 number:arm64 number. A dash means that arm64 lacks it."""

from __future__ import annotations

import os

# Landlock decides which paths these reach.
_FILES = """
    read:0:63 write:1:64 readv:19:65 writev:20:66 pread64:17:67 pwrite64:18:68 preadv:295:69 pwritev:296:70
    preadv2:327:286 pwritev2:328:287 lseek:8:62 close:3:57 close_range:436:436 creat:85:- stat:4:-
    fstat:5:80 lstat:6:- newfstatat:262:79 statx:332:291 statfs:137:43 fstatfs:138:44 access:21:-
    faccessat:269:48 faccessat2:439:439 readlink:89:- readlinkat:267:78 getdents:78:- getdents64:217:61
    getcwd:79:17 chdir:80:49 fchdir:81:50 mkdir:83:- mkdirat:258:34 rmdir:84:- unlink:87:- unlinkat:263:35
    rename:82:- renameat:264:38 renameat2:316:276 link:86:- linkat:265:37 symlink:88:- symlinkat:266:36
    ftruncate:77:46 fsync:74:82 fdatasync:75:83 fadvise64:221:223 flock:73:32 umask:95:166 dup:32:23
    dup2:33:- dup3:292:24 pipe:22:- pipe2:293:59 sendfile:40:71 copy_file_range:326:285 execve:59:221
"""
_MEMORY = """
    brk:12:214 mmap:9:222 munmap:11:215 mremap:25:216 mprotect:10:226 madvise:28:233 msync:26:227
    membarrier:324:283 get_mempolicy:239:236
"""
_WAITING = """
    futex:202:98 nanosleep:35:101 clock_nanosleep:230:115 pause:34:- poll:7:- ppoll:271:73 select:23:-
    pselect6:270:72 epoll_create:213:- epoll_create1:291:20 epoll_ctl:233:21 epoll_wait:232:-
    epoll_pwait:281:22 epoll_pwait2:441:441 eventfd2:290:19 wait4:61:260 waitid:247:95 sched_yield:24:124
    restart_syscall:219:128
"""
# asyncio wakes itself through a connected pair; no other socket can be made.
_SOCKET_PAIRS = """
    sendto:44:206 recvfrom:45:207 recvmsg:47:212 shutdown:48:210 getsockname:51:204 getpeername:52:205
    getsockopt:55:209
"""
_ITSELF = """
    exit:60:93 exit_group:231:94 arch_prctl:158:- set_tid_address:218:96 set_robust_list:273:99 rseq:334:293
    rt_sigaction:13:134 rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigpending:127:136
    rt_sigtimedwait:128:137 rt_sigsuspend:130:133 sigaltstack:131:132 alarm:37:- getitimer:36:102
    setitimer:38:103 getrlimit:97:163 setrlimit:160:164 getrusage:98:165 times:100:153 getpid:39:172
    gettid:186:178 getppid:110:173 getpgrp:111:- getuid:102:174 geteuid:107:175 getresuid:118:148
    getgid:104:176 getegid:108:177 getresgid:120:150 getgroups:115:158 getpriority:140:141
    sched_getaffinity:204:123 sched_getparam:143:121 sched_getscheduler:145:120 getcpu:309:168 uname:63:160
    sysinfo:99:179 getrandom:318:278 time:201:- gettimeofday:96:169 clock_gettime:228:113
    clock_getres:229:114
"""
# These fail as "not permitted", which reads better than the "not implemented" of every call not listed.
_REFUSED = """
    socket:41:198 connect:42:203 bind:49:200 listen:50:201 accept:43:202 accept4:288:242 chmod:90:-
    fchmod:91:52 fchmodat:268:53 fchmodat2:452:452 chown:92:- fchown:93:55 lchown:94:- fchownat:260:54
    utime:132:- utimes:235:- utimensat:280:88 futimesat:261:- setxattr:188:5 lsetxattr:189:6 fsetxattr:190:7
    removexattr:197:14 lremovexattr:198:15 fremovexattr:199:16 mknod:133:- mknodat:259:33 ptrace:101:117
    process_vm_readv:310:270 process_vm_writev:311:271 setsid:112:157 setpgid:109:154 setpriority:141:140
    sched_setaffinity:203:122 unshare:272:97 setns:308:268 mount:165:40 chroot:161:51 memfd_create:319:279
"""
# Used to set the sandbox up, filtered by their arguments, or left to equipped workers.
_SPECIAL = """
    open:2:- openat:257:56 truncate:76:45 ioctl:16:29 fcntl:72:25 prctl:157:167 prlimit64:302:261
    socketpair:53:199 sendmsg:46:211 clone:56:220 fork:57:- vfork:58:- kill:62:129 tkill:200:130
    tgkill:234:131 capset:126:91 seccomp:317:277 landlock_create_ruleset:444:444 landlock_add_rule:445:445
    landlock_restrict_self:446:446 setsockopt:54:208 getpgid:121:155 getsid:124:156 fallocate:285:47
    getxattr:191:8 lgetxattr:192:9 fgetxattr:193:10 listxattr:194:11 llistxattr:195:12 flistxattr:196:13
    sched_get_priority_max:146:125 sched_get_priority_min:147:126 pidfd_open:434:434 pidfd_getfd:438:438
    timer_create:222:107 timer_settime:223:110 timer_gettime:224:108 timer_getoverrun:225:109
    timer_delete:226:111 timerfd_create:283:85 timerfd_settime:286:86 timerfd_gettime:287:87 signalfd4:289:74
    sched_setscheduler:144:119
"""

_COLUMNS = {"x86_64": 1, "aarch64": 2}


def numbers_for(machine: str) -> dict[str, int]:
    """The calls that `machine` has; none if it is not supported."""
    if machine not in _COLUMNS:
        return {}
    rows = (entry.split(":") for entry in (_HARMLESS + _REFUSED + _SPECIAL).split())
    return {row[0]: int(row[_COLUMNS[machine]]) for row in rows if row[_COLUMNS[machine]] != "-"}


def _names(group: str) -> list[str]:
    return [entry.partition(":")[0] for entry in group.split()]


_HARMLESS = _FILES + _MEMORY + _WAITING + _SOCKET_PAIRS + _ITSELF
MACHINE = os.uname().machine
NUMBERS = numbers_for(MACHINE)
HARMLESS = _names(_HARMLESS)
REFUSED = _names(_REFUSED)
