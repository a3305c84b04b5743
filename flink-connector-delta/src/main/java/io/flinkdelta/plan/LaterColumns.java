package io.flinkdelta.plan;

import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Names;
import io.flinkdelta.model.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/**
 * Lets the columns of a table's newest version be read from an earlier one. A catalog declares those, and a hint may then
 * name any version.
 */
@Internal
public final class LaterColumns {
    /** The type of a column that the earlier version may have had under another name, or had with another type. */
    public static final ColumnType UNMATCHED = new ColumnType.Unknown("unmatched");

    private final boolean keepsPhysicalNames;

    private LaterColumns(boolean keepsPhysicalNames) {
        this.keepsPhysicalNames = keepsPhysicalNames;
    }

    /** A column keeps its meaning if the version has its name. Otherwise it was renamed since, or added and so is NULL. */
    public static Snapshot addTo(Snapshot earlier, Snapshot newest) {
        boolean keepsPhysicalNames =
                earlier.metadata().id().equals(newest.metadata().id())
                        && (newest.mapsColumns() || !earlier.mapsColumns());
        return earlier.withSchema(new LaterColumns(keepsPhysicalNames).merge(earlier.schema(), newest.schema()));
    }

    /**
     * The names of a version's columns that none of the declared ones reads.
     *
     * @param matched the version as the declaration was matched against it, which may be the result of {@link #addTo}
     */
    public static List<String> droppedFrom(Snapshot earlier, Snapshot matched, List<String> declared) {
        Names<Field> byName = new Names<>(matched.schema().fields(), Field::name);
        Set<String> read = declared.stream()
                .flatMap(name -> Stream.ofNullable(byName.find(name)))
                .map(Field::physicalName)
                .collect(Collectors.toSet());
        return earlier.schema().fields().stream()
                .filter(field -> !read.contains(field.physicalName()))
                .map(Field::name)
                .toList();
    }

    /** The sentences that end an error about such a version. */
    public static String advice(long version) {
        return "The catalog declares the newest version's columns. For this one's, add @v%d to the table's name."
                .formatted(version);
    }

    private Struct merge(Struct earlier, Struct newest) {
        Names<Field> byName = new Names<>(earlier.fields(), Field::name);
        Names<Field> byIdentity = new Names<>(keepsPhysicalNames ? earlier.fields() : List.of(), Field::physicalName);
        Map<String, Field> matches = new HashMap<>();
        for (Field field : newest.fields()) {
            Field found = byName.find(field.name());
            found = found != null ? found : byIdentity.find(field.physicalName());
            if (found != null) {
                matches.put(field.name(), found);
            }
        }
        // An overwrite renames a column by dropping it and adding another. So a column is surely new only if none has
        // gone.
        boolean keepsAll =
                Set.copyOf(matches.values()).size() == earlier.fields().size();
        List<Field> fields = new ArrayList<>();
        for (Field field : newest.fields()) {
            Field found = matches.get(field.name());
            fields.add(
                    found == null
                            // It has no id, since files from before column mapping have none.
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
        } else if (earlier instanceof ListOf before && newest instanceof ListOf now) {
            return new ListOf(merge(before.element(), now.element()), before.containsNull());
        } else if (earlier instanceof MapOf before && newest instanceof MapOf now) {
            return new MapOf(
                    merge(before.key(), now.key()), merge(before.value(), now.value()), before.valueContainsNull());
        }
        boolean fits = earlier.equals(newest)
                || earlier.is(Kind.VOID)
                || (earlier instanceof ColumnType.Primitive before
                        && newest instanceof ColumnType.Primitive now
                        && before.widensTo(now));
        return fits ? earlier : UNMATCHED;
    }
}
