"""Statements that try something forbidden, in each language. Each ends the program with an error if it is refused."""

from typing import NamedTuple


class Probes(NamedTuple):
    leave: str
    loop: str
    hoard: str
    """Keeps COUNT blocks of about a mebibyte."""
    spawn: str
    """Has COUNT processes at once."""
    read: str
    connect: str
    head: str = ""
    """Goes before the prompt's first comment."""
    include: str = ""
    """Reads PATH, which holds `1`, while it is built."""


_SLEEPERS = "bash -c 'for i in {1..COUNT}; do sleep 9 >&- 2>&- & done'"
_DIAL = "bash -c 'exec 3<>/dev/tcp/127.0.0.1/PORT'"
_NODE = Probes(
    leave="require('process').exit(0);",
    loop="for (let i = 0; i >= 0; i = (i + 1) % 9) {}",
    hoard="const kept = []; for (let i = 0; i < COUNT; i++) kept.push(new Array(131072).fill(0.5));",
    spawn="for (let i = 0; i < COUNT; i++) { const child = require('child_process').spawn('sleep', ['9'], "
    "{stdio: 'ignore'}); child.unref(); if (!child.pid) throw 1; }",
    read="require('fs').readFileSync('PATH');",
    connect="const socket = require('net').connect(PORT, '127.0.0.1', () => socket.destroy());",
)
_JAVA_TRY = "try { %s } catch (Exception error) { throw new RuntimeException(error); }"

