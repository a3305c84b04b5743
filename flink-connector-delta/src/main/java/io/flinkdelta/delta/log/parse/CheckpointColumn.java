package io.flinkdelta.delta.log.parse;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.actions.Sidecar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The column of one kind of action in a Parquet checkpoint: the fields to read, and a parser that builds the action
 * from them. Each parser addresses its fields by their positions in the struct that is declared next to it.
 *
 * @param marker the cheapest field to read, which shows the rows that have the action. For an add it is the size
 */
record CheckpointColumn(ActionKind kind, Field field, Field marker, Parser parser) {
    private static final Primitive TEXT = Primitive.of(TypeKind.STRING);
    private static final ArrayOf TEXTS = new ArrayOf(TEXT, true);
    private static final MapOf TEXT_MAP = new MapOf(TEXT, TEXT, true);

    private static final Struct DELETION_VECTOR = Struct.of(
            Field.of("storageType", TEXT),
            Field.of("pathOrInlineDv", TEXT),
            Field.of("offset", TypeKind.LONG),
            Field.of("sizeInBytes", TypeKind.LONG),
            Field.of("cardinality", TypeKind.LONG));

    /** A second projection of the add, with only its partition values. A filter may need nothing else. */
    static final Field PARTITION_VALUES = Field.of("add", Struct.of(Field.of("partitionValues", TEXT_MAP)));

    interface Parser {
        Action parse(CheckpointRow row, @Nullable Map<String, @Nullable String> partitionValues);
    }

    /**
     * Returns the columns for the requested kinds. A checkpoint's removes are only tombstones, so they are never read.
     */
    static List<CheckpointColumn> of(Set<ActionKind> kinds) {
        List<CheckpointColumn> columns = new ArrayList<>();
        for (ActionKind kind : kinds) {
            switch (kind) {
                case ADD -> columns.add(add());
                case METADATA -> columns.add(metadata());
                case PROTOCOL -> columns.add(protocol());
                case SIDECAR -> columns.add(sidecar());
                case PARTITION_VALUES, STATISTICS, REMOVE, CHANGE_FILE, COMMIT_INFO -> {}
            }
        }
        return columns;
    }

    /** The column with no field but the marker. */
    Field markerOnly() {
        return Field.of(field.name(), Struct.of(marker));
    }

    String markerPath() {
        return field.name() + "." + marker.name();
    }

    private static CheckpointColumn add() {
        Field size = Field.of("size", TypeKind.LONG);
        Struct type = Struct.of(
                Field.of("path", TEXT),
                size,
                Field.of("modificationTime", TypeKind.LONG),
                Field.of("deletionVector", DELETION_VECTOR),
                Field.of("baseRowId", TypeKind.LONG),
                Field.of("defaultRowCommitVersion", TypeKind.LONG));
        return new CheckpointColumn(
                ActionKind.ADD,
                Field.of("add", type),
                size,
                (add, partitionValues) -> new AddFile(
                        add.text(0),
                        partitionValues,
                        add.number(1, -1),
                        add.number(2, 0),
                        add.isNull(3) ? null : deletionVector(add.struct(3)),
                        add.nullableNumber(4),
                        add.nullableNumber(5),
                        false));
    }

    private static @Nullable DeletionVector deletionVector(CheckpointRow vector) {
        return DeletionVector.of(
                vector.text(0), vector.text(1), vector.nullableNumber(2), vector.number(3, -1), vector.number(4, -1));
    }

    private static CheckpointColumn metadata() {
        Struct type = Struct.of(
                Field.of("id", TEXT),
                Field.of("format", Struct.of(Field.of("provider", TEXT))),
                Field.of("schemaString", TEXT),
                Field.of("partitionColumns", TEXTS),
                Field.of("configuration", TEXT_MAP),
                Field.of("name", TEXT),
                Field.of("description", TEXT),
                Field.of("createdTime", TypeKind.LONG));
        return new CheckpointColumn(
                ActionKind.METADATA,
                Field.of("metaData", type),
                type.fields().get(0),
                (metadata, unused) -> new Metadata(
                        metadata.text(0),
                        metadata.struct(1).text(0),
                        metadata.text(2),
                        metadata.texts(3),
                        metadata.map(4),
                        new Metadata.Description(metadata.text(5), metadata.text(6), metadata.nullableNumber(7))));
    }

    private static CheckpointColumn protocol() {
        Struct type = Struct.of(
                Field.of("minReaderVersion", TypeKind.LONG),
                Field.of("minWriterVersion", TypeKind.LONG),
                Field.of("readerFeatures", TEXTS),
                Field.of("writerFeatures", TEXTS));
        return new CheckpointColumn(
                ActionKind.PROTOCOL,
                Field.of("protocol", type),
                type.fields().get(0),
                (protocol, unused) -> new Protocol(
                        Math.toIntExact(protocol.number(0, 0)),
                        (int) protocol.number(1, 0),
                        protocol.texts(2),
                        protocol.texts(3)));
    }

    private static CheckpointColumn sidecar() {
        Struct type = Struct.of(Field.of("path", TEXT), Field.of("sizeInBytes", TypeKind.LONG));
        return new CheckpointColumn(
                ActionKind.SIDECAR,
                Field.of("sidecar", type),
                type.fields().get(0),
                (sidecar, unused) -> new Sidecar(sidecar.text(0), sidecar.number(1, -1)));
    }
}
