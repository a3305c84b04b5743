package io.flinkdelta.delta.scan.bind;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.table.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/**
 * Lets the newest version's columns be read from an earlier version. A catalog declares the newest columns, but a hint
 * may then select any version.
 */
@Internal
public final class NewestSchemaAdapter {
    /** The type of a column that the earlier version may have had under another name, or had with another type. */
    public static final ColumnType UNMATCHED = new ColumnType.Unknown("unmatched");

    private final boolean keepsPhysicalNames;

    private NewestSchemaAdapter(boolean keepsPhysicalNames) {
        this.keepsPhysicalNames = keepsPhysicalNames;
    }

    /**
     * Returns the earlier version with the newest version's columns. A column is matched by name, or else by physical
     * name if it was renamed. A column that was added later reads as NULL.
     */
    public static Snapshot adapt(Snapshot earlier, Snapshot newest) {
        boolean keepsPhysicalNames =
                earlier.metadata().id().equals(newest.metadata().id())
                        && (newest.hasColumnMapping() || !earlier.hasColumnMapping());
        return earlier.withSchema(new NewestSchemaAdapter(keepsPhysicalNames).merge(earlier.schema(), newest.schema()));
    }

    /**
     * Returns the names of a version's columns that no declared column reads.
     *
     * @param matched the snapshot that the declaration was matched against, which may be the result of {@link #adapt}
     */
    public static List<String> droppedFrom(Snapshot earlier, Snapshot matched, List<String> declared) {
        NameIndex<Field> byName = new NameIndex<>(matched.schema().fields(), Field::name);
        Set<String> read = declared.stream()
                .flatMap(name -> Stream.ofNullable(byName.find(name)))
                .map(Field::physicalName)
                .collect(Collectors.toSet());
        return earlier.schema().fields().stream()
                .filter(field -> !read.contains(field.physicalName()))
                .map(Field::name)
                .toList();
    }

    /** Returns the remedy for an error about reading an earlier version through the catalog. */
    public static String advice(long version) {
        return "The catalog declares the newest version's columns. For this one's, add @v%d to the table's name."
                .formatted(version);
    }

    private Struct merge(Struct earlier, Struct newest) {
        NameIndex<Field> byName = new NameIndex<>(earlier.fields(), Field::name);
        NameIndex<Field> byIdentity =
                new NameIndex<>(keepsPhysicalNames ? earlier.fields() : List.of(), Field::physicalName);
        Map<String, Field> matches = new HashMap<>();
        for (Field field : newest.fields()) {
            Field found = byName.find(field.name());
            found = found != null ? found : byIdentity.find(field.physicalName());
            if (found != null) {
                matches.put(field.name(), found);
            }
        }
        // An overwrite renames a column by dropping it and adding another. An unmatched column is therefore certainly
        // new only if no column was dropped.
        boolean keepsAll =
                Set.copyOf(matches.values()).size() == earlier.fields().size();
        List<Field> fields = new ArrayList<>();
        for (Field field : newest.fields()) {
            Field found = matches.get(field.name());
            fields.add(
                    found == null
                            // The field gets no id, because files from before column mapping have none.
                            ? new Field(
                                    field.name(), field.physicalName(), null, keepsAll ? field.type() : UNMATCHED, true)
                            : new Field(
                                    field.name(),
                                    found.physicalName(),
                                    found.id(),
                                    merge(found.type(), field.type()),
                                    found.nullable()));
        }
        return new Struct(fields);
    }

    private ColumnType merge(ColumnType earlier, ColumnType newest) {
        if (earlier instanceof Struct before && newest instanceof Struct now) {
            return merge(before, now);
        } else if (earlier instanceof ArrayOf before && newest instanceof ArrayOf now) {
            return new ArrayOf(merge(before.element(), now.element()), before.containsNull());
        } else if (earlier instanceof MapOf before && newest instanceof MapOf now) {
            return new MapOf(
                    merge(before.key(), now.key()), merge(before.value(), now.value()), before.valueContainsNull());
        }
        boolean fits = earlier.equals(newest)
                || earlier.is(TypeKind.VOID)
                || (earlier instanceof ColumnType.Primitive before
                        && newest instanceof ColumnType.Primitive now
                        && before.widensTo(now));
        return fits ? earlier : UNMATCHED;
    }
}
