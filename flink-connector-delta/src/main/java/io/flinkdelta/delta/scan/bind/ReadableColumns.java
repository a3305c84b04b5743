package io.flinkdelta.delta.scan.bind;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * A DDL without the columns and nested fields that a version cannot give in any type. Those are an error only for a
 * query that reads them, so the other columns are bound without them.
 */
@Internal
public final class ReadableColumns {
    private final DeltaTable table;
    private final long version;

    /**
     * Maps each unreadable path of the DDL to its error. No path enters an array or a map, because those are read
     * whole.
     */
    private final Map<List<Integer>, String> problems = new LinkedHashMap<>();

    private final RowType type;

    /** Finds only the unreadable columns. {@link ColumnBinder} reports any other problem of the DDL. */
    public ReadableColumns(DeltaTable table, Snapshot snapshot, RowType ddl, Map<String, VariantPath> sources) {
        this.table = table;
        version = snapshot.version();
        NameIndex<Field> columns = new NameIndex<>(snapshot.schema().fields(), Field::name);
        for (int i = 0; i < ddl.getFieldCount(); i++) {
            RowType.RowField column = ddl.getFields().get(i);
            VariantPath source = sources.getOrDefault(
                    column.getName(), VariantPath.ROOT.then(new VariantPath.Key(column.getName())));
            follow(column.getType(), columns, source, "", List.of(i));
        }
        type = prune(ddl, List.of());
    }

    private void follow(
            LogicalType declared, NameIndex<Field> fields, VariantPath source, String prefix, List<Integer> path) {
        Field field = source.first() instanceof VariantPath.Key key ? find(fields, key.name()) : null;
        if (field == null) {
            return;
        }
        if (source.rest().isEmpty() || field.type() instanceof ColumnType.Unknown) {
            inspect(declared, field.type(), prefix + field.name(), path, false);
        } else if (field.type() instanceof Struct struct) {
            follow(
                    declared,
                    new NameIndex<>(struct.fields(), Field::name),
                    source.rest(),
                    prefix + field.name() + ".",
                    path);
        }
    }

    private void inspect(
            LogicalType declared, ColumnType actual, String name, List<Integer> path, boolean isInCollection) {
        if (actual.equals(NewestSchemaAdapter.UNMATCHED)) {
            problems.putIfAbsent(
                    path,
                    "Version %d has no column that is surely `%s` with its present type. %s"
                            .formatted(version, name, NewestSchemaAdapter.advice(version)));
        } else if (actual instanceof ColumnType.Unknown
                || (actual.equals(Struct.of()) && !(declared instanceof RowType))) {
            problems.putIfAbsent(
                    path,
                    ("In version %d, column `%s` has a type that this connector cannot read: %s. Select only other"
                                    + " columns and fields, or declare the table without it.")
                            .formatted(version, name, actual.describe()));
        } else if (declared instanceof RowType row && actual instanceof Struct struct) {
            NameIndex<Field> fields = new NameIndex<>(struct.fields(), Field::name);
            for (int i = 0; i < row.getFieldCount(); i++) {
                Field field = find(fields, row.getFields().get(i).getName());
                if (field != null) {
                    inspect(
                            row.getTypeAt(i),
                            field.type(),
                            name + "." + field.name(),
                            isInCollection ? path : append(path, i),
                            isInCollection);
                }
            }
        } else if ((declared instanceof ArrayType && actual instanceof ColumnType.ArrayOf)
                || (declared instanceof MapType && actual instanceof ColumnType.MapOf)) {
            for (int i = 0; i < actual.children().size(); i++) {
                Field child = actual.children().get(i);
                inspect(declared.getChildren().get(i), child.type(), name + "." + child.name(), path, true);
            }
        }
    }

    private static @Nullable Field find(NameIndex<Field> fields, String name) {
        try {
            return fields.find(name);
        } catch (FormatException ambiguous) {
            return null;
        }
    }

    /** Removes the unreadable fields. A nested row that loses all its fields becomes unreadable too. */
    private RowType prune(RowType row, List<Integer> path) {
        if (problemWithin(path) == null) {
            return row;
        }
        List<RowType.RowField> kept = new ArrayList<>();
        for (int i = 0; i < row.getFieldCount(); i++) {
            RowType.RowField field = row.getFields().get(i);
            List<Integer> inner = append(path, i);
            LogicalType pruned = field.getType() instanceof RowType nested && !problems.containsKey(inner)
                    ? prune(nested, inner)
                    : field.getType();
            if (!problems.containsKey(inner)) {
                kept.add(new RowType.RowField(field.getName(), pruned));
            }
        }
        if (kept.isEmpty() && !path.isEmpty()) {
            problems.put(path, requireNonNull(problemWithin(path)));
        }
        return new RowType(row.isNullable(), kept);
    }

    /** Returns the DDL without its unreadable parts. */
    public RowType type() {
        return type;
    }

    /** Whether at least part of the field at this DDL path is readable. */
    public boolean has(List<Integer> path) {
        return problemAround(path) == null;
    }

    /**
     * Turns a path of positions in the DDL into one in {@link #type}, or fails if it cannot be read. An empty path
     * stands for COUNT(*).
     *
     * @param needsFields whether the fields of a row are needed, and not only whether it is NULL
     */
    public List<Integer> locate(List<Integer> path, boolean needsFields) {
        String problem = problemAround(path);
        if (problem == null && needsFields && !path.isEmpty()) {
            problem = problemWithin(path);
        }
        if (problem != null) {
            throw table.error(
                    path.equals(List.of(0))
                            ? problem
                                    + " Flink also reads the first column for a query that uses none, so such a query must use another."
                            : problem);
        }
        List<Integer> located = new ArrayList<>();
        for (int depth = 0; depth < path.size(); depth++) {
            List<Integer> parent = path.subList(0, depth);
            int position = path.get(depth);
            long removed = problems.keySet().stream()
                    .filter(other -> other.size() == parent.size() + 1
                            && startsWith(other, parent)
                            && other.get(parent.size()) < position)
                    .count();
            located.add(position - (int) removed);
        }
        return List.copyOf(located);
    }

    private @Nullable String problemAround(List<Integer> path) {
        return firstProblem(other -> startsWith(path, other));
    }

    private @Nullable String problemWithin(List<Integer> path) {
        return firstProblem(other -> startsWith(other, path));
    }

    private @Nullable String firstProblem(Predicate<List<Integer>> isAt) {
        return problems.keySet().stream()
                .filter(isAt)
                .findFirst()
                .map(problems::get)
                .orElse(null);
    }

    private static boolean startsWith(List<Integer> path, List<Integer> prefix) {
        return path.size() >= prefix.size() && path.subList(0, prefix.size()).equals(prefix);
    }

    private static List<Integer> append(List<Integer> path, int position) {
        return Stream.concat(path.stream(), Stream.of(position)).toList();
    }
}
