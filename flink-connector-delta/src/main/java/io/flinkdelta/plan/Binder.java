package io.flinkdelta.plan;

import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.Binding.FromFile;
import io.flinkdelta.split.Binding.FromMetadata;
import io.flinkdelta.split.Binding.FromPartition;
import io.flinkdelta.split.Binding.Output;
import io.flinkdelta.split.Binding.PartitionColumn;
import io.flinkdelta.split.MetadataColumn;
import io.flinkdelta.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A DDL that has been checked against a version, ready to bind any projection of it. */
@Internal
public final class Binder {
    private final Location table;
    private final Snapshot snapshot;
    private final Struct declared;
    private final Map<String, Field> partitionColumns = new HashMap<>();

    /** Fails if the version lacks a declared column, or cannot give it in the declared type. */
    public Binder(Location table, Snapshot snapshot, RowType ddl) {
        this.table = table;
        this.snapshot = snapshot;
        declared = new DeclaredTypes(table, snapshot.version()).match(ddl, snapshot.schema(), "");
        snapshot.partitionColumns().forEach(field -> partitionColumns.put(field.physicalName(), field));
    }

    /**
     * Binds the produced row: the projected fields, then the metadata columns.
     *
     * @param projection paths of positions in the DDL's physical columns
     */
    public Binding bind(List<List<Integer>> projection, List<MetadataColumn> metadata) {
        Selection selection = new Selection(declared);
        projection.stream().filter(path -> partitionColumn(path) == null).forEach(selection::add);
        List<Field> fileColumns = new ArrayList<>(((Struct) selection.pruned()).fields());
        List<PartitionColumn> partitions = new ArrayList<>();
        List<Output> outputs = new ArrayList<>();
        for (List<Integer> path : projection) {
            PartitionColumn partition = partitionColumn(path);
            if (partition == null) {
                outputs.add(new FromFile(selection.translate(path)));
            } else {
                outputs.add(new FromPartition(partitions.size()));
                partitions.add(partition);
            }
        }
        for (MetadataColumn column : metadata) {
            String materialized = materializedName(column);
            outputs.add(new FromMetadata(column, materialized == null ? null : fileColumns.size()));
            if (materialized != null) {
                fileColumns.add(Field.of(materialized, Kind.LONG));
            }
        }
        return new Binding(new Struct(fileColumns), partitions, outputs);
    }

    private @Nullable PartitionColumn partitionColumn(List<Integer> path) {
        Field field = declared.fields().get(path.get(0));
        Field inTable = partitionColumns.get(field.physicalName());
        if (inTable == null) {
            return null;
        }
        if (inTable.type() instanceof Primitive type) {
            return new PartitionColumn(field, type);
        }
        throw new DeltaReadException(
                table.toString(),
                ("In version %d, the partition column `%s` is %s, for which the protocol defines no"
                                + " values. Leave it out of the DDL.")
                        .formatted(
                                snapshot.version(), field.name(), inTable.type().describe()));
    }

    /** The hidden file column in which rewritten rows keep their id or commit version. */
    private @Nullable String materializedName(MetadataColumn column) {
        String property = switch (column) {
            case ROW_ID -> "delta.rowTracking.materializedRowIdColumnName";
            case ROW_COMMIT_VERSION -> "delta.rowTracking.materializedRowCommitVersionColumnName";
            default -> null;
        };
        if (property != null && !snapshot.tracksRows()) {
            throw new DeltaReadException(
                    table.toString(),
                    ("The metadata column '%s' needs row tracking, which is off in version %d. Set the"
                                    + " table property delta.enableRowTracking, or leave the column out.")
                            .formatted(column.key(), snapshot.version()));
        }
        return property == null ? null : snapshot.metadata().configuration().get(property);
    }
}
