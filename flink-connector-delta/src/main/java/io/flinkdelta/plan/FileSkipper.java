package io.flinkdelta.plan;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.filter.Skipper;
import io.flinkdelta.filter.Verdict;
import io.flinkdelta.log.FileStatistics;
import io.flinkdelta.log.StatisticsColumn;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Field;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.Binding.FromFile;
import io.flinkdelta.split.Binding.FromPartition;
import io.flinkdelta.split.Binding.Output;
import io.flinkdelta.split.ScanSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges files by what the log says of them: first their partition, and only then their statistics. */
final class FileSkipper implements AutoCloseable {
    private final Skipper skipper;
    private final Binding binding;
    private final List<Output> inputs;
    private final Bounds[] bounds;
    private final List<StatisticsColumn> statisticsColumns = new ArrayList<>();

    /** The input that each of those is. */
    private final List<Integer> statisticsInputs = new ArrayList<>();

    FileSkipper(ScanSpec spec, Binding binding) {
        skipper = spec.request().newSkipper();
        this.binding = binding;
        inputs = spec.filterInputs(binding);
        bounds = new Bounds[inputs.size()];
        for (int i = 0; i < inputs.size(); i++) {
            StatisticsColumn column = inputs.get(i) instanceof FromFile input && spec.usesStatistics(binding, input)
                    ? statisticsColumn(binding.fieldsTo(input))
                    : null;
            if (column != null) {
                statisticsColumns.add(column);
                statisticsInputs.add(i);
            }
        }
    }

    /** Returns null for structs, arrays and maps, whose null counts writers get wrong or leave out. */
    private static @Nullable StatisticsColumn statisticsColumn(List<Field> fields) {
        ColumnType type = fields.get(fields.size() - 1).type();
        boolean isInStructs =
                fields.stream().limit(fields.size() - 1L).allMatch(field -> field.type() instanceof Struct);
        return isInStructs && (type instanceof Primitive || type instanceof View)
                ? new StatisticsColumn(fields.stream().map(Field::physicalName).toList(), type)
                : null;
    }

    List<StatisticsColumn> statisticsColumns() {
        return statisticsColumns;
    }

    /** Moves to a file. */
    Verdict byPartition(List<Constant> values) {
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = inputs.get(i) instanceof FromPartition partition
                    ? binding.boundsOf(partition, values)
                    : Bounds.UNKNOWN;
        }
        return skipper.judge(bounds);
    }

    /** Adds the same file's statistics. */
    Verdict byStatistics(FileStatistics statistics) {
        for (int i = 0; i < statisticsInputs.size(); i++) {
            bounds[statisticsInputs.get(i)] = statistics.columns().get(i);
        }
        return skipper.judge(bounds);
    }

    /** Why the statistics have just ruled the file out. */
    Fate reason() {
        return skipper.judgeByBounds(bounds) == Verdict.NONE ? Fate.SKIPPED_BY_STATISTICS : Fate.SKIPPED_BY_CONSTANTS;
    }

    @Override
    public void close() {
        skipper.close();
    }
}
