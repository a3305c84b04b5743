package io.flinkdelta.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes Flink's rows with parquet-java, in the types and the settings that Spark has by default. */
final class RowFiles {
    private RowFiles() {}

    /** A row of values as {@link GenericRowData} takes them, except that text may be a String. */
    static GenericRowData row(Object... values) {
        return GenericRowData.of(Stream.of(values)
                .map(value -> value instanceof String text ? StringData.fromString(text) : value)
                .toArray());
    }

    /** Takes the fields in SQL syntax. */
    static RowType type(String fields) {
        return (RowType) LogicalTypeParser.parse("ROW<" + fields + ">", RowFiles.class.getClassLoader());
    }

    /** Returns the fields as the columns of a DDL. */
    static String columns(RowType type) {
        return type.getFields().stream()
                .map(RowType.RowField::asSerializableString)
                .collect(joining(", "));
    }

    static void write(Path file, RowType type, Stream<? extends RowData> rows) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message rows { " + declare(type) + " }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build()) {
            for (Iterator<? extends RowData> next = rows.iterator(); next.hasNext(); ) {
                Group group = new SimpleGroup(schema);
                fill(group, type, next.next());
                writer.write(group);
            }
        }
    }

    private static String declare(RowType row) {
        return row.getFields().stream()
                .map(field -> "optional " + declare(field.getName(), field.getType()))
                .collect(joining(" "));
    }

    private static String declare(String name, LogicalType type) {
        List<LogicalType> children = type.getChildren();
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> "boolean " + name + ";";
            case INTEGER -> "int32 " + name + ";";
            case BIGINT -> "int64 " + name + ";";
            case DATE -> "int32 " + name + " (DATE);";
            case DECIMAL -> "int64 " + name + " (" + type.asSummaryString() + ");";
            case VARCHAR -> "binary " + name + " (STRING);";
            case ROW -> "group %s { %s }".formatted(name, declare((RowType) type));
            case ARRAY ->
                "group %s (LIST) { repeated group list { optional %s } }"
                        .formatted(name, declare("element", children.get(0)));
            case MAP ->
                "group %s (MAP) { repeated group key_value { required %s optional %s } }"
                        .formatted(name, declare("key", children.get(0)), declare("value", children.get(1)));
            default -> throw new IllegalArgumentException("No benchmark writes " + type);
        };
    }

    private static void fill(Group group, RowType type, RowData row) {
        for (int field = 0; field < type.getFieldCount(); field++) {
            add(group, field, type.getTypeAt(field), ((GenericRowData) row).getField(field));
        }
    }

    private static void add(Group group, int field, LogicalType type, Object value) {
        if (value instanceof Boolean truth) {
            group.add(field, truth);
        } else if (value instanceof Integer number) {
            group.add(field, number);
        } else if (value instanceof Long number) {
            group.add(field, number);
        } else if (value instanceof DecimalData decimal) {
            group.add(field, decimal.toUnscaledLong());
        } else if (value instanceof StringData text) {
            group.add(field, Binary.fromConstantByteArray(text.toBytes()));
        } else if (value instanceof RowData row) {
            fill(group.addGroup(field), (RowType) type, row);
        } else if (value instanceof GenericArrayData array) {
            addEntries(group.addGroup(field), type, array);
        } else if (value instanceof GenericMapData map) {
            addEntries(group.addGroup(field), type, (GenericArrayData) map.keyArray(), (GenericArrayData)
                    map.valueArray());
        }
    }

    /** Takes the elements of an array, or the keys and the values of a map. */
    private static void addEntries(Group parent, LogicalType type, GenericArrayData... parts) {
        for (int n = 0; n < parts[0].size(); n++) {
            Group entry = parent.addGroup(0);
            for (int part = 0; part < parts.length; part++) {
                add(entry, part, type.getChildren().get(part), parts[part].toObjectArray()[n]);
            }
        }
    }
}
