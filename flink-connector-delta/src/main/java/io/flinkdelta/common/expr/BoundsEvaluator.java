package io.flinkdelta.common.expr;

import io.flinkdelta.common.expr.Predicate.And;
import io.flinkdelta.common.expr.Predicate.Compare;
import io.flinkdelta.common.expr.Predicate.In;
import io.flinkdelta.common.expr.Predicate.IsNull;
import io.flinkdelta.common.expr.Predicate.IsTrue;
import io.flinkdelta.common.expr.Predicate.Not;
import io.flinkdelta.common.expr.Predicate.Opaque;
import io.flinkdelta.common.expr.Predicate.Or;
import java.util.IdentityHashMap;
import org.apache.flink.annotation.Internal;

/**
 * Evaluates a predicate on the bounds of its columns, without reading rows. Files, row groups and pages are all skipped
 * this way. It may answer {@link FilterMatch#SOME} needlessly, but the other answers are certain. Owned by one thread
 * at a time.
 */
@Internal
public final class BoundsEvaluator implements AutoCloseable {
    private final Predicate condition;
    private final boolean runsCode;
    private final ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final IdentityHashMap<CompiledCondition, ConstantConditionCache> caches = new IdentityHashMap<>();

    /**
     * Create it on a thread whose class loader has the user's functions.
     *
     * @param runsCode whether to run Flink's generated code for conditions whose inputs are all constant
     */
    public BoundsEvaluator(Predicate condition, boolean runsCode) {
        this.condition = condition;
        this.runsCode = runsCode;
    }

    public FilterMatch evaluate(ColumnBounds[] inputs) {
        return toMatch(possibleResults(condition, inputs, runsCode));
    }

    /** Evaluates by the bounds alone, without Flink's generated code. */
    public FilterMatch evaluateWithoutCode(ColumnBounds[] inputs) {
        return toMatch(possibleResults(condition, inputs, false));
    }

    /** Whether generated code has taken part in any evaluation so far. */
    public boolean hasRunCode() {
        return !caches.isEmpty();
    }

    private static FilterMatch toMatch(int results) {
        return results == TruthSet.TRUE
                ? FilterMatch.ALL
                : TruthSet.has(results, TruthSet.TRUE) ? FilterMatch.SOME : FilterMatch.NONE;
    }

    private int possibleResults(Predicate predicate, ColumnBounds[] inputs, boolean withCode) {
        if (predicate instanceof Compare compare) {
            return inputs[compare.input()].test(compare.operator(), compare.value());
        } else if (predicate instanceof In in) {
            return inputs[in.input()].testIn(in.values());
        } else if (predicate instanceof IsNull isNull) {
            return inputs[isNull.input()].testNull();
        } else if (predicate instanceof Not not) {
            return TruthSet.not(possibleResults(not.part(), inputs, withCode));
        } else if (predicate instanceof IsTrue isTrue) {
            int part = possibleResults(isTrue.part(), inputs, withCode);
            return TruthSet.of(TruthSet.has(part, TruthSet.TRUE), part != TruthSet.TRUE, false);
        } else if (predicate instanceof Opaque opaque) {
            return ofOpaque(opaque, inputs, withCode);
        }
        boolean isAll = predicate instanceof And;
        int results = isAll ? TruthSet.TRUE : TruthSet.FALSE;
        for (Predicate part : isAll ? ((And) predicate).parts() : ((Or) predicate).parts()) {
            int ofPart = possibleResults(part, inputs, withCode);
            results = isAll ? TruthSet.and(results, ofPart) : TruthSet.or(results, ofPart);
        }
        return results;
    }

    private int ofOpaque(Opaque opaque, ColumnBounds[] inputs, boolean withCode) {
        int results = withCode && opaque.code() != null
                ? caches.computeIfAbsent(opaque.code(), code -> new ConstantConditionCache(code, classLoader))
                        .possibleResults(inputs)
                : TruthSet.ANY;
        boolean isRuledOut = results == TruthSet.ANY
                && !TruthSet.has(possibleResults(opaque.implied(), inputs, false), TruthSet.TRUE);
        return isRuledOut ? TruthSet.FALSE | TruthSet.UNKNOWN : results;
    }

    @Override
    public void close() {
        caches.values().forEach(ConstantConditionCache::close);
    }
}
