"""The sections of a report, in order. A new one is a module here and an entry in `SECTIONS`."""

from collections.abc import Callable, Iterable

from dialeval.reports.blocks import Block
from dialeval.reports.report import Report
from dialeval.reports.sections.accounting import accounting
from dialeval.reports.sections.calibration import calibration
from dialeval.reports.sections.case_list import case_list
from dialeval.reports.sections.diagnosis import failure_clusters, typical_failures
from dialeval.reports.sections.headline import headline
from dialeval.reports.sections.heat_map import heat_map
from dialeval.reports.sections.plans import plan_rates
from dialeval.reports.sections.reviews import reviews
from dialeval.reports.sections.run_facts import run_facts
from dialeval.reports.sections.scores import by_dimension, by_domain, by_level, finer_scores
from dialeval.reports.sections.stability import stability

# A section that has nothing to say yields nothing.
SECTIONS: list[Callable[[Report], Iterable[Block]]] = [
    headline,
    by_dimension,
    by_level,
    by_domain,
    typical_failures,
    failure_clusters,
    heat_map,
    plan_rates,
    stability,
    finer_scores,
    accounting,
    calibration,
    reviews,
    case_list,
    run_facts,
]
