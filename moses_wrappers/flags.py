"""The names of Moses's flags, which are also the names of ini sections, and its command-line syntax."""

from collections.abc import Sequence

from moses_wrappers.errors import UserError


def _flags(table: str) -> dict[str, str | None]:
    """Read `name` and `name:short` entries."""
    return {name: short or None for name, _, short in (entry.partition(":") for entry in table.split())}


HONOURED = _flags("""
    config:f input-file:i threads:th show-weights version
    feature feature-add feature-overwrite feature-name-overwrite mapping decoding-graph-backoff:dpb
    weight weight-add weight-overwrite weight-file:wf input-factors output-factors non-terminals max-chart-span
    search-algorithm stack:s stack-diversity:sd beam-threshold:b cube-pruning-pop-limit:cbp cube-pruning-diversity:cbd
    distortion-limit:dl early-distortion-cost:edc max-phrase-length max-trans-opt-per-coverage
    translation-option-threshold:tot rule-limit drop-unknown:du n-best-factor
    inputtype xml-input:xi xml-brackets:xb monotone-at-punctuation:mp factor-delimiter:fd
    n-best-list labeled-n-best-list include-segmentation-in-n-best print-alignment-info-in-n-best
    minimum-bayes-risk:mbr mbr-size mbr-scale mark-unknown:mu unknown-word-prefix unknown-word-suffix
    report-segmentation:t print-alignment-info alignment-output-file sort-word-alignment output-unknowns
    output-hypo-score print-id start-translation-id
    server serial server-port server-log server-maxconn server-maxconn-backlog server-keepalive-timeout server-timeout
    server-host
""")  # the last is our own

OLD_FORMAT = _flags("""
    ttable-file ttable-limit lmodel-file lmodel-oov-feature distortion-file
    weight-t:tm weight-l:lm weight-d:d weight-w:w weight-u:u weight-p
""")

# These concern logging or memory, or ask for what holds anyway with one factor and a deterministic search.
WITHOUT_EFFECT = _flags("""
    verbose:v description text-type minphr-memory minlexr-memory no-cache clean-lm-cache lmodel-dub
    report-all-factors report-all-factors-in-n-best cube-pruning-deterministic-search:cbds
    server-keepalive-maxconn session-timeout session-cache-size
""")

UNSUPPORTED = _flags("""
    time-out segment-time-out placeholder-factor early-discarding-threshold:edt max-partial-trans-opt
    disable-discarding:dd phrase-drop-allowed:da distortion cube-pruning-lazy-scoring:cbls
    lminimum-bayes-risk:lmbr consensus-decoding:con lmbr-p lmbr-r lmbr-thetas lmbr-map-weight lmbr-pruning-factor
    lattice-hypo-set lattice-samples always-create-direct-transopt alternate-weight-setting:aws
    print-passthrough print-passthrough-in-n-best print-all-derivations report-segmentation-enriched:tt
    translation-details:T tree-translation-details:Ttree translation-all-details:Tall output-word-graph:owg
    output-search-graph:osg output-search-graph-extended:osgx unpruned-search-graph:usg output-search-graph-slf:slf
    include-lhs-in-search-graph:lhssg output-search-graph-pb:pb output-search-graph-hypergraph n-best-trees
    daemon source-label-overlap unknown-lhs default-non-term-for-empty-range-only s2t-parsing-algorithm mira references
    continue-partial-translation:cpt recover-input-path:r link-param-count input-scores
    context-string context-weights context-window spe-src spe-trg spe-aln
    weight-slm:slm weight-bl:bl weight-dlm:dlm weight-lr:lr weight-generation:g weight-i:I weight-lex:lex
    weight-glm:glm weight-wt:wt weight-pp:pp weight-pb weight-e:e dlm-model generation-file global-lexical-file:gl
    glm-feature slmodel-file slmodel-factor slmodel-beam phrase-pair-feature phrase-boundary-source-feature
    phrase-boundary-target-feature phrase-length-feature target-word-insertion-feature source-word-deletion-feature
    word-translation-feature
""")

ALL = HONOURED | OLD_FORMAT | WITHOUT_EFFECT | UNSUPPORTED
LONG_NAMES = {short: name for name, short in ALL.items() if short}


def is_flag(argument: str) -> bool:
    """Moses's rule, under which `-1` and `-` are values but `-.5` is a flag."""
    return len(argument) > 1 and argument[0] == "-" and not argument[1].isdigit()


def parse_arguments(arguments: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each flag's long name and values, in the order in which they override the ini.

    Of a repeated flag the first counts, and a short spelling overrides the long one.
    """
    given: dict[str, list[str]] = {}
    values: list[str] | None = None
    for argument in arguments:
        if is_flag(argument):
            values = []
            given.setdefault(argument.removeprefix("-").removeprefix("-"), values)
        elif values is None:
            raise UserError(f"'{argument}' follows no flag; name the configuration with -f FILE")
        else:
            values.append(argument)
    return [(LONG_NAMES.get(name, name), given[name]) for name in sorted(given, key=LONG_NAMES.__contains__)]
