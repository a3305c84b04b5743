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
 * Judges rows without reading them, from what is known of each input. Files, row groups and pages
 * differ only in who supplies that. Owned by one thread at a time.
 */
@Internal
public final class BoundsEvaluator implements AutoCloseable {
    private final Predicate condition;
    private final boolean runsCode;
    private final ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final IdentityHashMap<CompiledCondition, ConstantConditionCache> caches = new IdentityHashMap<>();

    /**
     * Call it on a thread that sees the user's functions.
     *
     * @param runsCode whether Flink's code is run for the parts whose inputs are all constant
     */
    public BoundsEvaluator(Predicate condition, boolean runsCode) {
        this.condition = condition;
        this.runsCode = runsCode;
    }

    public FilterMatch evaluate(ColumnBounds[] inputs) {
        return toMatch(truths(condition, inputs, runsCode));
    }

    /** Runs no code. */
    public FilterMatch evaluateWithoutCode(ColumnBounds[] inputs) {
        return toMatch(truths(condition, inputs, false));
    }

    /** If not, every verdict so far was by bounds alone. */
    public boolean hasRunCode() {
        return !caches.isEmpty();
    }

    private static FilterMatch toMatch(int truths) {
        return truths == TruthSet.TRUE
                ? FilterMatch.ALL
                : TruthSet.has(truths, TruthSet.TRUE) ? FilterMatch.SOME : FilterMatch.NONE;
    }

    private int truths(Predicate predicate, ColumnBounds[] inputs, boolean withCode) {
        if (predicate instanceof Compare compare) {
            return inputs[compare.input()].test(compare.operator(), compare.value());
        } else if (predicate instanceof In in) {
            return inputs[in.input()].testIn(in.values());
        } else if (predicate instanceof IsNull isNull) {
            return inputs[isNull.input()].testNull();
        } else if (predicate instanceof Not not) {
            return TruthSet.not(truths(not.part(), inputs, withCode));
        } else if (predicate instanceof IsTrue isTrue) {
            int part = truths(isTrue.part(), inputs, withCode);
            return TruthSet.of(TruthSet.has(part, TruthSet.TRUE), part != TruthSet.TRUE, false);
        } else if (predicate instanceof Opaque opaque) {
            return ofOpaque(opaque, inputs, withCode);
        }
        boolean isAll = predicate instanceof And;
        int truths = isAll ? TruthSet.TRUE : TruthSet.FALSE;
        for (Predicate part : isAll ? ((And) predicate).parts() : ((Or) predicate).parts()) {
            int ofPart = truths(part, inputs, withCode);
            truths = isAll ? TruthSet.and(truths, ofPart) : TruthSet.or(truths, ofPart);
        }
        return truths;
    }

    private int ofOpaque(Opaque opaque, ColumnBounds[] inputs, boolean withCode) {
        int truths = withCode && opaque.code() != null
                ? caches.computeIfAbsent(opaque.code(), code -> new ConstantConditionCache(code, classLoader))
                        .truths(inputs)
                : TruthSet.ANY;
        boolean isRuledOut =
                truths == TruthSet.ANY && !TruthSet.has(truths(opaque.implied(), inputs, false), TruthSet.TRUE);
        return isRuledOut ? TruthSet.FALSE | TruthSet.UNKNOWN : truths;
    }

    @Override
    public void close() {
        caches.values().forEach(ConstantConditionCache::close);
    }
}
