package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Finds the physical names that the planned version's columns had in an earlier version. Owned by one thread at a time.
 *
 * <p>Under column mapping, a physical name survives a rename. But a commit that overwrites the schema can give a column
 * a new physical name. From the two schemas alone, that looks like a column that was dropped and added again. So if a
 * physical name is missing, the column is traced back through each schema change.
 */
final class PhysicalNameTracer {
    private final DeltaTable table;
    private final long plannedVersion;
    private final String plannedId;
    private final ScanDeclaration declaration;

    /** The snapshots of the metadata changes after {@link #loadedAfter}, by version. */
    private final NavigableMap<Long, Snapshot> changes = new TreeMap<>();

    private long loadedAfter;

    PhysicalNameTracer(DeltaTable table, VersionBinding planned, ScanDeclaration declaration) {
        this.table = table;
        this.declaration = declaration;
        plannedVersion = planned.version();
        plannedId = planned.tableId();
        loadedAfter = plannedVersion;
    }

    /**
     * Returns columns of the planned version with their physical names in an earlier version. A column that the earlier
     * version lacks is left out.
     */
    Struct trace(Struct columns, Snapshot earlier) throws IOException {
        if (!declaration.hasColumnMapping() && !earlier.hasColumnMapping()) {
            return new SchemaChange(true).undo(columns, declaration.schema(), earlier.schema());
        } else if (declaration.hasColumnMapping()
                && earlier.metadata().id().equals(plannedId)
                && !hasLostNames(columns, earlier.schema())) {
            return new SchemaChange(false).undo(columns, declaration.schema(), earlier.schema());
        }
        if (earlier.version() < loadedAfter) {
            new DeltaLog(table)
                    .metadataChanges(earlier, loadedAfter)
                    .forEach(change -> changes.put(change.version(), change));
            loadedAfter = earlier.version();
        }
        Struct traced = columns;
        for (Snapshot newer :
                changes.tailMap(earlier.version(), false).descendingMap().values()) {
            Map.Entry<Long, Snapshot> previous = changes.lowerEntry(newer.version());
            Snapshot older = previous == null || previous.getKey() <= earlier.version() ? earlier : previous.getValue();
            boolean keepsPhysicalNames = newer.hasColumnMapping()
                    && newer.metadata().id().equals(older.metadata().id());
            traced = new SchemaChange(!keepsPhysicalNames).undo(traced, newer.schema(), older.schema());
        }
        return traced;
    }

    /** Whether the earlier schema lacks one of the columns, and has another that the planned schema lacks. */
    private boolean hasLostNames(Struct columns, Struct earlier) {
        return !contains(earlier, columns) && !contains(declaration.schema(), earlier);
    }

    private static boolean contains(ColumnType whole, ColumnType part) {
        NameIndex<Field> fields = new NameIndex<>(whole.children(), Field::physicalName);
        return part.children().stream().allMatch(field -> {
            Field found = fields.find(field.physicalName());
            return found != null && contains(found.type(), field.type());
        });
    }

    /**
     * Maps columns backwards across one schema change.
     *
     * @param isByName whether to match by logical name, because physical names were not kept, as when the table was
     *     replaced
     */
    private record SchemaChange(boolean isByName) {
        /** Converts columns from their physical names in the newer schema to those in the older schema. */
        Struct undo(Struct columns, Struct newer, Struct older) {
            NameIndex<Field> newerByPhysical = new NameIndex<>(newer.fields(), Field::physicalName);
            NameIndex<Field> olderByPhysical = new NameIndex<>(older.fields(), Field::physicalName);
            NameIndex<Field> olderByName = new NameIndex<>(older.fields(), Field::name);
            List<Field> traced = new ArrayList<>();
            for (Field column : columns.fields()) {
                Field now = newerByPhysical.find(column.physicalName());
                Field then = now == null || isByName ? null : olderByPhysical.find(now.physicalName());
                if (now != null && then == null) {
                    then = olderByName.find(now.name());
                    // If the older column still exists under another name, it is not the column that now has its name.
                    then = then == null || isByName || newerByPhysical.find(then.physicalName()) == null ? then : null;
                }
                if (now != null && then != null) {
                    traced.add(new Field(
                            column.name(),
                            then.physicalName(),
                            then.id(),
                            undo(column.type(), now.type(), then.type()),
                            column.nullable()));
                }
            }
            return new Struct(traced);
        }

        private ColumnType undo(ColumnType type, ColumnType newer, ColumnType older) {
            if (type instanceof Struct columns && newer instanceof Struct now && older instanceof Struct then) {
                return undo(columns, now, then);
            } else if (type instanceof ArrayOf list && newer instanceof ArrayOf now && older instanceof ArrayOf then) {
                return new ArrayOf(undo(list.element(), now.element(), then.element()), list.containsNull());
            } else if (type instanceof MapOf map && newer instanceof MapOf now && older instanceof MapOf then) {
                return new MapOf(
                        undo(map.key(), now.key(), then.key()),
                        undo(map.value(), now.value(), then.value()),
                        map.valueContainsNull());
            }
            return type;
        }
    }
}
