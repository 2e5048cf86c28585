"""BigCodeBench (Zhuo et al., 2024), full and Hard: unittest classes on functions that use many libraries."""

from __future__ import annotations

from functools import partial

from evalbase.files.jsonl import Record
from problems.environment import Environment
from problems.formats.format import Format
from problems.problem import Problem, UnitTests
from sandbox.needs import Needs

SUBSETS_BY_SIZE = {1140: "full", 148: "hard"}

# The set's own pins. Its scikit-image 0.18.0 has no wheel for Python 3.10, and its python-Levenshtein-wheels
# only overwrites Levenshtein. librosa imports pkg_resources, which later releases of setuptools lack.
_PINS = """
    beautifulsoup4==4.8.2 blake3==0.4.1 chardet==5.2.0 cryptography==38.0.0 datetime==5.5 Django==4.2.7
    dnspython==2.6.1 docxtpl==0.11.5 Faker==20.1.0 flask==3.0.3 flask-login==0.6.3 Flask-Mail==0.9.1
    flask-restful==0.3.10 flask-wtf==1.2.1 folium==0.16.0 gensim==4.3.2 geopandas==0.13.2 geopy==2.4.1
    holidays==0.29 keras==2.11.0 Levenshtein==0.25.0 librosa==0.10.1 lxml==4.9.3 matplotlib==3.7.0
    mechanize==0.4.9 natsort==7.1.1 networkx==2.6.3 nltk==3.8 numba==0.55.0 numpy==1.21.2
    opencv-python-headless==4.9.0.80 openpyxl==3.1.2 pandas==2.0.3 Pillow==10.3.0 prettytable==3.10.0
    psutil==5.9.5 pycryptodome==3.14.1 pyfakefs==5.4.1 pyquery==1.4.3 pytesseract==0.3.10 pytest==8.2.0
    python-dateutil==2.9.0 python-docx==1.1.0 python-http-client==3.3.7 pytz==2023.3.post1 PyYAML==6.0.1
    requests==2.31.0 requests-mock==1.11.0 rsa==4.9 scikit-image==0.19.3 scikit-learn==1.3.1 scipy==1.7.2
    seaborn==0.13.2 selenium==4.15 sendgrid==6.11.0 setuptools<81 shapely==2.0.4 soundfile==0.12.1
    statsmodels==0.14.0 sympy==1.12 tensorflow==2.11.0 textblob==0.18.0 texttable==1.7.0 Werkzeug==3.0.1
    wikipedia==1.4.0 wordcloud==1.9.3 wordninja==2.0.0 WTForms==3.1.2 xlrd==2.0.1 xlwt==1.3.0 xmltodict==0.13.0
"""

ENVIRONMENT = Environment(
    name="bigcodebench",
    python="3.10",
    pins=tuple(_PINS.split()),
    substitutes={
        "3.11": (
            *("keras==2.12.0", "numba==0.57.1", "numpy==1.23.5", "networkx==2.8.8"),
            *("scikit-image==0.20.0", "scipy==1.9.3", "tensorflow==2.12.0"),
        )
    },
    heavy=("gensim", "geopandas", "keras", "librosa", "numba", "selenium", "tensorflow"),
    nltk_data=(
        *("corpora/stopwords", "corpora/words", "sentiment/vader_lexicon"),
        *("taggers/averaged_perceptron_tagger", "tokenizers/punkt"),
    ),
)


def parse(record: Record, *, is_instruct: bool = False, is_calibrated: bool = True) -> Problem:
    start = record.text("complete_prompt")
    solution = record.optional_text("canonical_solution")
    entry_point = record.text("entry_point").strip()
    if not entry_point.isidentifier():
        raise record.error("'entry_point' must be the name of a function")
    return Problem(
        task_id=record.identifier("task_id"),
        prompt=record.text("instruct_prompt") if is_instruct else start,
        prefix="" if is_instruct else start,
        calibration=record.text("code_prompt") + "\n    pass\n" if is_calibrated else "",
        entry_point=entry_point,
        function=entry_point,
        preamble=("import os, sys; from os import environ",),
        tests=UnitTests(
            files={"test_task.py": record.text("test")},
            classes=("TestCases",),
            joined_as="__test__",
            sealable=False,
        ),
        reference=f"{start}\n{solution}" if solution else None,
    )


FORMAT = Format(
    name="BigCodeBench",
    marks=("complete_prompt", "test"),
    parse=parse,
    variants={
        "complete": parse,
        "instruct": partial(parse, is_instruct=True),
        "complete-uncalibrated": partial(parse, is_calibrated=False),
        "instruct-uncalibrated": partial(parse, is_instruct=True, is_calibrated=False),
    },
    cpu_seconds=240.0,
    memory_bytes=8 * 2**30,
    needs=Needs(processes=256, file_modes=True, loopback=True),
    environment=ENVIRONMENT,
    references_may_fail=True,
    prefers_solution=True,
)
