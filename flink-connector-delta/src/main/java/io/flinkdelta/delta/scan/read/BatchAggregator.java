package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.delta.scan.spec.FileAggregate;
import io.flinkdelta.delta.scan.spec.FileSummary;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Turns rows of one file into the single row that an aggregated scan emits for them. */
record BatchAggregator(List<FileAggregate> aggregates) {
    /** The batch must not be empty, and its columns must be decoded. */
    FileSummary summarize(RowBatch batch) {
        List<Constant> values = new ArrayList<>();
        for (int i = 0; i < aggregates.size(); i++) {
            if (aggregates.get(i) == FileAggregate.COUNT) {
                values.add(count(batch.outputs[i], batch.size()));
            } else if (aggregates.get(i).isOfValues()) {
                values.add(
                        extreme((ValueVector) batch.outputs[i], batch.size(), aggregates.get(i) == FileAggregate.MIN));
            }
        }
        return new FileSummary(batch.size(), values);
    }

    private static Constant count(Vector column, int size) {
        long count = 0;
        for (int slot = 0; slot < size; slot++) {
            count += column.isNull(slot) ? 0 : 1;
        }
        return new Constant.OfLong(count);
    }

    private static Constant extreme(ValueVector column, int size, boolean isMin) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int slot = 0; slot < size; slot++) {
            if (!column.isNull(slot)) {
                min = Math.min(min, column.getNumber(slot));
                max = Math.max(max, column.getNumber(slot));
            }
        }
        long value = isMin ? min : max;
        if (min > max) {
            return Constant.NULL;
        }
        return column instanceof LongVector ? new Constant.OfLong(value) : new Constant.OfInt((int) value);
    }

    /** A summary of no rows gives no row. The last row index is where a restore resumes. */
    void fill(RowBatch batch, FileSummary summary, long lastRowIndex) {
        batch.moveTo(lastRowIndex, summary.rows() == 0 ? 0 : 1);
        Iterator<Constant> values = summary.values().iterator();
        for (int i = 0; i < aggregates.size(); i++) {
            if (aggregates.get(i) != FileAggregate.PARTITION_VALUE) {
                Constant value = aggregates.get(i).isOfValues() ? values.next() : new Constant.OfLong(summary.rows());
                ValueVector result = value instanceof Constant.OfInt ? new IntVector() : new LongVector();
                result.setConstant(value);
                batch.emitted[i] = result;
            }
        }
    }
}
