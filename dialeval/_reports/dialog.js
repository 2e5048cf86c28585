// Shows the dialogs that transcripts.py describes.

const FACETS = {
  outcome: say("Outcome", "结果"),
  dimension: say("Dimension", "维度"),
  category: say("Category", "分类"),
  critical: say("Critical", "必须通过"),
  level: say("Level", "难度"),
  cause: say("Cause", "原因"),
  kind: say("Kind", "题型"),
  domain: say("Domain", "领域"),
  constraints: say("Constraints", "约束数"),
  channel: say("Scored by", "评分方式"),
  flag: say("Also noted", "其他标记"),
  review: say("Review", "人工复核"),
};
const SPEAKERS = {
  system: say("Set-up", "系统提示"),
  user: say("User", "用户"),
  assistant: say("System", "系统"),
  scripted: say("Script", "预设回复"),
};

const badge = ([tone, text]) => element(`span.badge.${tone}`, text);
const wordsOf = (dialog, name) => Object.values(dialog.facets[name] ?? {}).join(say("; ", "；"));
const paragraphs = (...texts) => texts.filter(Boolean).map((text) => element("p", text));

function facet([name, label]) {
  const words = new Map(DATA.flatMap((dialog) => Object.entries(dialog.facets[name] ?? {})));
  return {
    name,
    label,
    of: (dialog) => Object.keys(dialog.facets[name] ?? {}),
    word: (value) => words.get(value),
  };
}

function evidence(grade) {
  const panel = (title, { name, score }, ...content) =>
    element("div.panel", badge(score), " ", element("b", title), " ", element("small", name), content);
  return [
    grade.checks.map((check) => panel(say("Check", "规则检查"), check, paragraphs(check.bare && say("Bare answer: ", "提取的答案：") + check.bare, check.detail))),
    grade.verdicts.map((verdict) =>
      panel(
        say("Judge", "裁判"),
        verdict,
        paragraphs(verdict.cause, verdict.reason),
        element("small", verdict.marks.join(" · ")),
        verdict.raw && folded(say("As the judge wrote it", "裁判原文"), element("pre", verdict.raw)),
      ),
    ),
  ];
}

// The tags are our own, and the rest becomes text.
const drawn = (part) => (typeof part === "string" ? part : element(part[0], part.slice(1).map(drawn)));

function turn({ role, text, outline, steps = [], reasoning, grade, reference }) {
  return element(
    `div.turn.${role}`,
    element("small", SPEAKERS[role]),
    reasoning && folded(say("Reasoning, which is not scored", "思考过程（不计分）"), element("pre", reasoning)),
    steps.map((step) => [paragraphs(step.text), step.calls.map((call) => element("pre.call", call))]),
    outline
      ? [element("div.markdown", outline.map(drawn)), folded(say("As it was written", "回复原文"), element("pre", text))]
      : element("p", text || element("i.soft", say("(empty)", "（空）"))),
    grade &&
      folded(
        [say("This turn: ", "本轮："), badge(grade.score), " ", grade.cause],
        facts([
          [say("Expected", "参考答案"), reference],
          [say("Why", "判分依据"), grade.detail],
        ]),
        evidence(grade),
      ),
  );
}

function reviewNotice(dialog) {
  const { original, cause, note, by } = dialog.review;
  const change = original && [
    say("Originally ", "原始得分 "),
    badge(original),
    cause && ` (${cause})`,
    say(", now ", "，现为 "),
    badge(dialog.grade.score),
  ];
  return element("div.notice", element("b", wordsOf(dialog, "review")), paragraphs(change, note), element("small", by));
}

function assessment(dialog) {
  const { grade } = dialog;
  const about = ["kind", "domain"].map((name) => wordsOf(dialog, name)).filter((word) => word && word !== "—");
  return [
    dialog.review && reviewNotice(dialog),
    facts([
      [FACETS.cause, grade.cause],
      [say("Why", "判分依据"), grade.detail],
      [say("The system's error", "系统报错"), dialog.error !== grade.detail && dialog.error],
      [say("Expected", "参考答案"), dialog.reference],
      [say("Criteria", "评分要求"), dialog.criteria],
    ]),
    evidence(grade),
    facts([
      [say("Metrics", "指标"), grade.metrics.join("\n")],
      [FACETS.flag, wordsOf(dialog, "flag")],
      [FACETS.channel, wordsOf(dialog, "channel")],
      [say("Case", "用例"), [dialog.id, ...about].join(" · ")],
    ]),
  ];
}

explore(DATA, Object.entries(FACETS).map(facet), {
  name: (dialog) => dialog.id,
  texts: (dialog) => [
    dialog.id,
    dialog.reference,
    dialog.criteria,
    dialog.error,
    dialog.review?.note,
    dialog.grade.detail,
    ...dialog.turns.map(({ text }) => text),
    ...dialog.turns.flatMap(({ steps = [] }) => steps.flatMap(({ calls }) => calls)),
    ...dialog.grade.checks.map(({ detail }) => detail),
    ...dialog.grade.verdicts.map(({ reason }) => reason),
    ...Object.keys(FACETS).map((name) => wordsOf(dialog, name)),
  ],
  summary: (dialog) => [
    badge(dialog.grade.score),
    dialog.review?.original && badge(["warn", say("was ", "原 ") + dialog.review.original[1]]),
    dialog.facets.review?.rubric_needs_fixing && badge(["warn", dialog.facets.review.rubric_needs_fixing]),
    element("b", dialog.id, dialog.repeat !== null && ` #${dialog.repeat}`),
    element("small", `${wordsOf(dialog, "category") || wordsOf(dialog, "dimension")} ${wordsOf(dialog, "level")}`),
    element("span.gist", dialog.gist),
  ],
  body: (dialog) => [element("div", dialog.turns.map(turn)), element("div", assessment(dialog))],
});
