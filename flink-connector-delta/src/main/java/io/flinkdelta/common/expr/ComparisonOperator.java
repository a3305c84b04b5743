package io.flinkdelta.common.expr;

import org.apache.flink.annotation.Internal;

/** The ordering comparisons. Equality is expressed as {@link Predicate.In}. */
@Internal
public enum ComparisonOperator {
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST;

    /** The same comparison with its sides exchanged. */
    public ComparisonOperator flipped() {
        return switch (this) {
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case GREATER -> LESS;
            case AT_LEAST -> AT_MOST;
        };
    }

    /** Whether the comparison is true, given a comparator's result. */
    boolean isSatisfiedBy(int order) {
        return switch (this) {
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
        };
    }
}
