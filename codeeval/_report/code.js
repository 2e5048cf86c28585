// Shows the samples that content.py describes.

const PYTHON = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)/,
    /\b(?<number>\d[\w.]*|True\b|False\b|None\b)/,
    /\b(?<keyword>and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const UNSEALED = say("Unsealed", "未密封");
const SEALING = { unsealed: UNSEALED, sealed: say("The others", "其余样本") };
const SUITES = {
  both: say("Passes both", "两组都通过"),
  plus: say("Fails plus only", "仅 plus 未通过"),
  base: say("Fails base", "base 未通过"),
};

const statusWord = (status) => say(...DATA.words[status]);
const toneOf = (status) => ({ passed: "good", harness_error: "odd" })[status] ?? "bad";
const statusBadge = (status) => status && element(`span.badge.${toneOf(status)}`, statusWord(status));

function highlighted(code) {
  const parts = [];
  let end = 0;
  for (const match of code.matchAll(PYTHON)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    parts.push(code.slice(end, match.index), element(`span.${kind}`, match[0]));
    end = match.index + match[0].length;
  }
  return [parts, code.slice(end)];
}

function suiteOutcome({ status, base }) {
  if (!base || status === "harness_error") return [];
  return [status === "passed" ? "both" : base === "passed" ? "plus" : "base"];
}

function program({ task, code, followsPrefix, answer }) {
  const prefix = followsPrefix && task.prefix;
  const own = code.trim() ? highlighted(code.trimEnd()) : element("i.soft", say("(empty)", "（空）"));
  return [
    task.prompt && task.prompt !== prefix && folded(say("The problem", "题目"), element("pre.panel", task.prompt)),
    element("pre.panel.program", prefix && element("span.soft", prefix.trimStart()), own),
    answer !== undefined && folded(say("Before extraction", "提取前的原文"), element("pre.panel", answer)),
  ];
}

function outcome({ verdict, seconds }) {
  const code = (text) => text && element("code", text);
  const notice = (shape, ...words) => element(shape, element("p", say(...words)));
  return [
    verdict.status === "harness_error" &&
      notice("div.notice.odd", "The harness failed. This says nothing of the sample.", "评测程序出错，与该样本的对错无关。"),
    verdict.unsealed &&
      notice(
        "div.notice",
        "It shared a process with its tests, so it could have forged a pass.",
        "该样本与测试在同一进程中运行，有可能伪造通过。",
      ),
    facts([
      [say("Status", "状态"), statusBadge(verdict.status)],
      [say("Failing call", "失败的调用"), code(verdict.call)],
      [say("It returned", "实际返回"), code(verdict.returned)],
      [say("The test", "对应的测试"), code(verdict.test)],
      [say("Error", "报错"), code(errorOf(verdict))],
      [say("Base inputs", "base 输入"), statusBadge(verdict.base)],
      [say("Plus inputs", "plus 输入"), statusBadge(verdict.plus)],
      [say("CPU time", "CPU 时间"), seconds !== null && `${seconds} s`],
    ]),
  ];
}

function errorOf({ exception, message }) {
  return [exception, message].filter(Boolean).join(": ");
}

function gist(verdict) {
  if (verdict.status !== "wrong_answer" || !verdict.call) return errorOf(verdict);
  return verdict.returned ? `${verdict.call} → ${verdict.returned}` : verdict.call;
}

// The grid is one stop for the Tab key, and the arrow keys move within it.
function moveInGrid(event) {
  const squares = [...event.currentTarget.children];
  const columns = squares.filter((square) => square.offsetTop === squares[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  const next = step && !event.altKey && squares[squares.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  for (const square of squares) square.tabIndex = square === next ? 0 : -1;
  next.focus();
}

// A table's page has a run for each model and benchmark.
const samples = (DATA.runs ?? [DATA]).flatMap((run) =>
  run.samples.map(([task, number, verdict, code, followsPrefix, answer, seconds]) => ({
    run,
    task: run.tasks[task],
    number,
    verdict: run.verdicts[verdict],
    code: run.texts[code],
    followsPrefix,
    answer: run.texts[answer],
    seconds,
  })),
);
const urgency = ({ verdict }) => ["odd", "bad", "good"].indexOf(toneOf(verdict.status));
samples.sort((one, other) => urgency(one) - urgency(other));

document.querySelector(".grid")?.addEventListener("keydown", moveInGrid);
explore(
  samples,
  [
    ...(DATA.runs ? ["model", "benchmark"] : []).map((name) => ({
      name,
      label: name[0].toUpperCase() + name.slice(1),
      of: ({ run }) => [run[name]],
    })),
    { name: "status", label: say("Status", "状态"), of: ({ verdict }) => [verdict.status], word: statusWord },
    { name: "task", label: say("Task", "题目"), of: ({ task }) => [task.id] },
    {
      name: "exception",
      label: say("Exception", "异常"),
      of: ({ verdict }) => (verdict.exception ? [verdict.exception] : []),
    },
    {
      name: "cause",
      label: say("Common failure", "常见失败"),
      of: ({ run, verdict }) => (run.causes.includes(verdict.cause) ? [verdict.cause] : []),
    },
    { name: "suites", label: "EvalPlus", of: ({ verdict }) => suiteOutcome(verdict), word: (key) => SUITES[key] },
    {
      name: "sealing",
      label: say("Sealing", "密封情况"),
      of: ({ verdict }) => [verdict.unsealed ? "unsealed" : "sealed"],
      word: (key) => SEALING[key],
    },
  ],
  {
    name: ({ task }) => task.id,
    texts: ({ task, code, verdict }) => [task.id, code, errorOf(verdict), verdict.call, verdict.returned, verdict.test],
    summary: ({ run, task, number, verdict }) => [
      statusBadge(verdict.status),
      verdict.unsealed && element("span.badge.warn", UNSEALED),
      suiteOutcome(verdict)[0] === "plus" && element("span.badge.warn", SUITES.plus),
      element("b", task.id),
      element("small", [`#${number}`, run.model, run.benchmark].filter(Boolean).join(" · ")),
      element("code.gist", gist(verdict)),
    ],
    body: (sample) => [element("div", program(sample)), element("div", outcome(sample))],
  },
);
