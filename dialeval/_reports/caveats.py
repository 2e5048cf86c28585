"""What a reader must know before trusting a run's score."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from dialeval._cases.audit import full_cell, thin_cells
from dialeval._cases.dimensions import DIMENSIONS, LEVELS
from dialeval._reports.labels import CAUSES
from dialeval._reports.report import Report, percent, span
from dialeval._scorers.checks.expectations import REPEATED_CALL, written_calls
from evalbase.text import counted

_SATURATED = 0.95
_ENOUGH_TO_SATURATE = 30


def caveats(report: Report) -> list[str]:
    kinds = (_isolation, _gaps, _unchecked, _tool_calls, _judge, _reviews, _drafts, _saturation, _size)
    return [caveat for kind in kinds for caveat in kind(report)]


def _isolation(report: Report) -> Iterator[str]:
    isolation, probe = report.run.manifest.isolation, report.run.manifest.probe
    if probe == "leaks":
        yield report.say(
            "The system leaks between dialogs: it recalled a fact that was planted in another one. Its "
            "scores may be too high. Give it a reset or session ids that work, and run again.",
            "系统在对话之间泄漏信息：它说出了在另一段对话中埋下的事实，得分可能偏高。"
            "请配置有效的重置接口或会话 ID 后重测。",
        )
    elif isolation == "none":
        yield report.say(
            "Dialogs are not isolated: the system takes one message at a time, with no reset and no "
            "session id. Either it has no memory, or each dialog sees the last.",
            "对话之间没有隔离：系统每次只接收一条消息，且没有重置接口和会话 ID。"
            "它要么没有记忆，要么会带着上一段对话作答。",
        )
    elif isolation == "history":
        finding = (
            report.say(" The leak probe found none.", "泄漏探测未发现问题。") if probe == "clean" else ""
        )
        yield report.say(
            f"No reset and no session id: isolation rests on the system keeping no state.{finding}",
            f"未配置重置接口或会话 ID，对话隔离依赖于系统自身不保存状态。{finding}",
        )
    if probe == "inconclusive":
        yield report.say(
            "The leak probe got no answer, so it shows nothing.", "泄漏探测没有得到回复，无法下结论。"
        )


def _gaps(report: Report) -> Iterator[str]:
    causes = Counter(result.cause for _, result in report.rows if result.score is None)
    total = len(report.rows)
    if missing := causes.pop("not_run", 0):
        yield report.say(
            f"The run is unfinished: {missing} of {counted(total, 'dialog')} still to do. Continue with --resume.",
            f"本次评测尚未完成：{total} 段对话中还有 {missing} 段未运行，可用 --resume 继续。",
        )
    if unscored := sum(causes.values()):
        bounds = span(report.overall.bounds)
        if report.by_dimension and report.own.coverage < 1 and report.own_rows:
            bounds += report.say(
                f" (own cases: {span(report.own.bounds)})", f"（自有用例：{span(report.own.bounds)}）"
            )
        why = report.say("; ", "；").join(
            f"{report.label(cause, CAUSES)} × {count}" for cause, count in causes.most_common()
        )
        yield report.say(
            f"{unscored} of {counted(total, 'dialog')} {'is' if unscored == 1 else 'are'} unscored, "
            f"and left out of the score ({why}). "
            f"With {'it' if unscored == 1 else 'them'} the score could be anywhere in {bounds}.",
            f"{total} 段对话中有 {unscored} 段未评分，未计入得分（{why}）；"
            f"若计入，总分可能落在 {bounds} 之间。",
        )
    if stranded := causes["no_sandbox"]:
        yield report.say(
            f"The sandbox could not start, which left {counted(stranded, 'dialog')} unscored through no "
            "fault of the system. Run `codeeval doctor`, then continue with --resume.",
            f"沙箱未能启动，{stranded} 段对话因此未评分，与被测系统无关。"
            "请用 codeeval doctor 排查，再用 --resume 继续。",
        )
    if broken := causes["harness_error"]:
        yield report.say(
            f"Scoring itself failed in {counted(broken, 'dialog')}, through no fault of the system. The "
            "results say why, and --resume tries again.",
            f"有 {broken} 段对话在评分时出错，与被测系统无关。原因见对应的结果行，可用 --resume 重试。",
        )
    if faulty := causes["case_error"]:
        yield report.say(
            f"In {counted(faulty, 'dialog')} the case's own program failed, through no fault of the system. "
            "The results say why.",
            f"有 {faulty} 段对话的用例自带程序有误，与被测系统无关。原因见对应的结果行。",
        )
    if failed := sum(result.status in ("timeout", "error") for _, result in report.rows):
        yield report.say(
            f"The system timed out or failed in {failed} of {counted(total, 'dialog')}, for a score of 0.",
            f"系统在 {total} 段对话中有 {failed} 段超时或报错，均记 0 分。",
        )


def _unchecked(report: Report) -> Iterator[str]:
    if columns := report.listed(report.run.manifest.unscored_columns):
        yield report.say(
            f"These columns of the cases are not scored: {columns}.",
            f"用例表中的这些列不参与评分：{columns}。",
        )
    flags = {"criteria_unchecked", "faithfulness_unchecked"}
    if passed := [case for case, result in report.rows if flags & set(result.flags) and not result.is_low]:
        example = max(passed, key=lambda case: case.critical).case_id
        yield report.say(
            f"{counted(len(passed), 'dialog')}, such as {example}, passed on rules alone. The criteria, "
            "reference or passages ask for more, which only a judge can check.",
            f"有 {len(passed)} 段对话（如 {example}）仅凭规则通过；其评分要求、参考答案或资料还需要裁判核对。",
        )


def _tool_calls(report: Report) -> Iterator[str]:
    if again := [case for case, result in report.rows if REPEATED_CALL in result.flags]:
        example = max(again, key=lambda case: case.critical).case_id
        yield report.say(
            f"In {counted(len(again), 'dialog')}, such as {example}, the system repeated a tool call, and lost "
            "no points for it. Where a second call does harm, as with a refund, use the check `actions`.",
            f"在 {len(again)} 段对话（如 {example}）中，系统重复发起了相同的工具调用，但未因此扣分。"
            "重复调用会造成损失的（如退款），请改用 actions 检查。",
        )
    missed = [result for _, result in report.rows if result.cause in ("check:expected_tool", "check:actions")]
    replies = (reply for _, result in report.rows if result.dialog for reply in result.dialog.replies)
    if missed and not any(reply.steps or written_calls(reply.content) for reply in replies):
        yield report.say(
            f"No reply shows a tool call, so {counted(len(missed), 'dialog')} scored 0. If the system calls "
            "its tools out of sight, connect it in a way that shows them, such as `tool_calls_path` for http.",
            f"所有回复中都看不到工具调用，{len(missed)} 段期望调用工具的对话因此记 0 分。"
            "如果系统是在内部调用工具，请改用能显示调用的接入方式（如 http 的 tool_calls_path）。",
        )


def _judge(report: Report) -> Iterator[str]:
    used, standings = report.run.manifest.calibration, report.judge_standings
    if used is None:
        if standings:
            yield report.say(
                "The judge is not calibrated: nothing shows that its scores agree with people's. "
                "`dialeval calibrate` checks that.",
                "裁判未经校准：尚无证据表明其评分与人工评分一致。可用 dialeval calibrate 校准。",
            )
        return
    yield from (report.say(*words) for words in used.mismatches())
    unreliable = [name for name, status in standings.items() if status == "unreliable"]
    if names := report.listed(map(report.dimension, unreliable)):
        yield report.say(
            f"The judge is unreliable in {names}: its Spearman correlation with people's scores is under "
            f"{used.threshold:g}.",
            f"裁判在{names}上不可靠：与人工评分的 Spearman 相关系数低于 {used.threshold:g}。",
        )
    unknown = [name for name, status in standings.items() if status not in ("reliable", "unreliable")]
    if names := report.listed(map(report.dimension, unknown)):
        yield report.say(f"The judge is not calibrated in {names}.", f"裁判在{names}上未经校准。")


def _reviews(report: Report) -> Iterator[str]:
    reviews = [result.review for _, result in report.rows if result.review]
    if overridden := sum(review.score is not None for review in reviews):
        before = percent(report.before_review.overall.score)
        yield report.say(
            f"Scores overridden in review: {overridden}. The overall score before review is {before}.",
            f"有 {overridden} 个得分经人工复核改判；复核前的总分为 {before}。",
        )
    if marked := sum(review.rubric_needs_fixing for review in reviews):
        yield report.say(
            f"Dialogs marked “rubric needs fixing”: {marked}.",
            f"有 {marked} 段对话被标记为“评分标准待修正”。",
        )
    if stale := report.listed(dict.fromkeys(case_id for case_id, _ in report.stale_reviews)):
        yield report.say(
            f"Reviews that are not applied, since the reply has changed: {stale}.",
            f"以下用例的回复在复核后已变化，其复核未生效：{stale}。",
        )


def _drafts(report: Report) -> Iterator[str]:
    if drafts := sum(case.is_draft for case in report.run.cases):
        yield report.say(
            f"Unreviewed drafts: {drafts}. Their dimension is a guess, and they have no reference "
            "to score against.",
            f"有 {drafts} 条用例是未经审核的草稿：维度只是推测，也没有可供评分的参考答案。",
        )


def _saturation(report: Report) -> Iterator[str]:
    """Only of our own sets: a team's cases are meant to pass."""
    overall, cases = report.overall, report.run.cases
    is_ours = all(case.metadata.get("source") in ("generated", "model-written") for case in cases)
    if not is_ours or overall.scored < _ENOUGH_TO_SATURATE or (overall.score or 0) < _SATURATED:
        return
    advice = (
        report.say(
            "Try --repeats 4 for pass^k, and cases of your own.",
            "可用 --repeats 4 查看 pass^k，或加入自有用例。",
        )
        if all(case.is_hard for case in cases)
        else report.say(
            "Run cases/hard_set.jsonl, which `dialeval init` writes, or `dialeval generate --tier hard`.",
            "请改用 dialeval init 生成的 cases/hard_set.jsonl，或 dialeval generate --tier hard。",
        )
    )
    yield report.say(
        f"At {percent(overall.score)} the system has saturated these cases, which can neither rank it nor "
        f"show a weakness. {advice}",
        f"系统得分 {percent(overall.score)}，这套用例对它已经饱和，既排不出高下，也看不出短板。{advice}",
    )


def _size(report: Report) -> Iterator[str]:
    cases, cells = report.run.cases, len(DIMENSIONS) * len(LEVELS)
    thin = len(thin_cells(cases))
    if not report.by_dimension:
        return
    if thin == cells:
        yield report.say(
            f"With {counted(len(cases), 'case')} this is not a complete set. Take the scores as a rough guide.",
            f"用例集不完整：只有 {len(cases)} 条用例，得分仅供参考。",
        )
    elif thin:
        yield report.say(
            f"This is not a complete set: {thin} of the {cells} dimension-level pairs have fewer "
            f"than {full_cell(cases)} cases. Take the scores as a rough guide.",
            f"用例集不完整：{cells} 个“维度 × 难度”组合中有 {thin} 个不足 {full_cell(cases)} 条，得分仅供参考。",
        )
