"""The sets that `--problems` knows by name."""

from __future__ import annotations

import os
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from evalbase.files.download import Download
from problems.formats import humaneval, mbpp

_MBPP_FOLDER = "https://raw.githubusercontent.com/google-research/google-research/f82046ba5aabbbb427dbfd38a254d26bff08b533/mbpp"
_LIVECODEBENCH_FOLDER = "https://huggingface.co/datasets/livecodebench/code_generation_lite/resolve/0fe84c3912ea0c4d4a78037083943e8f0c4dd505"
_NEW_IN_LIVECODEBENCH = (400, 111, 101, 101, 167, 175)
_VERSIONS = range(1, len(_NEW_IN_LIVECODEBENCH) + 1)


@dataclass(frozen=True, slots=True)
class NamedSet:
    description: str
    download: Download | None
    """None for the set that comes with the human-eval package."""
    override_variable: str | None = None
    task_numbers: range | None = None
    size: int | None = None
    """How many problems it has, which is all that can be checked of a download without a checksum."""
    earlier: tuple[Download, ...] = ()
    """For a set in several files: those that come before `download`."""

    @property
    def override(self) -> Path | None:
        path = os.environ.get(self.override_variable or "")
        return Path(path) if path else None

    @property
    def path(self) -> Path:
        """Where the set is, or will be once it is fetched."""
        return self.override or (humaneval.bundled_file() if self.download is None else self.download.path)

    @property
    def is_here(self) -> bool:
        return self.path.is_file() and all(part.path.is_file() for part in self.earlier)

    def fetch_all(self) -> list[Path]:
        return [*(part.fetch() for part in self.earlier), self.fetch()]

    def fetch(self) -> Path:
        return self.path if self.override or self.download is None else self.download.fetch()


def _evalplus(name: str, version: str, variant: str, description: str, sha256: str) -> NamedSet:
    """Kept where EvalPlus keeps it, so that neither fetches what the other has."""
    url = f"https://github.com/evalplus/{name.lower()}_release/releases/download/{version}/{name}{variant}.jsonl.gz"
    download = Download(url, sha256, "evalplus", f"{name}{variant}-{version}.jsonl")
    return NamedSet(description, download, f"{name.removesuffix('Plus').upper()}_OVERRIDE_PATH")


def _bigcodebench(subset: str, size: int) -> NamedSet:
    """Kept where the bigcodebench package keeps it. That package writes the file anew, so its bytes vary."""
    name, version = f"BigCodeBench{subset}", "v0.1.4"
    url = f"https://github.com/bigcode-project/bigcodebench-annotation/releases/download/{version}/{name}.jsonl.gz"
    download = Download(url, None, "bigcodebench", f"{name}-{version}.jsonl")
    description = f"{name} {version}, {size:,} problems (no checksum)"
    return NamedSet(description, download, "BIGCODEBENCH_OVERRIDE_PATH", size=size)


def _livecodebench(first: int, last: int) -> NamedSet:
    """The problems that were new in those versions. Each version's lie in one file, which releases share."""
    names = [f"test{version if version > 1 else ''}.jsonl" for version in range(first, last + 1)]
    *earlier, download = (
        Download(f"{_LIVECODEBENCH_FOLDER}/{name}", None, "codeeval/livecodebench", name, is_large=True)
        for name in names
    )
    size = sum(_NEW_IN_LIVECODEBENCH[first - 1 : last])
    span = f"v{first}" if first == last else f"v{first} to v{last}"
    description = f"LiveCodeBench, the {size:,} problems added in {span} (no checksum)"
    return NamedSet(description, download, size=size, earlier=tuple(earlier))


def _from_github(description: str, repository: str, commit: str, path: str, sha256: str) -> NamedSet:
    url = f"https://raw.githubusercontent.com/{repository}/{commit}/{path}"
    return NamedSet(description, Download(url, sha256, "codeeval", Path(path).name.removesuffix(".gz")))


def _mbpp(file_name: str, sha256: str) -> Download:
    return Download(f"{_MBPP_FOLDER}/{file_name}", sha256, "codeeval", file_name)


_FULL_MBPP = _mbpp("mbpp.jsonl", "ccf64ceae9c5403bf50a044cb6d505bfd2a2963ee58338ba268fd65beab92a9f")
_SANITIZED_MBPP = _mbpp(
    "sanitized-mbpp.json", "ca95deaa9a01ef0a6f439f88bcf0dd3db3563d22f22aad6cae04ebb9a8d8c8e9"
)

