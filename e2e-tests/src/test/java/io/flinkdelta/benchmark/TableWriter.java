package io.flinkdelta.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VariantType;
import org.apache.flink.util.FileUtils;
import org.roaringbitmap.RoaringBitmap;

/** Writes a Delta table. Its first commit has the schema and no file. */
final class TableWriter {
    private static final int DELETION_VECTOR_MAGIC = 1681511377;
    static final String PROTOCOL = """
            {"minReaderVersion":3,"minWriterVersion":7,\
            "readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors"]}""";

    private final Path root;
    private final RowType type;
    private final List<String> actions = new ArrayList<>();
    private long nextVersion;
    private long files;
    private long bytes;

    TableWriter(Path root, RowType type) throws IOException {
        this.root = root;
        this.type = type;
        FileUtils.deleteDirectory(root.toFile());
        Files.createDirectories(root.resolve("_delta_log"));
        actions.add("{\"protocol\":" + protocol() + "}");
        actions.add("{\"metaData\":" + metadata(type) + "}");
        commit();
    }

    private String protocol() {
        return type.getChildren().contains(new VariantType())
                ? PROTOCOL.replace("\"deletionVectors\"", "\"variantType\",\"variantShredding\"")
                : PROTOCOL;
    }

    static String metadata(RowType type) {
        return """
                {"id":"benchmark","format":{"provider":"parquet","options":{}},"createdTime":0,"partitionColumns":[],"configuration":{},"schemaString":"%s"}""".formatted(schema(type).replace("\"", "\\\""));
    }

    static String schema(LogicalType type) {
        if (type instanceof RowType row) {
            return row.getFields().stream()
                    .map(field -> """
                            {"name":"%s","type":%s,"nullable":true,"metadata":{}}""".formatted(field.getName(), schema(field.getType())))
                    .collect(joining(",", "{\"type\":\"struct\",\"fields\":[", "]}"));
        } else if (type instanceof ArrayType array) {
            return """
                    {"type":"array","elementType":%s,"containsNull":true}""".formatted(schema(array.getElementType()));
        }
        String name = switch (type.getTypeRoot()) {
            case INTEGER -> "integer";
            case BIGINT -> "long";
            default -> type.asSummaryString().toLowerCase(Locale.ROOT).replace(" ", "");
        };
        return '"' + name + '"';
    }

    void add(String name, Stream<? extends RowData> rows) throws IOException {
        RowFiles.write(root.resolve(name), type, rows);
        add(name, "");
    }

    /**
     * Adds a file that is already there. Its statistics, if any, are the fields of a JSON object with single quotes.
     */
    void add(String name, String statistics) throws IOException {
        actions.add(action(
                "add", name, statistics.isEmpty() ? "" : ",\"stats\":\"{" + statistics.replace("'", "\\\"") + "}\""));
        files++;
        bytes += Files.size(root.resolve(name));
    }

    void remove(String name) throws IOException {
        actions.add(action("remove", name, ""));
        files--;
        bytes -= Files.size(root.resolve(name));
    }

    /** Gives a deletion vector to a file that has none yet. */
    void delete(String name, int rows, LongPredicate isDeleted) throws IOException {
        RoaringBitmap deleted = RoaringBitmap.bitmapOf(
                IntStream.range(0, rows).filter(isDeleted::test).toArray());
        ByteBuffer vector =
                ByteBuffer.allocate(16 + deleted.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        deleted.serialize(vector.putInt(DELETION_VECTOR_MAGIC).putLong(1).putInt(0));
        CRC32 checksum = new CRC32();
        checksum.update(vector.array());
        ByteBuffer stored = ByteBuffer.allocate(vector.capacity() + 9)
                .put((byte) 1)
                .putInt(vector.capacity())
                .put(vector.array())
                .putInt((int) checksum.getValue());
        Path file = Files.write(root.resolve(name + ".bin"), stored.array());
        actions.add(action("remove", name, ""));
        actions.add(
                action("add", name, """
                ,"stats":"{\\"numRecords\\":%d}","deletionVector":\
                {"storageType":"p","pathOrInlineDv":"%s","offset":1,"sizeInBytes":%d,"cardinality":%d}""".formatted(rows, file.toUri(), vector.capacity(), deleted.getCardinality())));
    }

    private String action(String kind, String name, String more) throws IOException {
        return """
                {"%s":{"path":"%s","partitionValues":{},"size":%d,"modificationTime":0,"dataChange":true%s}}""".formatted(kind, name, Files.size(root.resolve(name)), more);
    }

    /** Writes a commit and its checksum file, and returns its version. */
    long commit() throws IOException {
        String name = String.format(Locale.ROOT, "_delta_log/%020d", nextVersion);
        Files.move(Files.write(root.resolve("_delta_log/.draft"), actions), root.resolve(name + ".json"));
        Files.writeString(root.resolve(name + ".crc"), """
            {"tableSizeBytes":%d,"numFiles":%d,"numMetadata":1,"numProtocol":1,"metadata":%s,"protocol":%s}""".formatted(bytes, files, metadata(type), protocol()));
        actions.clear();
        return nextVersion++;
    }
}