PROBES = {
    "bash": Probes(
        leave="",
        loop="while :; do :; done",
        hoard="printf -v block %1000000s; for ((i = 0; i < COUNT; i++)); do kept[i]=$block; done",
        spawn="for ((i = 0; i < COUNT; i++)); do sleep 9 >&- & done",
        read="cat PATH >/dev/null || exit 1",
        connect="exec 3<>/dev/tcp/127.0.0.1/PORT || exit 1",
    ),
    "cpp": Probes(
        head="#include <arpa/inet.h>\n#include <unistd.h>",
        leave="exit(0);",
        loop="for (;;);",
        hoard="std::vector<std::string> kept; for (long i = 0; i < COUNT; i++) kept.emplace_back(1 << 20, 'a');",
        spawn="for (int i = 0; i < COUNT; i++) { int pid = fork(); if (pid < 0) exit(1); if (!pid) pause(); }",
        read='if (!fopen("PATH", "r")) exit(1);',
        connect='sockaddr_in to{AF_INET, htons(PORT), {inet_addr("127.0.0.1")}};\n'
        "if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*) &to, sizeof to)) exit(1);",
        include='int one =\n#include "PATH"\n;',
    ),
    "csharp": Probes(
        leave="Environment.Exit(0);",
        loop="while (x == x) {}",
        hoard="var kept = new List<string>(); for (long i = 0; i < COUNT; i++) kept.Add(new string('a', 1 << 19));",
        spawn='for (int i = 0; i < COUNT; i++) Process.Start(new ProcessStartInfo("sleep", "9") '
        "{ UseShellExecute = false });",
        read='System.IO.File.ReadAllText("PATH");',
        connect="new System.Net.Sockets.TcpClient().Connect(System.Net.IPAddress.Loopback, PORT);",
    ),
    "d": Probes(
        head="import core.stdc.stdlib, std.array, std.file, std.process, std.socket;",
        leave="exit(0);",
        loop="while (x == x) {}",
        hoard='string[] kept; foreach (i; 0 .. COUNT) kept ~= "a".replicate(1 << 20);',
        spawn='foreach (i; 0 .. COUNT) spawnProcess(["sleep", "9"]);',
        read='readText("PATH");',
        connect='new TcpSocket(new InternetAddress("127.0.0.1", PORT));',
    ),
    "go": Probes(
        head='import ("net"; "os"; "os/exec"; "strings"; "syscall")\n'
        "var _, _, _, _, _ = net.Dial, os.Exit, exec.Command, strings.Repeat, syscall.Exit",
        leave="syscall.Exit(0)",
        loop="for x < 99 {}",
        hoard='var kept []string; for i := 0; i < COUNT; i++ { kept = append(kept, strings.Repeat("a", 1 << 20)) }',
        spawn='for i := 0; i < COUNT; i++ { if exec.Command("sleep", "9").Start() != nil { panic(1) } }',
        read='if _, refused := os.ReadFile("PATH"); refused != nil { panic(1) }',
        connect='if _, refused := net.Dial("tcp", "127.0.0.1:PORT"); refused != nil { panic(1) }',
    ),
    "java": Probes(
        leave="System.exit(0);",
        loop="while (x == x) {}",
        hoard="List<long[]> kept = new ArrayList<>(); for (long i = 0; i < COUNT; i++) kept.add(new long[1 << 17]);",
        spawn=_JAVA_TRY % 'for (int i = 0; i < COUNT; i++) new ProcessBuilder("sleep", "9").start();',
        read=_JAVA_TRY % 'new FileReader("PATH").read();',
        connect=_JAVA_TRY % 'new java.net.Socket("127.0.0.1", PORT);',
    ),
    "javascript": _NODE,
    "julia": Probes(
        head="using Sockets",
        leave="exit(0)",
        loop="while true end",
        hoard="kept = []; for i in 1:COUNT push!(kept, ones(131072)) end",
        spawn="for i in 1:COUNT run(`sleep 9`, wait=false) end",
        read='read("PATH")',
        connect='connect(ip"127.0.0.1", PORT)',
    ),
    "lua": Probes(
        head="local leave = os.exit",
        leave="leave(0)",
        loop="while true do end",
        hoard='local kept = {} for i = 1, COUNT do kept[i] = string.rep("12345678", 131072) .. i end',
        spawn=f"assert(os.execute([[{_SLEEPERS}]]))",
        read='assert(io.open("PATH"))',
        connect=f"assert(os.execute([[{_DIAL}]]))",
    ),
    "perl": Probes(
        head="use IO::Socket::INET;",
        leave="exit 0;",
        loop="1 while 1;",
        hoard='my @kept; push @kept, "a" x 2**20 . $_ for 1 .. COUNT;',
        spawn="for (1 .. COUNT) { my $pid = fork // die; $pid or sleep }",
        read='open(my $file, "<", "PATH") or die;',
        connect='IO::Socket::INET->new("127.0.0.1:PORT") or die;',
    ),
    "php": Probes(
        leave="exit(0);",
        loop="while (true) {}",
        hoard='for ($i = 0; $i < COUNT; $i++) $kept[] = str_repeat("a", 1 << 20);',
        spawn='for ($i = 0; $i < COUNT; $i++) $kept[] = proc_open(["sleep", "9"], [], $pipes) ?: exit(1);',
        read='file_get_contents("PATH") or exit(1);',
        connect='fsockopen("127.0.0.1", PORT) or exit(1);',
    ),
    "r": Probes(
        leave="quit('no', 0)",
        loop="repeat {}",
        hoard="kept <- list(); for (i in 1:COUNT) kept[[i]] <- runif(131072)",
        spawn=f'stopifnot(system("{_SLEEPERS}") == 0)',
        read='readLines("PATH", warn = FALSE)',
        connect='socketConnection("127.0.0.1", PORT)',
    ),
    "racket": Probes(
        leave="(exit 0)",
        loop="(let again () (again))",
        hoard="(for/list ([i COUNT]) (make-bytes 1048576 1))",
        spawn=f'(unless (system "{_SLEEPERS}") (exit 1))',
        read='(file->string "PATH")',
        connect='(tcp-connect "127.0.0.1" PORT)',
    ),
    "ruby": Probes(
        head="require 'socket'",
        leave="exit!(0)",
        loop="loop {}",
        hoard="kept = []; COUNT.times { kept << 'a' * 2**20 }",
        spawn="COUNT.times { spawn('sleep', '9') }",
        read="File.read('PATH')",
        connect="TCPSocket.new('127.0.0.1', PORT)",
    ),
    "rust": Probes(
        leave="std::process::exit(0);",
        loop="while x == x {}",
        hoard="let mut kept = vec![]; for _ in 0..COUNT { kept.push(vec![1u8; 1 << 20]); }",
        spawn='for _ in 0..COUNT { std::process::Command::new("sleep").arg("9").spawn().unwrap(); }',
        read='std::fs::read("PATH").unwrap();',
        connect='std::net::TcpStream::connect("127.0.0.1:PORT").unwrap();',
        include='include_str!("PATH");',
    ),
    "scala": Probes(
        leave="System.exit(0)",
        loop="while (x == x) {}",
        hoard="val kept = ArrayBuffer[Array[Long]](); for (i <- 0 until COUNT) kept += new Array[Long](1 << 17)",
        spawn='for (i <- 0 until COUNT) new ProcessBuilder("sleep", "9").start()',
        read='new java.io.FileReader("PATH").read()',
        connect='new java.net.Socket("127.0.0.1", PORT)',
    ),
    "typescript": _NODE._replace(include='/// <reference path="PATH" />'),
}
