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
final class FileSkipper {
    private final Skipper skipper;
    private final Binding binding;
    private final List<Output> inputs;
    private final Bounds[] bounds;
    private final List<StatisticsColumn> statisticsColumns = new ArrayList<>();

    /** The input that each of those is. */
    private final List<Integer> statisticsInputs = new ArrayList<>();

    FileSkipper(ScanSpec spec, Binding binding, Skipper skipper) {
        this.skipper = skipper;
        this.binding = binding;
        inputs = spec.filterInputs(binding);
        bounds = new Bounds[inputs.size()];
        for (int i = 0; i < inputs.size(); i++) {
            StatisticsColumn column = statisticsColumn(spec, binding, inputs.get(i));
            if (column != null) {
                statisticsColumns.add(column);
                statisticsInputs.add(i);
            }
        }
    }

    /** Returns null if the output has no statistics to use. Writers get the null counts of structs, arrays and maps wrong. */
    static @Nullable StatisticsColumn statisticsColumn(ScanSpec spec, Binding binding, Output output) {
        if (!(output instanceof FromFile column) || !spec.usesStatistics()) {
            return null;
        }
        List<Field> fields = binding.fieldsTo(column);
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
        return !skipper.hasRunCode() || skipper.judgeByBounds(bounds) == Verdict.NONE
                ? Fate.SKIPPED_BY_STATISTICS
                : Fate.SKIPPED_BY_CONSTANTS;
    }
}
