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
_MULTIPL_E_LANGUAGES = "cpp cs d go java jl js lua php pl r rb rkt rs scala sh swift ts".split()  # noqa: SIM905
# By the start of a name, as each set's makers state it. The first that fits counts.
_LICENCES = {
    **dict.fromkeys(("humaneval-pro", "mbpp-pro", "bigcodebench-lite-pro"), "MIT"),
    **dict.fromkeys(("humaneval+", "mbpp+", "humaneval-x", "bigcodebench", "taco"), "Apache-2.0"),
    **dict.fromkeys(("humaneval", "cruxeval", "leetcodedataset", "apps"), "MIT"),
    **dict.fromkeys(("mbpp", "codecontests"), "CC BY 4.0"),
    "classeval": "CC BY-NC 4.0",
    "ds1000": "CC BY-SA 4.0",
    "livecodebench": "the contests' own",
    "multipl-e": "BSD-3-Clause, not for training",
}
_VERSIONS = range(1, len(_NEW_IN_LIVECODEBENCH) + 1)


@dataclass(frozen=True, slots=True)
class NamedSet:
    description: str
    download: Download | None
    """None for a set on the hub, and for the one that comes with the human-eval package."""
    override_variable: str | None = None
    task_numbers: range | None = None
    size: int | None = None
    """How many problems it has, which is all that can be checked of a download without a checksum."""
    earlier: tuple[Download, ...] = ()
    """For a set in several files: those that come before `download`."""
    hub: str | None = None
    """Its address on the Hugging Face hub, whose library keeps the files."""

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
        return self.hub is None and self.path.is_file() and all(part.path.is_file() for part in self.earlier)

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


def _on_the_hub(description: str, address: str) -> NamedSet:
    return NamedSet(f"{description} (no checksum)", None, hub=f"hf://datasets/{address}")


def _infilling(title: str, size: int, sha256: str) -> NamedSet:
    path = f"data/HumanEval-{title}.jsonl.gz"
    return _from_github(
        f"HumanEval-{title}, {size:,} gaps", "openai/human-eval-infilling", "88062ff9859c", path, sha256
    )


def _humaneval_x(language: str, sha256: str) -> NamedSet:
    path = f"codegeex/benchmark/humaneval-x/{language}/data/humaneval_{language}.jsonl.gz"
    return _from_github(
        f"HumanEval-X in {language}, 164 problems", "THUDM/CodeGeeX", "2838420b7b44", path, sha256
    )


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
    "cruxeval": _from_github(
        *("CRUXEval, 800 functions", "facebookresearch/cruxeval", "190faf16d175", "data/cruxeval.jsonl"),
        "8368b81047dc5014e4caf5a2f97604eff7644e0ecd7415e3ceeb184bbc2e0c96",
    ),
    "humaneval-pro": _from_github(
        *(
            "HumanEval Pro, 164 problems",
            "CodeEval-Pro/CodeEval-Pro",
            "36f292eafc59",
            "dataset/humaneval_pro.json",
        ),
        "d67ad94366d8182804d8cb59de558d211072493b13a6c23ddda42a2e1367dc7a",
    ),
    "mbpp-pro": _from_github(
        *("MBPP Pro, 378 problems", "CodeEval-Pro/CodeEval-Pro", "36f292eafc59", "dataset/mbpp_pro.json"),
        "bb2edf4f2da393403083977e94cb4e4bbbe68fcb85495dfdf500885a945e8b3b",
    ),
    "bigcodebench-lite-pro": _from_github(
        *(
            "BigCodeBench-Lite Pro, 57 problems",
            "CodeEval-Pro/CodeEval-Pro",
            "36f292eafc59",
            "dataset/bigcodebench_lite_pro.json",
        ),
        "1a9e818a7ecece6346f47673276bfc47ab2bb34efd8cda26e0b819eb13bb6ec3",
    ),
    "humaneval-infilling-single-line": _infilling(
        "SingleLineInfilling", 1033, "6fffc71ec2f1674372fcc177511f92312f1a27a9eacd8e43255c9f5ee9eca8c8"
    ),
    "humaneval-infilling-multi-line": _infilling(
        "MultiLineInfilling", 5815, "5b49f312f0a781420a4ae54f5e73176009b9cfc52731e3a0b9be726b451032d1"
    ),
    "humaneval-infilling-random-span": _infilling(
        "RandomSpanInfilling", 1640, "4f15be2d4a479b504072c64e79702df184010f13bdf75f8b67ce08e054c48e26"
    ),
    "humaneval-infilling-random-span-light": _infilling(
        "RandomSpanInfillingLight", 164, "cbb2b36f90311a3a7d844b6361852bb33e3ab11ab3bca2b7e85bfb9bf78c5891"
    ),
    "humaneval-x-python": _humaneval_x(
        "python", "f0e21637407b08a725dbc5bfcc20f909049f73564dd0d55dcc11619fa0838849"
    ),
    "humaneval-x-cpp": _humaneval_x(
        "cpp", "af420b4b58c1b5e7f4cac9c1257daad7b20b5c77e88d59ccc120e63825f03325"
    ),
    "humaneval-x-go": _humaneval_x("go", "87aba5e8ab3be26aec48a355b77c73790900ebae3731c44ea9e3fdd5ea51f1fe"),
    "humaneval-x-java": _humaneval_x(
        "java", "2157a77a6ff808020adc20142228b4ff698048c0696b33110786400c47c5d79c"
    ),
    "humaneval-x-js": _humaneval_x("js", "da529500a73fcbc86bc8f6c7855c0f2c0fc7af1c4dc530e26a54bbfd17f97cef"),
    "humaneval-x-rust": _humaneval_x(
        "rust", "36938439d536c34418b582db82f7bfa5d0331990424fc69b1915c5067634b4e7"
    ),
    **{
        f"humanevalpack-{name}": _on_the_hub(
            f"HumanEvalPack in {name}, 164 problems", f"bigcode/humanevalpack/{name}/test-*.parquet"
        )
        for name in ("python", "cpp", "go", "java", "js", "rust")
    },
    **{
        f"multipl-e-{source}-{name}": _on_the_hub(
            f"MultiPL-E's {source} in {name}", f"nuprl/MultiPL-E/{source}-{name}/test-*.parquet"
        )
        for source in ("humaneval", "mbpp")
        for name in _MULTIPL_E_LANGUAGES
    },
    "apps": _on_the_hub("APPS's test split, 5,000 problems", "codeparrot/apps/test.jsonl"),
    "taco": _on_the_hub("TACO's test split, 1,000 problems", "BAAI/TACO/ALL/test-*.parquet"),
    "codecontests": _on_the_hub(
        "CodeContests' test split, 165 problems", "deepmind/code_contests/data/test-*.parquet"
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


def licence_of(name: str) -> str:
    return next(licence for start, licence in _LICENCES.items() if name.startswith(start))


def canonical_name(typed: str) -> str | None:
    """The set that `typed` names, as in "HumanEvalPlus" or "mbpp_plus-v0.1.0"."""
    squeezed = _squeezed(typed)
    return _SAME_AS.get(squeezed) or next((name for name in NAMED_SETS if _squeezed(name) == squeezed), None)


def _squeezed(name: str) -> str:
    return name.lower().replace("plus", "+").translate(str.maketrans("", "", "-_:@ "))
