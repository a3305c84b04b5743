package io.flinkdelta.flink.internals;

import static java.util.Objects.requireNonNull;

import java.util.Queue;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Passes a version's rows to Flink's lookup cache. Flink asks this instance for the splits, but asks a serialized copy
 * for their rows. The single split therefore carries the rows, and the copy needs neither the table nor the user's
 * functions.
 */
@Internal
public final class LookupCacheInput extends GenericInputFormat<RowData> {
    private static final long serialVersionUID = 1L;

    private transient @Nullable Supplier<Queue<RowData>> loader;
    private transient @Nullable Queue<RowData> rows;

    /** The split with all the rows. It never leaves its JVM. */
    private static final class Loaded extends GenericInputSplit {
        private static final long serialVersionUID = 1L;

        private final transient Queue<RowData> rows;

        Loaded(Queue<RowData> rows) {
            super(0, 1);
            this.rows = rows;
        }
    }

    public void loadWith(Supplier<Queue<RowData>> supplier) {
        loader = supplier;
    }

    @Override
    public GenericInputSplit[] createInputSplits(int wanted) {
        return new GenericInputSplit[] {new Loaded(requireNonNull(loader).get())};
    }

    @Override
    public void open(GenericInputSplit split) {
        rows = ((Loaded) split).rows;
    }

    @Override
    public boolean reachedEnd() {
        return requireNonNull(rows).isEmpty();
    }

    /** Removes each row from the queue to free its memory, since Flink copies it. */
    @Override
    public RowData nextRecord(RowData reuse) {
        return requireNonNull(rows).remove();
    }
}
