package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.expr.FilterMatch;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates the filter on a file's entry in the log: first on its partition values, and then on its statistics. */
final class FileFilter {
    private final BoundsEvaluator evaluator;
    private final ColumnBinding binding;
    private final List<Output> inputs;
    private final ColumnBounds[] bounds;
    private final List<StatisticsColumn> statisticsColumns = new ArrayList<>();

    /** For each statistics column, the filter input that it belongs to. */
    private final List<Integer> statisticsInputs = new ArrayList<>();

    FileFilter(ScanSpec spec, ColumnBinding binding, BoundsEvaluator evaluator) {
        this.evaluator = evaluator;
        this.binding = binding;
        inputs = spec.filterInputs(binding);
        bounds = new ColumnBounds[inputs.size()];
        for (int i = 0; i < inputs.size(); i++) {
            StatisticsColumn column = statisticsColumn(spec, binding, inputs.get(i));
            if (column != null) {
                statisticsColumns.add(column);
                statisticsInputs.add(i);
            }
        }
    }

    /**
     * Returns null if the output has no usable statistics. Writers get the null counts of structs, arrays and maps
     * wrong.
     */
    static @Nullable StatisticsColumn statisticsColumn(ScanSpec spec, ColumnBinding binding, Output output) {
        if (!(output instanceof FromFile column) || !spec.usesStatistics()) {
            return null;
        }
        List<Field> fields = binding.fieldsTo(column);
        ColumnType type = fields.get(fields.size() - 1).type();
        boolean isInStructs =
                fields.stream().limit(fields.size() - 1L).allMatch(field -> field.type() instanceof Struct);
        return isInStructs && (type instanceof Primitive || type instanceof VariantProjection)
                ? new StatisticsColumn(fields.stream().map(Field::physicalName).toList(), type)
                : null;
    }

    List<StatisticsColumn> statisticsColumns() {
        return statisticsColumns;
    }

    /** Starts on a new file, and evaluates the filter on its partition values. */
    FilterMatch byPartition(List<Constant> values) {
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = inputs.get(i) instanceof FromPartition partition
                    ? binding.boundsOf(partition, values)
                    : ColumnBounds.UNKNOWN;
        }
        return evaluator.evaluate(bounds);
    }

    /** Adds that file's statistics, and evaluates the filter again. */
    FilterMatch byStatistics(FileStatistics statistics) {
        for (int i = 0; i < statisticsInputs.size(); i++) {
            bounds[statisticsInputs.get(i)] = statistics.columns().get(i);
        }
        return evaluator.evaluate(bounds);
    }

    /** Returns the reason why {@link #byStatistics} has just ruled the file out. */
    FilePruningResult reason() {
        return !evaluator.hasRunCode() || evaluator.evaluateWithoutCode(bounds) == FilterMatch.NONE
                ? FilePruningResult.SKIPPED_BY_STATISTICS
                : FilePruningResult.SKIPPED_BY_CONSTANTS;
    }
}
