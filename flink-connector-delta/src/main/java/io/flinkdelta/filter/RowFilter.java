package io.flinkdelta.filter;

import io.flinkdelta.vector.RowView;
import io.flinkdelta.vector.Vector;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Applies a filter to batch after batch. Owned by one thread. */
@Internal
public final class RowFilter implements AutoCloseable {
    private final Outcomes predicate;
    private final @Nullable Evaluator rest;
    private byte[] outcomes = new byte[0];

    public RowFilter(Filter filter) {
        predicate = Outcomes.of(filter.predicate());
        rest = filter.rest() == null
                ? null
                : new Evaluator(filter.rest(), Thread.currentThread().getContextClassLoader());
    }

    /**
     * Writes which of the first slots pass, and returns how many do.
     *
     * @throws EvaluationException if the filter's code throws
     */
    public int apply(Vector[] inputs, int size, int[] passed) {
        if (outcomes.length < size) {
            outcomes = new byte[size];
        }
        predicate.evaluate(inputs, size, outcomes);
        int count = 0;
        for (int slot = 0; slot < size; slot++) {
            passed[count] = slot;
            count += outcomes[slot] == Outcomes.TRUE ? 1 : 0;
        }
        return rest == null ? count : narrow(rest, new RowView(inputs), passed, count);
    }

    /** The code sees only the rows that the predicate passed, which may be what keeps it from throwing. */
    private static int narrow(Evaluator code, RowView inputs, int[] slots, int count) {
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
        if (rest != null) {
            rest.close();
        }
    }
}
