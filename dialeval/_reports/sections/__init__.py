"""The sections of a report, in order. A new one is a module here and an entry in `SECTIONS`."""

from dialeval._reports.report import Section
from dialeval._reports.sections.accounting import accounting, calibration, reviews
from dialeval._reports.sections.case_list import case_list
from dialeval._reports.sections.diagnosis import failure_clusters, typical_failures
from dialeval._reports.sections.headline import headline
from dialeval._reports.sections.heat_map import heat_map
from dialeval._reports.sections.plans import plan_rates
from dialeval._reports.sections.run_facts import run_facts
from dialeval._reports.sections.scores import (
    by_category,
    by_dimension,
    by_domain,
    by_level,
    finer_scores,
    over_repeats,
)
from dialeval._reports.sections.stability import stability

# A section that has nothing to say yields nothing.
SECTIONS: list[Section] = [
    headline,
    by_dimension,
    by_category,
    by_level,
    by_domain,
    over_repeats,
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
