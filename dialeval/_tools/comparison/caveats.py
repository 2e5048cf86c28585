"""What besides the system may explain a difference between two runs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from dialeval._reports.report import Report
from dialeval._tools.comparison.pairing import Pairing
from evalbase.comparison.findings import differing_settings
from evalbase.text import counted

_OTHER_CASES = ("only_in_baseline", "only_in_candidate", "case_changed")
_SCORING_FAILED = ("harness_error", "case_error", "no_sandbox", "judge_failed")


def caveats(baseline: Report, candidate: Report, pairing: Pairing) -> tuple[str, ...]:
    """In the baseline's language."""
    return (
        *_cases(baseline, candidate, pairing),
        *_scoring(baseline, candidate),
        *_one_run(baseline, baseline.say("The baseline", "基线")),
        *_one_run(candidate, baseline.say("The candidate", "候选")),
    )


def _cases(baseline: Report, candidate: Report, pairing: Pairing) -> Iterator[str]:
    say, reasons = baseline.say, pairing.reasons()
    if baseline.run.path == candidate.run.path:
        yield say("The baseline and the candidate are the same run.", "基线和候选是同一次评测。")
    if other := sum(reasons.get(reason, 0) for reason in _OTHER_CASES):
        yield say(
            f"The case sets differ in {counted(other, 'case')}, which the comparison leaves out.",
            f"两次评测的用例集有 {other} 条不同，这些用例未参与对比。",
        )
    if lost := reasons.get("unscored_in_candidate"):
        yield say(
            f"The candidate leaves {counted(lost, 'case')} unscored that the baseline scored; a loss could hide there.",
            f"有 {lost} 条用例在基线中已评分、在候选中未评分，其中可能存在退步。",
        )


def _scoring(baseline: Report, candidate: Report) -> Iterator[str]:
    say, old, new = baseline.say, baseline.run.manifest, candidate.run.manifest
    for name, before, after in differing_settings(_settings(baseline), _settings(candidate)):
        yield say(
            f"The settings differ: {name} is {before} in the baseline and {after} in the candidate.",
            f"设置不同：{name} 在基线中为 {before}，在候选中为 {after}。",
        )
    if old.settings.get("judge") == new.settings.get("judge") and old.judge_digests != new.judge_digests:
        yield say(
            "The judges' code, or a variable that their settings name, differs.",
            "两次评测的裁判代码或其设置引用的环境变量不同。",
        )
    if (old.judges or new.judges) and old.rubrics != new.rubrics:
        yield say("The judges' rubrics differ.", "两次评测的裁判评分标准不同。")
    adjustments = [run.calibration.adjustments if run.calibration else {} for run in (old, new)]
    if adjustments[0] != adjustments[1]:
        yield say(
            "The judges' calibration differs, so judged scores may not be on one scale.",
            "两次评测的裁判校准不同，裁判给出的得分可能不在同一尺度上。",
        )
    if old.weights != new.weights:
        used = ", ".join(f"{name}={weight:g}" for name, weight in baseline.weights.items())
        yield say(
            f"The runs' weights differ; both are weighted here with {used}.",
            f"两次评测的权重不同，此处统一使用 {used}。",
        )


def _settings(report: Report) -> dict[str, Any]:
    manifest = report.run.manifest
    # The system is what is meant to differ.
    return {**manifest.settings, "system": None, "repeats": manifest.repeats, "version": manifest.version}


def _one_run(report: Report, side: str) -> Iterator[str]:
    results = [result for _, result in report.rows]
    if missing := sum(result.cause == "not_run" for result in results):
        yield report.say(
            f"{side} is unfinished, with {counted(missing, 'dialog')} still to do.",
            f"{side}尚未完成：还有 {missing} 段对话未运行。",
        )
    if broken := sum(result.cause in _SCORING_FAILED for result in results):
        yield report.say(
            f"{side} has {counted(broken, 'dialog')} whose scoring failed, through no fault of the system.",
            f"{side}有 {broken} 段对话在评分时出错，与被测系统无关。",
        )
    if failed := sum(result.status in ("timeout", "error") for result in results):
        yield report.say(
            f"{side} timed out or failed in {counted(failed, 'dialog')}, for a score of 0.",
            f"{side}有 {failed} 段对话超时或报错，均记 0 分。",
        )
    if overridden := sum(result.channel == "review" for result in results):
        yield report.say(
            f"{side} has scores that a reviewer gave: {overridden}.",
            f"{side}有 {overridden} 个得分由人工复核给出。",
        )
    if report.run.manifest.probe == "leaks":
        yield report.say(
            f"{side} leaks between dialogs, so its scores may be too high.",
            f"{side}在对话之间泄漏信息，得分可能偏高。",
        )
