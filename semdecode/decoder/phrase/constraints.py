"""Walls and zones, by Moses's rules."""

from semdecode.decoder.job import Job
from semdecode.decoder.phrase.groups import Group
from semdecode.kernels.jit import inline, routine


@routine
def obeys_constraints(job: Job, group: Group, start: int, stop: int) -> bool:
    markup, first_gap = job.source.markup, group.gaps.start
    if start != first_gap and markup.next_wall[first_gap] < stop - 1:
        return False
    if start == first_gap == group.covered:
        return True
    last_gap = group.gaps[group.gap_count - 1]
    horizon = max(stop, last_gap.start if last_gap.stop == job.source.length else job.source.length)
    zone = markup.zones_passed[first_gap]
    while zone < markup.zone_count and markup.zones[zone].first_start < horizon:  # later ones are untouched
        if not _obeys_zone(job, group, zone, start, stop):
            return False
        zone += 1
    return True


@inline
def _obeys_zone(job: Job, group: Group, zone: int, start: int, stop: int) -> bool:
    markup, first_gap = job.source.markup, group.gaps.start
    zone_start, zone_stop = markup.zones[zone].start, markup.zones[zone].stop
    uncovered, first_uncovered = 0, zone_stop
    for index in range(group.gap_count):
        left, right = max(group.gaps[index].start, zone_start), min(group.gaps[index].stop, zone_stop)
        if left < right:
            uncovered += right - left
            first_uncovered = min(first_uncovered, left)
    if stop <= zone_start or start >= zone_stop:
        return uncovered == 0 or uncovered == zone_stop - zone_start
    if start != first_gap and zone_stop - first_gap > job.settings.distortion_limit:
        return False  # the zone could not be finished before going back
    if start <= zone_start:
        return True
    if stop > zone_stop:
        return zone_stop - start == uncovered
    skips_wall = False
    for position in range(first_uncovered, stop - 1):
        skips_wall |= first_uncovered < start and markup.wall_zone[position] == zone
    return not skips_wall
