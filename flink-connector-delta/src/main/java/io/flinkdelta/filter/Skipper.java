package io.flinkdelta.filter;

import io.flinkdelta.filter.Predicate.All;
import io.flinkdelta.filter.Predicate.Any;
import io.flinkdelta.filter.Predicate.Compare;
import io.flinkdelta.filter.Predicate.In;
import io.flinkdelta.filter.Predicate.IsNull;
import io.flinkdelta.filter.Predicate.IsTrue;
import io.flinkdelta.filter.Predicate.Not;
import io.flinkdelta.filter.Predicate.Opaque;
import java.util.IdentityHashMap;
import org.apache.flink.annotation.Internal;

/**
 * Judges rows without reading them, from what is known of each input. Files, row groups and pages
 * differ only in who supplies that. Owned by one thread at a time.
 */
@Internal
public final class Skipper implements AutoCloseable {
    private final Predicate condition;
    private final boolean runsCode;
    private final ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final IdentityHashMap<CompiledCondition, ConstantOutcomes> outcomes = new IdentityHashMap<>();

    /**
     * Call it on a thread that sees the user's functions.
     *
     * @param runsCode whether Flink's code is run for the parts whose inputs are all constant
     */
    public Skipper(Predicate condition, boolean runsCode) {
        this.condition = condition;
        this.runsCode = runsCode;
    }

    public Verdict judge(Bounds[] inputs) {
        return verdict(truths(condition, inputs, runsCode));
    }

    /** Runs no code. */
    public Verdict judgeByBounds(Bounds[] inputs) {
        return verdict(truths(condition, inputs, false));
    }

    /** If not, every verdict so far was by bounds alone. */
    public boolean hasRunCode() {
        return !outcomes.isEmpty();
    }

    private static Verdict verdict(int truths) {
        return truths == Truths.TRUE ? Verdict.ALL : Truths.has(truths, Truths.TRUE) ? Verdict.SOME : Verdict.NONE;
    }

    private int truths(Predicate predicate, Bounds[] inputs, boolean withCode) {
        if (predicate instanceof Compare compare) {
            return inputs[compare.input()].test(compare.operator(), compare.value());
        } else if (predicate instanceof In in) {
            return inputs[in.input()].testAmong(in.values());
        } else if (predicate instanceof IsNull isNull) {
            return inputs[isNull.input()].testNull();
        } else if (predicate instanceof Not not) {
            return Truths.not(truths(not.part(), inputs, withCode));
        } else if (predicate instanceof IsTrue isTrue) {
            int part = truths(isTrue.part(), inputs, withCode);
            return Truths.of(Truths.has(part, Truths.TRUE), part != Truths.TRUE, false);
        } else if (predicate instanceof Opaque opaque) {
            return ofOpaque(opaque, inputs, withCode);
        }
        boolean isAll = predicate instanceof All;
        int truths = isAll ? Truths.TRUE : Truths.FALSE;
        for (Predicate part : isAll ? ((All) predicate).parts() : ((Any) predicate).parts()) {
            int ofPart = truths(part, inputs, withCode);
            truths = isAll ? Truths.and(truths, ofPart) : Truths.or(truths, ofPart);
        }
        return truths;
    }

    private int ofOpaque(Opaque opaque, Bounds[] inputs, boolean withCode) {
        int truths = withCode && opaque.code() != null
                ? outcomes.computeIfAbsent(opaque.code(), code -> new ConstantOutcomes(code, classLoader))
                        .truths(inputs)
                : Truths.ANY;
        boolean isRuledOut =
                truths == Truths.ANY && !Truths.has(truths(opaque.necessary(), inputs, false), Truths.TRUE);
        return isRuledOut ? Truths.FALSE | Truths.UNKNOWN : truths;
    }

    @Override
    public void close() {
        outcomes.values().forEach(ConstantOutcomes::close);
    }
}
