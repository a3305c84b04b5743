package io.flinkdelta.delta.scan.bind;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromMetadata;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.ColumnBinding.PartitionColumn;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.VariantExtraction;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Checks a DDL against a version's schema, and then binds projections of that DDL to the version's physical columns.
 */
@Internal
public final class ColumnBinder {
    private final DeltaTable table;
    private final Snapshot snapshot;
    private final List<DeclaredColumn> declared;
    private final Map<String, Field> partitionColumns = new HashMap<>();

    /**
     * Fails if the version lacks a declared column, or cannot give it in the declared type.
     *
     * @param sources the paths of {@code fields.<column>.source}, by the name of the declared column
     */
    public ColumnBinder(
            DeltaTable table,
            Snapshot snapshot,
            RowType ddl,
            Map<String, VariantPath> sources,
            VariantRules viewRules) {
        this.table = table;
        this.snapshot = snapshot;
        DeclaredTypeMatcher types = new DeclaredTypeMatcher(table, snapshot.version(), viewRules);
        NameIndex<Field> columns = new NameIndex<>(snapshot.schema().fields(), Field::name);
        declared = ddl.getFields().stream()
                .map(wanted -> types.match(wanted, sources.get(wanted.getName()), columns))
                .toList();
        snapshot.partitionColumns().forEach(field -> partitionColumns.put(field.physicalName(), field));
    }

    private ColumnBinder(ColumnBinder base, List<VariantExtraction> extractions) {
        table = base.table;
        snapshot = base.snapshot;
        partitionColumns.putAll(base.partitionColumns);
        declared = Stream.concat(
                        base.declared.stream(),
                        extractions.stream()
                                .map(call -> VariantFieldPushdown.extract(
                                        base.declared.get(call.column().get(0)), call)))
                .toList();
    }

    /** Returns a binder with more columns, whose positions follow the DDL's. */
    public ColumnBinder with(List<VariantExtraction> extractions) {
        return new ColumnBinder(this, extractions);
    }

    /**
     * Binds the projected fields, then the metadata columns, then the filter's inputs.
     *
     * @param projection paths of positions in the DDL's physical columns. An empty path stands for COUNT(*)
     * @param filterInputs paths of the same kind
     */
    public ColumnBinding bind(
            List<List<Integer>> projection, List<MetadataColumn> metadata, List<List<Integer>> filterInputs) {
        List<Field> candidates =
                new ArrayList<>(declared.stream().map(DeclaredColumn::field).toList());
        Map<List<Integer>, List<Integer>> projected = locateProjection(projection, candidates);
        Map<List<Integer>, List<Integer>> filtered = locateInputs(filterInputs, projected, candidates);
        ProjectionTree selection = new ProjectionTree(new Struct(candidates));
        projected.values().forEach(selection::add);
        filtered.values().forEach(selection::add);
        List<Field> fileColumns = new ArrayList<>(((Struct) selection.pruned()).fields());

        List<PartitionColumn> partitions = new ArrayList<>();
        List<Output> outputs = new ArrayList<>();
        projection.forEach(path -> outputs.add(output(path, projected, selection, partitions)));
        for (MetadataColumn column : metadata) {
            String materialized = materializedName(column);
            outputs.add(new FromMetadata(column, materialized == null ? null : fileColumns.size()));
            if (materialized != null) {
                fileColumns.add(Field.of(materialized, TypeKind.LONG));
            }
        }
        filterInputs.forEach(path -> outputs.add(output(path, filtered, selection, partitions)));
        return new ColumnBinding(new Struct(fileColumns), partitions, outputs);
    }

    /** Whether a path of positions in the DDL is a partition column of the table. */
    public boolean isPartitionColumn(List<Integer> path) {
        return partitionColumns.containsKey(declared.get(path.get(0)).field().physicalName());
    }

    private Output output(
            List<Integer> path,
            Map<List<Integer>, List<Integer>> located,
            ProjectionTree selection,
            List<PartitionColumn> partitions) {
        if (path.isEmpty()) {
            return new ColumnBinding.RowCount();
        } else if (!isPartitionColumn(path)) {
            return new FromFile(selection.translate(requireNonNull(located.get(path))));
        }
        partitions.add(partitionColumn(declared.get(path.get(0)).field()));
        return new FromPartition(partitions.size() - 1);
    }

