package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.types.VariantPath;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Follows the same path in many values. */
@Internal
public final class PathFinder {
    /** Null where the step is an index. */
    private final @Nullable FieldFinder[] fields;

    private final int[] indexes;

    public PathFinder(VariantPath path) {
        fields = new FieldFinder[path.steps().size()];
        indexes = new int[fields.length];
        for (int i = 0; i < fields.length; i++) {
            if (path.steps().get(i) instanceof VariantPath.Key key) {
                fields[i] = new FieldFinder(key.name());
            } else {
                indexes[i] = ((VariantPath.Index) path.steps().get(i)).position();
            }
        }
    }

    /** Moves the cursor to the end of the path. Returns false if the value has no such path. */
    public boolean follow(ValueCursor cursor) {
        for (int i = 0; i < fields.length; i++) {
            FieldFinder field = fields[i];
            if (field != null) {
                if (cursor.type() != ValueType.OBJECT || !field.find(cursor, cursor)) {
                    return false;
                }
            } else if (cursor.type() == ValueType.ARRAY && indexes[i] < cursor.size()) {
                cursor.moveToChild(indexes[i], cursor);
            } else {
                return false;
            }
        }
        return true;
    }
}
