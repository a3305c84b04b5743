package io.flinkdelta.common.expr;

import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.Vector;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Applies a filter to the rows of each batch. Owned by one thread. */
@Internal
public final class RowFilter implements AutoCloseable {
    private final VectorPredicate predicate;
    private final @Nullable ConditionEvaluator residual;
    private byte[] outcomes = new byte[0];

    public RowFilter(ScanFilter filter) {
        predicate = VectorPredicate.of(filter.predicate());
        residual = filter.residual() == null
                ? null
                : new ConditionEvaluator(
                        filter.residual(), Thread.currentThread().getContextClassLoader());
    }

    /**
     * Writes the positions of the passing slots to {@code passed}, and returns their number.
     *
     * @throws EvaluationException if the filter's generated code throws
     */
    public int apply(Vector[] inputs, int size, int[] passed) {
        if (outcomes.length < size) {
            outcomes = new byte[size];
        }
        predicate.evaluate(inputs, size, outcomes);
        int count = 0;
        for (int slot = 0; slot < size; slot++) {
            passed[count] = slot;
            count += outcomes[slot] == VectorPredicate.TRUE ? 1 : 0;
        }
        return residual == null ? count : narrow(residual, new RowView(inputs), passed, count);
    }

    /**
     * Runs the generated code only on rows that passed the predicate, because the predicate may be what keeps the code
     * from throwing.
     */
    private static int narrow(ConditionEvaluator code, RowView inputs, int[] slots, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (Boolean.TRUE.equals(code.evaluate(inputs, slots[i]))) {
                slots[kept++] = slots[i];
            }
        }
        return kept;
    }

    @Override
    public void close() {
        if (residual != null) {
            residual.close();
        }
    }
}
