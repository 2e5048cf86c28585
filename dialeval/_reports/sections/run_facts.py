"""What was run, and what it cost. The only section that differs between two runs with the same replies."""

from __future__ import annotations

import math
from collections.abc import Iterator

from dialeval._reports.blocks import Block, Heading, Table
from dialeval._reports.report import Report

_ISOLATION = {
    "session": ("A new session id for each dialog", "每段对话使用新的会话 ID"),
    "reset": ("A reset before each dialog", "每段对话前重置"),
    "stateless": ("Stateless by its protocol", "协议本身无状态"),
    "history": (
        "The whole dialog is sent at each turn; no reset or session id",
        "每轮发送完整对话，无重置或会话 ID",
    ),
    "none": ("None", "无"),
}
_CALIBRATED = {
    True: ("The judge is calibrated", "裁判已校准"),
    False: ("The judge is not calibrated, or not in every dimension", "裁判未校准，或部分维度未通过校准"),
    None: ("No judge gave a score", "没有由裁判给出的得分"),
}
_PROBE = {
    "clean": ("No leak found", "未发现泄漏"),
    "leaks": ("Leak found", "发现泄漏"),
    "inconclusive": ("No answer", "没有得到回复"),
    "skipped": ("Turned off", "已关闭"),
}


def run_facts(report: Report) -> Iterator[Block]:
    yield Heading(report.say("About this run", "运行信息"))
    yield Table(report.say("Item|Value", "项目|内容").split("|"), [*_settings(report), *_cost(report)])


def _settings(report: Report) -> Iterator[tuple[str, object]]:
    say, manifest = report.say, report.run.manifest
    yield say("Run", "运行编号"), report.run.path.name
    yield say("Started", "开始时间"), manifest.started
    yield say("Version", "版本"), f"dialeval {manifest.version}"
    yield (
        say("Replies", "回复来源"),
        say("Live", "实时获取") if manifest.source == "live" else say("Stored", "已有回复"),
    )
    yield say("Cases × repeats", "用例数 × 重复次数"), f"{len(report.run.cases)} × {manifest.repeats}"
    yield say("Judges", "裁判"), report.listed(manifest.judges) or say("None", "无")
    yield say("Calibration", "裁判校准"), say(*_CALIBRATED[report.is_calibrated])
    if manifest.isolation and manifest.probe:
        yield say("Isolation", "对话隔离"), report.label(manifest.isolation, _ISOLATION)
        yield say("Leak probe", "泄漏探测"), report.label(manifest.probe, _PROBE)
    verdicts = [verdict for _, result in report.rows for verdict in result.verdicts]
    if read := [verdict.refined for verdict in verdicts if verdict.score is not None]:
        yield (
            say("Verdicts refined by token probabilities", "经 token 概率修正的裁判结论"),
            f"{sum(read)} / {len(read)}",
        )
    for change in sorted({change for verdict in verdicts for change in verdict.request_changes}):
        yield say("Request to a judge", "裁判请求的调整"), change


def _cost(report: Report) -> Iterator[tuple[str, object]]:
    say = report.say
    replies = [reply for _, result in report.rows if result.dialog for reply in result.dialog.replies]
    for change in sorted({change for reply in replies for change in reply.request_changes}):
        yield say("Request to the system", "系统请求的调整"), change
    if seconds := sorted(reply.seconds for reply in replies if reply.seconds is not None):
        marks = (f"{seconds[math.ceil(share * len(seconds)) - 1]:.2f} s" for share in (0.5, 0.95, 1))
        yield (
            say("Reply time: median / 95th percentile / longest", "回复耗时：中位数 / P95 / 最长"),
            " / ".join(marks),
        )
    read = sum(reply.prompt_tokens or 0 for reply in replies)
    written = sum(reply.completion_tokens or 0 for reply in replies)
    if read or written:
        yield say("The system's tokens: in / out", "系统 token 用量：输入 / 输出"), f"{read:,} / {written:,}"
