package io.flinkdelta.delta.scan.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.expr.ConstantOrder;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.scan.spec.ColumnBinding.PartitionColumn;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Lists a snapshot's partitions for display. A value is spelled as in the log, and NULL is null. */
@Internal
public final class PartitionLister {
    private final DeltaTable table;
    private final Snapshot snapshot;
    private final ZoneId zone;
    private final List<PartitionColumn> columns;
    private final PartitionValueParser parser;

    /** Columns for which the protocol defines no values are left out. */
    public PartitionLister(DeltaTable table, Snapshot snapshot, ZoneId zone) {
        this.table = table;
        this.snapshot = snapshot;
        this.zone = zone;
        columns = snapshot.partitionColumns().stream()
                .filter(PartitionColumn::hasValues)
                .map(field -> PartitionColumn.of(
                        new Field(field.name(), field.physicalName(), field.id(), field.type(), true), field))
                .toList();
        parser = new PartitionValueParser(columns, zone);
    }

    /** Returns a file's partition values by column name. */
    public Map<String, @Nullable String> of(AddFile file) {
        List<Constant> values = parse(file);
        Map<String, @Nullable String> partition = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i).field();
            partition.put(
                    column.name(),
                    values.get(i).equals(Constant.NULL)
                            ? null
                            : PartitionValueParser.textOf(column, requireNonNull(file.partitionValues())));
        }
        return partition;
    }

    /** Returns an empty map whose keys are typed partition values, in their order. */
    public <T> Map<List<Constant>, T> newSortedMap() {
        return new TreeMap<>(this::compare);
    }

    /**
     * Returns the partitions that have files, sorted by their values. Different spellings of one value count as one
     * partition.
     *
     * @param wanted the values that a partition must have, by column name
     * @throws FormatException if a wanted name is not a partition column, or a wanted value does not have its column's
     *     type
     */
    public List<Map<String, @Nullable String>> list(Map<String, @Nullable String> wanted) throws IOException {
        Map<Integer, Constant> required = required(wanted);
        Map<List<Constant>, Map<String, @Nullable String>> found = newSortedMap();
        try (LiveFiles files = LiveFiles.of(table, snapshot, true, null)) {
            for (AddFile file = files.next(); file != null; file = files.next()) {
                List<Constant> values = parse(file);
                if (!found.containsKey(values)
                        && required.entrySet().stream()
                                .allMatch(value -> value.getValue().equals(values.get(value.getKey())))) {
                    found.put(values, of(file));
                }
            }
        }
        return List.copyOf(found.values());
    }

    private Map<Integer, Constant> required(Map<String, @Nullable String> wanted) {
        NameIndex<PartitionColumn> byName =
                new NameIndex<>(columns, column -> column.field().name());
        Map<Integer, Constant> required = new HashMap<>();
        wanted.forEach((name, text) -> {
            PartitionColumn column = byName.find(name);
            if (column == null) {
                throw new FormatException(
                        "`%s` is not one of the partition columns %s".formatted(name, byName.names()));
            }
            Map<String, String> alone =
                    text == null ? Map.of() : Map.of(column.field().physicalName(), text);
            required.put(
                    columns.indexOf(column),
                    new PartitionValueParser(List.of(column), zone).parse(alone).get(0));
        });
        return required;
    }

    private int compare(List<Constant> a, List<Constant> b) {
        int order = 0;
        for (int i = 0; order == 0 && i < columns.size(); i++) {
            boolean isNull = a.get(i).equals(Constant.NULL);
            boolean isOtherNull = b.get(i).equals(Constant.NULL);
            order = isNull || isOtherNull
                    ? Boolean.compare(isOtherNull, isNull)
                    : ConstantOrder.of(columns.get(i).type()).compare(a.get(i), b.get(i));
        }
        return order;
    }

    /** Returns a file's typed partition values. */
    public List<Constant> parse(AddFile file) {
        return parser.parse(table, snapshot.version(), file);
    }
}
