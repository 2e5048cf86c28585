"""One module for each layout of problem records. A new one is a module with a `FORMAT`, and a line here."""

from problems.formats import (
    apps,
    bigcodebench,
    classeval,
    codecontests,
    cruxeval,
    ds1000,
    evalplus,
    humaneval,
    humaneval_x,
    kodcode,
    leetcodedataset,
    livecodebench,
    mbpp,
    multipl_e,
    own_tests,
    pro,
)

# The first whose marks a record has is taken, so the more particular come first.
FORMATS = (
    bigcodebench.FORMAT,
    evalplus.FORMAT,
    humaneval_x.PACK_FORMAT,
    humaneval_x.FORMAT,
    leetcodedataset.FORMAT,
    humaneval.FORMAT,
    multipl_e.FORMAT,
    livecodebench.FORMAT,
    apps.FORMAT,
    apps.FLATTENED_FORMAT,
    codecontests.FORMAT,
    codecontests.SANDBOX_FUSION_FORMAT,
    mbpp.FORMAT,
    classeval.FORMAT,
    ds1000.FORMAT,
    kodcode.FORMAT,
    kodcode.DEMO_FORMAT,
    pro.FORMAT,
    own_tests.FORMAT,
    cruxeval.FORMAT,
)
