"""Replaces the personal details in a dialog with placeholders.

Every pattern has a bounded length, or can start only once in a stretch that it scans, so time is linear.
"""

from dialeval._tools.upkeep.masking.masker import CAN_MISS, mask_dialog

__all__ = ["CAN_MISS", "mask_dialog"]
