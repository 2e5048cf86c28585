"""What LeetCode gives every answer, and the helpers that LeetCodeDataset's tests call.

The set keeps these in its `prompt` column, which a trainer replaces with the words that the model is shown.
"""

from dataclasses import replace

from problems.formats import leetcodedataset

# Under its harness's 3 s some of the set's own references fail, and right answers would be punished.
FORMAT = replace(leetcodedataset.FORMAT, cpu_seconds=10.0)
# Only an answer that uses one of these pays for its import.
PREAMBLE = ("import numpy as np", "from sortedcontainers import SortedDict, SortedList, SortedSet")
# `pow` is imported last, so that it is not math's or operator's.
PRELUDE = """\
import bisect, collections, datetime, functools, heapq, itertools, math, random, re, string
from bisect import *
from collections import *
from functools import *
from heapq import *
from itertools import *
from math import *
from operator import *
from string import *
from typing import *
from builtins import pow


class ListNode:
    def __init__(self, val=0, next=None):
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val=0, left=None, right=None):
        self.val, self.left, self.right = val, left, right


def list_node(values):
    head = None
    for value in reversed(values or []):
        head = ListNode(value, head)
    return head


def tree_node(values):
    nodes = [None if value is None else TreeNode(value) for value in values or [None]]
    children = iter(nodes[1:])
    for node in nodes:
        if node is not None:
            node.left, node.right = next(children, None), next(children, None)
    return nodes[0]


def is_same_list(one, other):
    while one and other and one.val == other.val:
        one, other = one.next, other.next
    return one is None and other is None


def is_same_tree(one, other):
    if not one or not other:
        return not one and not other
    return one.val == other.val and is_same_tree(one.left, other.left) and is_same_tree(one.right, other.right)


"""
# DeepCoder's grader gives a few more names, and there `bisect` is the module.
DEEPCODER_PRELUDE = f"""\
{PRELUDE}import bisect, copy, io, operator, os, sys
from copy import deepcopy
from random import randrange, shuffle


"""
