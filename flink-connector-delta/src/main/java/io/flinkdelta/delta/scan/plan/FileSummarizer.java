package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.FileAggregate;
import io.flinkdelta.delta.scan.spec.FileSummary;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the aggregates of a file from the log, where the log proves them. */
final class FileSummarizer {
    private final ColumnBinding binding;
    private final List<Aggregate> aggregates = new ArrayList<>();
    private final List<StatisticsColumn> statisticsColumns = new ArrayList<>();

    /** {@code statistics} is the position of the column's bounds in a file's statistics, or -1 if it has none. */
    private record Aggregate(FileAggregate function, Output column, int statistics) {}

    /** The caller must request the {@link #statisticsColumns} from the given position on. */
    FileSummarizer(ScanSpec spec, ColumnBinding binding, int firstStatistics) {
        this.binding = binding;
        List<FileAggregate> functions = spec.pushdowns().aggregates();
        for (int i = 0; i < functions.size(); i++) {
            if (functions.get(i).isOfValues()) {
                Output output = binding.outputs().get(i);
                StatisticsColumn column = FileFilter.statisticsColumn(spec, binding, output);
                boolean hasBounds = column != null && column.type() instanceof Primitive;
                aggregates.add(new Aggregate(
                        functions.get(i), output, hasBounds ? firstStatistics + statisticsColumns.size() : -1));
                if (column != null && hasBounds) {
                    statisticsColumns.add(column);
                }
            }
        }
    }

    List<StatisticsColumn> statisticsColumns() {
        return statisticsColumns;
    }

    /** Returns null if the file must be read. {@code rows} is the number of its live rows. */
    @Nullable FileSummary summarize(AddFile file, long rows, List<Constant> partition, FileStatistics statistics) {
        // A writer may have kept the flag when it added a deletion vector.
        boolean isTight = statistics.hasTightBounds() && file.deletionVector() == null;
        List<Constant> values = new ArrayList<>();
        for (Aggregate aggregate : aggregates) {
            Constant value = valueOf(aggregate.function(), boundsOf(aggregate, partition, statistics), rows, isTight);
            if (value == null) {
                return null;
            }
            values.add(value);
        }
        return new FileSummary(rows, values);
    }

    private ColumnBounds boundsOf(Aggregate aggregate, List<Constant> partition, FileStatistics statistics) {
        if (aggregate.column() instanceof FromPartition column) {
            return binding.boundsOf(column, partition);
        } else if (aggregate.statistics() < 0) {
            return ColumnBounds.UNKNOWN;
        }
        ColumnBounds bounds = statistics.columns().get(aggregate.statistics());
        // A NULL under NOT NULL is an error, which only reading the file reports.
        boolean mayBeInvalid = bounds.mayBeNull()
                && binding.fieldsTo((FromFile) aggregate.column()).stream().anyMatch(field -> !field.nullable());
        return mayBeInvalid ? ColumnBounds.UNKNOWN : bounds;
    }

    private static @Nullable Constant valueOf(FileAggregate function, ColumnBounds bounds, long rows, boolean isTight) {
        if (bounds.isAllNull()) {
            return function == FileAggregate.COUNT ? new Constant.OfLong(0) : Constant.NULL;
        } else if (function == FileAggregate.COUNT) {
            return bounds.mayBeNull() ? null : new Constant.OfLong(rows);
        }
        return !isTight && bounds.constant() == null
                ? null
                : function == FileAggregate.MIN ? bounds.min() : bounds.max();
    }
}
