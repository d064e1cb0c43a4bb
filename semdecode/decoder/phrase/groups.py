"""The source side of a hypothesis: what is covered, and where the last phrase was.

Hypotheses that agree on it form a group. They have the same legal steps, at the same cost in distortion.
"""

from semdecode.decoder.forest import Node
from semdecode.decoder.job import Job
from semdecode.kernels.arena import Arena, new, new_structs, null
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f32, f64, i32, i64
from semdecode.lm.state import Context

NO_SWAP = -1
"""In place of a start that no later phrase can end at."""


class Gap(Struct):
    """A run of uncovered positions."""

    start: i32
    stop: i32


class Block(Struct):
    """The top of a stack of source blocks, for hierarchical reordering."""

    start: i32
    stop: i32
    below: "Block"
    key: i64  # of the whole stack


class Hypothesis(Struct):
    """A node, with what extending it needs at hand."""

    node: Node
    contexts: Ptr[Context]  # one per LM
    next: "Hypothesis"  # in the same group


class Ending(Struct):
    """How a hypothesis ends, for one LM."""

    last_word: i32  # or -2, which is in no bigram, if the context is empty
    backoff: f64  # the weighted change to an option's score if no bigram joins it to the context


class Group(Struct):
    gaps: Gap  # left to right
    gap_count: i32
    covered: i32
    start: i32  # of the last phrase, or NO_SWAP
    stop: i32
    blocks: Block
    coverage_key: i64
    key: i64
    count: i64
    members: Hypothesis  # a list while the group's stack is filled; afterwards `count` adjacent ones
    best: Ptr[f64]  # per forward class: the best of the members' scores
    behind: Ptr[f32]  # per forward class, per member: its score minus that
    endings: Ending  # per LM, per member
    next: "Group"  # in the same stack


@routine
def first_group(job: Job) -> Group:
    group = new(job.arena, Group, 0)
    group.gaps = new_structs(job.arena, Gap, 1)
    group.gaps.start, group.gaps.stop = 0, job.source.length
    group.gap_count = 1
    group.covered = group.coverage_key = group.stop = group.count = 0
    group.start = NO_SWAP
    group.blocks = new(job.arena, Block, 0)
    group.blocks.start, group.blocks.stop, group.blocks.below, group.blocks.key = NO_SWAP, 0, null(Block), EMPTY_KEY
    group.members, group.next = null(Hypothesis), null(Group)
    return group


@inline
def _push_block(arena: Arena, below: Block, start: int, stop: int) -> Block:
    while below and (below.stop == start or below.start == stop):
        start, stop, below = min(start, below.start), max(stop, below.stop), below.below
    block = new(arena, Block, 0)
    block.start, block.stop, block.below = start, stop, below
    block.key = extend_key(below.key if below else EMPTY_KEY, start << 32 ^ stop)
    return block


@inline
def describe_step(job: Job, before: Group, gap: Gap, start: int, stop: int, after: Group) -> int:
    """Fill in all of the group after a step but its gaps, and return a key that identifies it."""
    model = job.model
    after.covered = before.covered + stop - start
    after.start = start if start > gap.start and model.reordering_count > 0 else NO_SWAP
    after.stop = stop
    after.blocks = _push_block(job.arena, before.blocks, start, stop) if model.uses_blocks else before.blocks
    after.coverage_key = coverage_key_after(before, start, stop)
    return extend_key(after.coverage_key ^ after.blocks.key, after.start << 32 ^ stop)


@inline
def coverage_key_after(group: Group, start: int, stop: int) -> int:
    return group.coverage_key ^ _boundary_key(start) ^ _boundary_key(stop)


@inline
def _boundary_key(position: int) -> int:
    """A coverage's key combines these for the ends of its covered runs: where two phrases touch, they cancel."""
    return extend_key(extend_key(EMPTY_KEY, position), 0)


@inline
def split_gap(arena: Arena, before: Group, filled: Gap, start: int, after: Group) -> None:
    """Give the group after a step its gaps."""
    gaps = after.gaps = new_structs(arena, Gap, before.gap_count + 1)
    count = 0
    for index in range(before.gap_count):
        gap = before.gaps[index]
        gaps[count] = gap
        if gap == filled:
            gaps[count].stop = start
            count += start > gap.start
            gaps[count].start, gaps[count].stop = after.stop, gap.stop
            count += after.stop < gap.stop
        else:
            count += 1
    after.gap_count = count


@inline
def is_uncovered(group: Group, position: int) -> bool:
    found = False
    for index in range(group.gap_count):
        found |= group.gaps[index].start <= position < group.gaps[index].stop
    return found
