package io.flinkdelta.benchmark;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.benchmark.Events.Attribute;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;

/** Writes the events with parquet-java, in its default settings and with Snappy, as Spark does. */
final class EventWriter {
    private EventWriter() {}

    static void write(Layout layout) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message events { " + columns(layout) + " }");
        Files.createDirectories(layout.file().getParent());
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(layout.file()))
                .withType(schema)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build()) {
            for (Iterator<List<Object>> events = Events.rows().iterator(); events.hasNext(); ) {
                Group row = new SimpleGroup(schema);
                fill(row, layout, events.next());
                writer.write(row);
            }
        }
    }

    private static String columns(Layout layout) {
        Stream<Attribute> attributes = Events.ATTRIBUTES.stream();
        return switch (layout) {
            case PLAIN ->
                attributes.map(each -> column(each.name(), each.type())).collect(joining());
            case UNSHREDDED -> "optional group v { required binary metadata; required binary value; }";
            case SHREDDED ->
                attributes
                        .map(each -> "required group %s { optional binary value; %s }"
                                .formatted(each.name(), column("typed_value", each.type())))
                        .collect(joining(
                                " ",
                                "optional group v { required binary metadata; optional binary value; optional group typed_value { ",
                                " } }"));
        };
    }

    private static String column(String name, Primitive type) {
        return switch (type.kind()) {
            case LONG -> "optional int64 " + name + ";";
            case INTEGER -> "optional int32 " + name + ";";
            case BOOLEAN -> "optional boolean " + name + ";";
            case DECIMAL -> "optional int32 %s (DECIMAL(%d, %d));".formatted(name, type.precision(), type.scale());
            default -> "optional binary " + name + " (STRING);";
        };
    }

    private static void fill(Group row, Layout layout, List<Object> event) {
        if (layout == Layout.PLAIN) {
            IntStream.range(0, event.size()).forEach(i -> add(row, i, event.get(i)));
            return;
        }
        Variant variant = encode(event);
        Group parts = row.addGroup("v").append("metadata", Binary.fromConstantByteBuffer(variant.getMetadataBuffer()));
        if (layout == Layout.UNSHREDDED) {
            parts.add("value", Binary.fromConstantByteBuffer(variant.getValueBuffer()));
        } else {
            Group fields = parts.addGroup("typed_value");
            IntStream.range(0, event.size()).forEach(i -> add(fields.addGroup(i), 1, event.get(i)));
        }
    }

    private static void add(Group group, int field, Object value) {
        if (value instanceof Long number) {
            group.add(field, number);
        } else if (value instanceof Integer number) {
            group.add(field, number);
        } else if (value instanceof BigDecimal decimal) {
            group.add(field, decimal.unscaledValue().intValueExact());
        } else if (value instanceof Boolean truth) {
            group.add(field, truth);
        } else if (value != null) {
            group.add(field, (String) value);
        }
    }

    /** Integers take their narrowest type, as they do when they come from JSON. */
    private static Variant encode(List<Object> event) {
        VariantBuilder builder = new VariantBuilder();
        VariantObjectBuilder object = builder.startObject();
        for (int i = 0; i < event.size(); i++) {
            Object value = event.get(i);
            if (value == null) {
                continue;
            }
            object.appendKey(Events.ATTRIBUTES.get(i).name());
            if (value instanceof BigDecimal decimal) {
                object.appendDecimal(decimal);
            } else if (value instanceof Number number) {
                appendInteger(object, number.longValue());
            } else if (value instanceof Boolean truth) {
                object.appendBoolean(truth);
            } else {
                object.appendString((String) value);
            }
        }
        builder.endObject();
        return builder.build();
    }

    private static void appendInteger(VariantBuilder to, long number) {
        if (TypeKind.BYTE.fits(number)) {
            to.appendByte((byte) number);
        } else if (TypeKind.SHORT.fits(number)) {
            to.appendShort((short) number);
        } else if (TypeKind.INTEGER.fits(number)) {
            to.appendInt((int) number);
        } else {
            to.appendLong(number);
        }
    }
}
