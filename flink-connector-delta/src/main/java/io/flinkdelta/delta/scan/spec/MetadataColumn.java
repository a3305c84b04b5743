package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** The columns that {@code METADATA FROM} can name. */
@Internal
public enum MetadataColumn {
    FILE_PATH("file.path", Primitive.of(TypeKind.STRING)),
    FILE_NAME("file.name", Primitive.of(TypeKind.STRING)),
    FILE_SIZE("file.size", Primitive.of(TypeKind.LONG)),
    FILE_MODIFICATION_TIME("file.modification-time", new Primitive(TypeKind.TIMESTAMP, 3, 0)),
    ROW_INDEX("row-index", Primitive.of(TypeKind.LONG)),
    ROW_ID("row-id", Primitive.of(TypeKind.LONG)),
    ROW_COMMIT_VERSION("row-commit-version", Primitive.of(TypeKind.LONG)),
    COMMIT_VERSION("commit-version", Primitive.of(TypeKind.LONG)),
    COMMIT_TIMESTAMP("commit-timestamp", new Primitive(TypeKind.TIMESTAMP, 3, 0)),
    CHANGE_TYPE("change-type", Primitive.of(TypeKind.STRING));

    private final String key;

    @SuppressWarnings("ImmutableEnumChecker") // Primitive is immutable.
    private final Primitive type;

    MetadataColumn(String key, Primitive type) {
        this.key = key;
        this.type = type;
    }

    public static MetadataColumn withKey(String key) {
        return Stream.of(values())
                .filter(column -> column.key.equals(key))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No metadata column " + key));
    }

    public String key() {
        return key;
    }

    public Primitive type() {
        return type;
    }

    public boolean needsRowTracking() {
        return this == ROW_ID || this == ROW_COMMIT_VERSION;
    }

    /**
     * Whether the column describes the commit that made a change. For a retraction, that is not the commit that first
     * emitted the row.
     */
    public boolean isOfCommit() {
        return this == COMMIT_VERSION || this == COMMIT_TIMESTAMP || this == CHANGE_TYPE;
    }

    /** Whether the column describes where a row is stored, which changes when the file is rewritten. */
    public boolean isOfFile() {
        return this == ROW_INDEX || key.startsWith("file.");
    }
}
