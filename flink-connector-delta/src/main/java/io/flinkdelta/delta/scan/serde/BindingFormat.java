package io.flinkdelta.delta.scan.serde;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromMetadata;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.ColumnBinding.PartitionColumn;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Locale;
import org.apache.flink.annotation.Internal;

/** The stored form of a {@link VersionBinding}. Enums are stored by name, never by ordinal. */
@Internal
public final class BindingFormat {
    private BindingFormat() {}

    /**
     * The many versions of a backlog share a few bindings, so each is written once and then referred to by its number.
     */
    public static void write(StateWriter out, VersionBinding snapshot) throws IOException {
        out.writeText(snapshot.tableId());
        out.writeLong(snapshot.version());
        out.writeOptional(snapshot.commitTime(), StateWriter::writeLong);
        int number = out.bindings.lastIndexOf(snapshot.binding());
        out.writeInt(number);
        if (number < 0) {
            out.bindings.add(snapshot.binding());
            writeBinding(out, snapshot.binding());
        }
    }

    public static VersionBinding read(StateReader in) throws IOException {
        String tableId = in.readText();
        long version = in.readLong();
        Long commitTime = in.readOptional(StateReader::readLong);
        int number = in.readInt();
        if (number < 0) {
            number = in.bindings.size();
            in.bindings.add(readBinding(in));
        }
        return new VersionBinding(tableId, version, commitTime, in.bindings.get(number));
    }

    private static void writeBinding(StateWriter out, ColumnBinding binding) throws IOException {
        writeType(out, binding.fileColumns());
        out.writeList(binding.partitionColumns(), (to, column) -> {
            writeField(to, column.field());
            writeType(to, column.tableType());
            to.writeBoolean(column.keepsEmptyString());
        });
        out.writeList(binding.outputs(), BindingFormat::writeOutput);
    }

    private static ColumnBinding readBinding(StateReader in) throws IOException {
        return new ColumnBinding(
                (Struct) readType(in),
                in.readList(from -> new PartitionColumn(
                        readField(from), (Primitive) readType(from), from.isAtLeast4() && from.readBoolean())),
                in.readList(BindingFormat::readOutput));
    }

    private static void writeOutput(StateWriter out, Output output) throws IOException {
        if (output instanceof FromFile file) {
            out.writeByte('F');
            out.writeList(file.path(), StateWriter::writeInt);
        } else if (output instanceof FromPartition partition) {
            out.writeByte('P');
            out.writeInt(partition.position());
        } else if (output instanceof ColumnBinding.RowCount) {
            out.writeByte('C');
        } else {
            FromMetadata metadata = (FromMetadata) output;
            out.writeByte('M');
            out.writeText(metadata.column().key());
            out.writeOptional(metadata.materialized(), StateWriter::writeInt);
        }
    }

    private static Output readOutput(StateReader in) throws IOException {
        return switch (in.readByte()) {
            case 'F' -> new FromFile(in.readList(StateReader::readInt));
            case 'P' -> new FromPartition(in.readInt());
            case 'C' -> new ColumnBinding.RowCount();
            case 'M' -> new FromMetadata(MetadataColumn.withKey(in.readText()), in.readOptional(StateReader::readInt));
            default -> throw new IOException("An output of an unknown kind");
        };
    }

    private static void writeField(StateWriter out, Field field) throws IOException {
        out.writeText(field.name());
        out.writeText(field.physicalName());
        out.writeOptional(field.id(), StateWriter::writeInt);
        writeType(out, field.type());
        out.writeBoolean(field.nullable());
    }

    private static Field readField(StateReader in) throws IOException {
        return new Field(
                in.readText(), in.readText(), in.readOptional(StateReader::readInt), readType(in), in.readBoolean());
    }

    private static void writeStep(StateWriter out, VariantPath.Step step) throws IOException {
        if (step instanceof VariantPath.Key key) {
            out.writeByte('K');
            out.writeText(key.name());
        } else {
            out.writeByte('I');
            out.writeInt(((VariantPath.Index) step).position());
        }
    }

    private static VariantPath.Step readStep(StateReader in) throws IOException {
        return switch (in.readByte()) {
            case 'K' -> new VariantPath.Key(in.readText());
            case 'I' -> new VariantPath.Index(in.readInt());
            default -> throw new IOException("A step of an unknown kind");
        };
    }

    private static void writeType(StateWriter out, ColumnType type) throws IOException {
        if (type instanceof Struct struct) {
            out.writeByte('S');
            out.writeList(struct.fields(), BindingFormat::writeField);
        } else if (type instanceof ArrayOf list) {
            out.writeByte('A');
            writeType(out, list.element());
            out.writeBoolean(list.containsNull());
        } else if (type instanceof MapOf map) {
            out.writeByte('M');
            writeType(out, map.key());
            writeType(out, map.value());
            out.writeBoolean(map.valueContainsNull());
        } else if (type instanceof VariantProjection projection) {
            boolean isView = projection.rules().equals(VariantRules.VIEW);
            out.writeByte(isView ? 'V' : 'R');
            if (!isView) {
                out.writeText(projection.rules().kind().name());
                out.writeText(projection.rules().zone().getId());
            }
            out.writeText(projection.column());
            out.writeList(projection.path().steps(), BindingFormat::writeStep);
            writeType(out, projection.type());
        } else {
            Primitive primitive = (Primitive) type;
            out.writeByte('P');
            out.writeText(primitive.kind().deltaName());
            out.writeInt(primitive.precision());
            out.writeByte(primitive.scale());
        }
    }

    private static ColumnType readType(StateReader in) throws IOException {
        return in.readNested(BindingFormat::readKindOfType);
    }

    private static ColumnType readKindOfType(StateReader in) throws IOException {
        return switch (in.readByte()) {
            case 'S' -> new Struct(in.readList(BindingFormat::readField));
            case 'A' -> new ArrayOf(readType(in), in.readBoolean());
            case 'M' -> new MapOf(readType(in), readType(in), in.readBoolean());
            case 'V' -> readProjection(in, VariantRules.VIEW);
            case 'R' ->
                readProjection(
                        in, new VariantRules(VariantRules.Kind.valueOf(in.readText()), ZoneId.of(in.readText())));
            case 'P' ->
                new Primitive(TypeKind.valueOf(in.readText().toUpperCase(Locale.ROOT)), in.readInt(), in.readByte());
            default -> throw new IOException("A type of an unknown kind");
        };
    }

    private static ColumnType readProjection(StateReader in, VariantRules rules) throws IOException {
        return new VariantProjection(
                in.readText(), new VariantPath(in.readList(BindingFormat::readStep)), readType(in), rules);
    }
}