NAMED_SETS = {
    "humaneval": NamedSet("HumanEval, 164 problems", None),
    "humaneval+": _evalplus(
        *("HumanEvalPlus", "v0.1.10", "", "HumanEval+ v0.1.10, 164 problems"),
        "42526ec0e7d5f3ee0b06d6ced98f8c8bae3d76519151bfb3d36f79010645bd7f",
    ),
    "humaneval+v0.1.9": _evalplus(
        *("HumanEvalPlus", "v0.1.9", "", "HumanEval+ v0.1.9, 164 problems"),
        "50d50fda1ecf4c9168d762456ae29c1d8b8b922e68c66964f7891c98d93a04b7",
    ),
    "humaneval+mini": _evalplus(
        *("HumanEvalPlus", "v0.1.10", "-Mini", "HumanEval+ v0.1.10 with fewer inputs"),
        "78fbba8865b20c5a979cda6e02fd72538e1762e65980af7d1a6e93c3e87e93af",
    ),
    "mbpp+": _evalplus(
        *("MbppPlus", "v0.2.0", "", "MBPP+ v0.2.0, 378 problems"),
        "b54e762755248ca411b523c917fa9f93c07b5ff2966bf60b3917b853926a3dad",
    ),
    "mbpp+v0.1.0": _evalplus(
        *("MbppPlus", "v0.1.0", "", "MBPP+ v0.1.0, 399 problems"),
        "a855b9de667baea8e2f8aa61f898767a7336872208a85222b35622545e819fe9",
    ),
    "mbpp": NamedSet("MBPP, all 974 problems", _FULL_MBPP),
    "mbpp-test": NamedSet("MBPP's test split, 500 problems", _FULL_MBPP, task_numbers=mbpp.TEST_SPLIT),
    "mbpp-sanitized": NamedSet("Sanitized MBPP, all 427 problems", _SANITIZED_MBPP),
    "mbpp-sanitized-test": NamedSet(
        "Sanitized MBPP's test split, 257 problems", _SANITIZED_MBPP, task_numbers=mbpp.TEST_SPLIT
    ),
    "bigcodebench": _bigcodebench("", 1140),
    "bigcodebench-hard": _bigcodebench("-Hard", 148),
    "classeval": _from_github(
        *("ClassEval, 100 classes", "FudanSELab/ClassEval"),
        *("eaeac44d0d5dcd8a95feec50726d66fedc73a98f", "data/ClassEval_data.json"),
        "50a1ac0e4d0c238573c10c0ab11feae00b14a80ae9e4c9cc28148707ecf0b6a2",
    ),
    "ds1000": _from_github(
        *("DS-1000, 1,000 problems", "xlang-ai/DS-1000"),
        *("b39aab71da6d23ef8d3cac59a7c5f834516ab334", "data/ds1000.jsonl.gz"),
        "26a492838b05f9d030b2f08a5715c6bafecafb601c157da912bf417fd8b0d363",
    ),
    "leetcodedataset": _from_github(
        *("LeetCodeDataset v0.3.1's test split, 228 problems", "newfacade/LeetCodeDataset"),
        *("182cd19fd53161efd70a1ef074fe1056b659bfa3", "data/LeetCodeDataset-v0.3.1-test.jsonl.gz"),
        "aec951945feb555b4c72783519452a7a0437ca8c6e5624a83d0ae888718fa4ed",
    ),
    **{f"livecodebench-release_v{last}": _livecodebench(1, last) for last in _VERSIONS},
    **{f"livecodebench-v{only}": _livecodebench(only, only) for only in _VERSIONS},
    **{f"livecodebench-v{a}_v{b}": _livecodebench(a, b) for a, b in combinations(_VERSIONS[1:], 2)},
}
_SAME_AS = {
    **dict.fromkeys(
        ("livecodebench", "livecodebenchreleaselatest"), f"livecodebench-release_v{_VERSIONS[-1]}"
    ),
    **{f"livecodebenchv1v{last}": f"livecodebench-release_v{last}" for last in _VERSIONS[1:]},
    "humaneval+v0.1.10": "humaneval+",
    "mbpp+v0.2.0": "mbpp+",
    "sanitizedmbpp": "mbpp-sanitized",
}


def canonical_name(typed: str) -> str | None:
    """The set that `typed` names, as in "HumanEvalPlus" or "mbpp_plus-v0.1.0"."""
    squeezed = _squeezed(typed)
    return _SAME_AS.get(squeezed) or next((name for name in NAMED_SETS if _squeezed(name) == squeezed), None)


def _squeezed(name: str) -> str:
    return name.lower().replace("plus", "+").translate(str.maketrans("", "", "-_:@ "))
