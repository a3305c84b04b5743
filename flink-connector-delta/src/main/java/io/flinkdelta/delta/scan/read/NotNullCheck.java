package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.vector.GroupVector;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a NULL where the DDL says NOT NULL. Flink's generated code does not test such a field for NULL, and would read
 * whatever is in its slot. Only the parts of a type that have a NOT NULL are visited.
 */
final class NotNullCheck {
    private final String path;
    private final int position;
    private final boolean nullable;
    private final List<NotNullCheck> children;

    private NotNullCheck(String path, int position, Field field) {
        this.path = path;
        this.position = position;
        this.nullable = field.nullable();
        this.children = below(path + ".", field.type());
    }

    /** The checks that the children of a type need. */
    static List<NotNullCheck> below(String prefix, ColumnType type) {
        List<NotNullCheck> checks = new ArrayList<>();
        List<Field> fields = type.children();
        for (int i = 0; i < fields.size(); i++) {
            NotNullCheck check = new NotNullCheck(prefix + fields.get(i).name(), i, fields.get(i));
            if (!check.nullable || !check.children.isEmpty()) {
                checks.add(check);
            }
        }
        return checks;
    }

    int position() {
        return position;
    }

    /** Describes this column's first forbidden NULL, or returns null. */
    @Nullable String violation(RowBatch batch) {
        if (isSuspect(batch.fileColumns)) {
            for (int n = 0; n < batch.size(); n++) {
                String found = findNull(batch.fileColumns, n);
                if (found != null) {
                    return "`" + found + "` is NULL in row " + batch.rowIndex(n);
                }
            }
        }
        return null;
    }

    /** A quick test. It can be true needlessly, because the nulls may all lie inside NULL structs. */
    private boolean isSuspect(GroupVector parent) {
        Vector vector = parent.child(position);
        return (!nullable && vector.mayHaveNulls())
                || children.stream().anyMatch(child -> child.isSuspect((GroupVector) vector));
    }

    private @Nullable String findNull(GroupVector parent, int slot) {
        Vector vector = parent.child(position);
        if (vector.isNull(slot)) {
            return nullable ? null : path;
        }
        int start = vector instanceof RepeatedVector repeated ? repeated.start(slot) : slot;
        int end = vector instanceof RepeatedVector repeated ? repeated.end(slot) : slot + 1;
        for (int i = 0; i < children.size(); i++) {
            for (int at = start; at < end; at++) {
                String found = children.get(i).findNull((GroupVector) vector, at);
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }
}