    /** Finds each projected path in the columns. A projected field of a Variant is appended as a column of its own. */
    private Map<List<Integer>, List<Integer>> locateProjection(List<List<Integer>> projection, List<Field> columns) {
        Set<List<Integer>> projected = Set.copyOf(projection);
        Map<List<Integer>, List<Integer>> located = new HashMap<>();
        for (List<Integer> path : projection) {
            if (path.isEmpty() || isPartitionColumn(path) || located.containsKey(path)) {
                continue;
            }
            DeclaredColumn column = declared.get(path.get(0));
            List<Integer> inColumn = column.locate(path.subList(1, path.size()));
            boolean comesWithItsRow =
                    IntStream.range(1, path.size()).anyMatch(n -> projected.contains(path.subList(0, n)));
            DeclaredColumn isolated = comesWithItsRow ? null : VariantFieldPushdown.isolate(column.field(), inColumn);
            if (isolated == null) {
                located.put(path, prepend(path.get(0), inColumn));
            } else {
                located.put(path, prepend(columns.size(), isolated.locate(List.of())));
                columns.add(isolated.field());
            }
        }
        return located;
    }

    /**
     * Gives each filter input a column of its own, so that nothing else is decoded before the filter runs. Only a whole
     * column that is also projected is shared.
     */
    private Map<List<Integer>, List<Integer>> locateInputs(
            List<List<Integer>> inputs, Map<List<Integer>, List<Integer>> projected, List<Field> columns) {
        Map<List<Integer>, List<Integer>> located = new HashMap<>();
        for (List<Integer> path : inputs) {
            List<Integer> shared = projected.get(path);
            if (shared != null
                    && shared.size() == 1
                    && !hasLosslessRow(columns.get(shared.get(0)).type())) {
                located.put(path, shared);
            } else if (!isPartitionColumn(path)) {
                DeclaredColumn column = declared.get(path.get(0));
                List<Integer> inColumn = column.locate(path.subList(1, path.size()));
                DeclaredColumn isolated = VariantFieldPushdown.isolate(column.field(), inColumn);
                located.put(path, prepend(columns.size(), isolated == null ? inColumn : isolated.locate(List.of())));
                columns.add(isolated == null ? column.field() : isolated.field());
            }
        }
        return located;
    }

    /** Such a ROW reports the keys that it lacks only where it is emitted, so the filter cannot share it. */
    private static boolean hasLosslessRow(ColumnType type) {
        return type instanceof VariantProjection projection
                ? projection.rules().isLossless() && !projection.children().isEmpty()
                : type.children().stream().anyMatch(child -> hasLosslessRow(child.type()));
    }

    private static List<Integer> prepend(int first, List<Integer> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }

    private PartitionColumn partitionColumn(Field field) {
        Field inTable = requireNonNull(partitionColumns.get(field.physicalName()));
        if (PartitionColumn.hasValues(inTable)) {
            return PartitionColumn.of(field, inTable);
        }
        throw table.error(("In version %d, the partition column `%s` is %s, for which the protocol defines no"
                        + " values. Leave it out of the DDL.")
                .formatted(snapshot.version(), field.name(), inTable.type().describe()));
    }

    /**
     * Returns the name of the hidden file column in which rewritten rows keep their row id or commit version, or null.
     */
    private @Nullable String materializedName(MetadataColumn column) {
        String property = switch (column) {
            case ROW_ID -> "delta.rowTracking.materializedRowIdColumnName";
            case ROW_COMMIT_VERSION -> "delta.rowTracking.materializedRowCommitVersionColumnName";
            default -> null;
        };
        if (property != null && !snapshot.hasRowTracking()) {
            throw table.error(("The metadata column '%s' needs row tracking, which is off in version %d. Set the"
                            + " table property delta.enableRowTracking, or leave the column out.")
                    .formatted(column.key(), snapshot.version()));
        }
        return property == null ? null : snapshot.metadata().configuration().get(property);
    }
}
