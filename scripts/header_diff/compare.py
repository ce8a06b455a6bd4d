"""What CUDA 13 removed or changed, given each release's declarations."""

from dataclasses import dataclass

from header_diff.declarations import Declaration

Release = dict[str, Declaration]


@dataclass(frozen=True)
class Change:
    name: str
    kind: str
    header: str
    since: str  # the first compared release that lacks the old form
    before: str  # the last compared release that has it
    old_shapes: tuple[str, ...]
    new_shapes: tuple[str, ...] | None  # None if the name is gone

    @property
    def removed(self) -> bool:
        return self.new_shapes is None


def changes(old: dict[str, Release], new: dict[str, Release]) -> list[Change]:
    """Each name of an `old` release that a `new` one lacks, or has in another shape. Oldest release first."""
    releases = old | new
    order = list(releases)
    found: dict[str, Change] = {}
    for names in old.values():
        for name, declared in names.items():
            broken = next((release for release in new if not _keeps(new[release].get(name), declared)), None)
            if broken is None:
                continue
            before = next(r for r in reversed(order[: order.index(broken)]) if _keeps(releases[r].get(name), declared))
            now = new[broken].get(name)
            lost = tuple(sorted(declared.shapes - (now.shapes if now else set())))
            if name in found:
                lost = tuple(sorted({*lost, *found[name].old_shapes}))
            gained = None if now is None else tuple(sorted(now.shapes - declared.shapes))
            since = order[order.index(before) + 1]
            found[name] = Change(name, declared.kind, declared.header, since, before, lost, gained)
    return sorted(found.values(), key=lambda change: change.name)


def _keeps(now: Declaration | None, then: Declaration) -> bool:
    return now is not None and then.shapes <= now.shapes
