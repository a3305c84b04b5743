package io.flinkdelta.flink.table;

import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.changelog.CommitColumns;
import io.flinkdelta.flink.source.changelog.DiffColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The primary key and the watermark that a DDL declares.
 *
 * @param primaryKey the key's positions among the physical columns. It is empty without a key
 * @param time the watermark's column, or null if there is no watermark or the log cannot bound it
 */
record TableConstraints(
        List<Integer> primaryKey,
        boolean hasWatermark,
        @Nullable WatermarkColumn time) {
    static TableConstraints of(ResolvedSchema schema, RowType physical) {
        List<Integer> key = schema.getPrimaryKey().stream()
                .flatMap(constraint -> constraint.getColumns().stream())
                .map(physical::getFieldIndex)
                .toList();
        return new TableConstraints(key, !schema.getWatermarkSpecs().isEmpty(), WatermarkColumn.of(schema, physical));
    }

    /** Locates the event time in the produced row, which has the projected paths followed by the metadata columns. */
    EventTimeSpec eventTime(List<List<Integer>> projection, List<MetadataColumn> metadata) {
        return time == null ? EventTimeSpec.OPAQUE : time.toEventTime(projection, metadata);
    }

    static List<LogicalType> producedFields(
            RowType physical, List<List<Integer>> projection, List<MetadataColumn> metadata) {
        return Stream.concat(
                        projection.stream().map(path -> FlinkTypes.typeAt(physical, path)),
                        metadata.stream().map(column -> column.type().toFlink().getLogicalType()))
                .toList();
    }

    ChangelogLayout changelogLayout(RowType physical, List<List<Integer>> projection, List<MetadataColumn> metadata) {
        List<Integer> key = primaryKey.stream()
                .map(column -> projection.indexOf(List.of(column)))
                .toList();

        boolean hasKey = !key.isEmpty() && !key.contains(-1);
        return new ChangelogLayout(
                producedFields(physical, projection, metadata),
                hasKey ? key : IntStream.range(0, projection.size()).boxed().toList(),
                hasKey,
                commitColumns(physical, projection, metadata),
                null);
    }

    /** The rows of a diff have the produced fields, and then the declared columns that the query leaves out. */
    ChangelogLayout diffLayout(RowType physical, List<List<Integer>> projection, List<MetadataColumn> metadata) {
        List<LogicalType> fields = new ArrayList<>(producedFields(physical, projection, metadata));
        int emitted = fields.size();
        List<List<Integer>> unselected = unselectedColumns(physical, projection);
        unselected.forEach(column -> fields.add(FlinkTypes.typeAt(physical, column)));
        Stream<Integer> keyColumns = primaryKey.isEmpty()
                ? IntStream.range(0, physical.getFieldCount()).boxed()
                : primaryKey.stream();
        List<Integer> key = keyColumns
                .map(List::of)
                .map(column ->
                        projection.contains(column) ? projection.indexOf(column) : emitted + unselected.indexOf(column))
                .toList();
        int changeType = metadata.indexOf(MetadataColumn.CHANGE_TYPE);
        return new ChangelogLayout(
                fields,
                key,
                !primaryKey.isEmpty(),
                null,
                new DiffColumns(emitted, changeType < 0 ? -1 : projection.size() + changeType));
    }

    /** Fails if a changelog of a table cannot have these metadata columns. */
    void checkChangelog(String table, List<MetadataColumn> metadata) {
        for (MetadataColumn column : metadata) {
            if (column.isOfCommit() && primaryKey.isEmpty()) {
                throw new ValidationException(
                        ("With 'scan.on-change' = 'changelog', the metadata column '%s' of the %s needs a PRIMARY KEY, since"
                                        + " equal rows of different commits cannot be told apart. Declare a key, or leave the column out.")
                                .formatted(column.key(), table));
            }
        }
    }

    /** The declared columns that a changelog reads only to compare them: see {@link CommitColumns#compared}. */
    static List<List<Integer>> comparedColumns(
            RowType physical, List<List<Integer>> projection, List<MetadataColumn> metadata) {
        return metadata.stream().anyMatch(MetadataColumn::isOfCommit)
                ? unselectedColumns(physical, projection)
                : List.of();
    }

    static List<List<Integer>> unselectedColumns(RowType physical, List<List<Integer>> projection) {
        Set<List<Integer>> projected = Set.copyOf(projection);
        return IntStream.range(0, physical.getFieldCount())
                .mapToObj(List::of)
                .filter(column -> !projected.contains(column))
                .toList();
    }

    private @Nullable CommitColumns commitColumns(
            RowType physical, List<List<Integer>> projection, List<MetadataColumn> metadata) {
        if (metadata.stream().noneMatch(MetadataColumn::isOfCommit)) {
            return null;
        }
        ToIntFunction<MetadataColumn> position =
                column -> metadata.contains(column) ? projection.size() + metadata.indexOf(column) : -1;
        return new CommitColumns(
                position.applyAsInt(MetadataColumn.COMMIT_VERSION),
                position.applyAsInt(MetadataColumn.COMMIT_TIMESTAMP),
                position.applyAsInt(MetadataColumn.CHANGE_TYPE),
                hasWatermark
                        && metadata.contains(MetadataColumn.COMMIT_TIMESTAMP)
                        && (time == null || time.path().isEmpty()),
                comparedColumns(physical, projection, metadata).stream()
                        .map(column -> FlinkTypes.typeAt(physical, column))
                        .toList());
    }
}
