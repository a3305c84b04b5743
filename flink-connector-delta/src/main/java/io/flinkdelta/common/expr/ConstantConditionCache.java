package io.flinkdelta.common.expr;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a condition's generated code when all its inputs are constant, and caches the result for each combination of
 * values.
 */
final class ConstantConditionCache {
    private static final Logger LOG = LoggerFactory.getLogger(ConstantConditionCache.class);
    private static final int REMEMBERED_TUPLES = 1 << 14;

    private final CompiledCondition condition;
    private final ClassLoader classLoader;
    private final Map<List<Constant>, Integer> known = new HashMap<>();
    private @Nullable ConditionEvaluator evaluator;
    private boolean isUnavailable;

    ConstantConditionCache(CompiledCondition condition, ClassLoader classLoader) {
        this.condition = condition;
        this.classLoader = classLoader;
    }

    /** Returns a {@link TruthSet} with the one result, or with all three values if the code cannot decide. */
    int possibleResults(ColumnBounds[] inputs) {
        List<Constant> tuple = new ArrayList<>();
        for (int input : condition.inputs()) {
            Constant value = inputs[input].constant();
            if (value == null) {
                return TruthSet.ANY;
            }
            tuple.add(value);
        }
        if (known.size() == REMEMBERED_TUPLES) {
            known.clear();
        }
        return known.computeIfAbsent(tuple, unused -> run(inputs));
    }

    private int run(ColumnBounds[] inputs) {
        ConditionEvaluator code = open();
        if (code == null) {
            return TruthSet.ANY;
        }
        Vector[] row = new Vector[inputs.length];
        for (int input : condition.inputs()) {
            row[input] = ValueVector.of(inputs[input].type(), requireNonNull(inputs[input].constant()));
        }
        try {
            Boolean outcome = code.evaluate(new RowView(row), 0);
            return outcome == null ? TruthSet.UNKNOWN : outcome ? TruthSet.TRUE : TruthSet.FALSE;
        } catch (EvaluationException e) {
            // The rows are then read. The condition fails on them too, unless another condition guards it.
            return TruthSet.ANY;
        }
    }

    private @Nullable ConditionEvaluator open() {
        if (evaluator == null && !isUnavailable) {
            try {
                evaluator = new ConditionEvaluator(condition, classLoader);
            } catch (RuntimeException | LinkageError e) {
                LOG.info(
                        "The filter {} skips nothing, because it does not run outside an operator",
                        condition.summary(),
                        e);
                isUnavailable = true;
            }
        }
        return evaluator;
    }

    void close() {
        if (evaluator != null) {
            evaluator.close();
        }
    }
}
