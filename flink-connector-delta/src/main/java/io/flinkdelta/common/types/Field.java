package io.flinkdelta.common.types;

import io.flinkdelta.common.types.ColumnType.Primitive;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a field of a struct.
 *
 * @param physicalName its name in data files and in the log's partition values
 * @param id its Parquet field id when files are matched by id, and otherwise null
 */
@Internal
public record Field(
        String name, String physicalName, @Nullable Integer id, ColumnType type, boolean nullable)
        implements Serializable {

    /** A nullable field without column mapping. */
    public static Field of(String name, ColumnType type) {
        return new Field(name, name, null, type, true);
    }

    public static Field of(String name, TypeKind kind) {
        return of(name, Primitive.of(kind));
    }

    public Field withType(ColumnType other) {
        return new Field(name, physicalName, id, other, nullable);
    }
}
