package io.flinkdelta.testing;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * A table whose log a test spells out, for states that no writer leaves on request. It has the
 * column {@code id BIGINT}, and any partition columns. In actions, single quotes stand for double.
 */
public final class TestTable {
    public static final String PROTOCOL = "{'protocol':{'minReaderVersion':1,'minWriterVersion':2}}";

    private static final MessageType IDS = MessageTypeParser.parseMessageType("message m { optional int64 id; }");

    private final Path root;
    private long nextVersion;

    public TestTable(Path root) {
        this.root = root;
    }

    /** A table at version 0, without files. Partition columns are given as {@code name:type}. */
    public static TestTable create(Path root, String... partitionColumns) throws IOException {
        return new TestTable(root).commit(PROTOCOL, metadata("first-table", partitionColumns));
    }

    public static String metadata(String id, String... partitionColumns) {
        String names = Stream.of(partitionColumns)
                .map(column -> "'" + column.split(":", 2)[0] + "'")
                .collect(joining(","));
        return metadataWith(id, fields(partitionColumns), names, "");
    }

    /** The fields of a schema: {@code id}, and then some that are given as {@code name:type}. */
    public static String fields(String... others) {
        return Stream.concat(Stream.of("id:long"), Stream.of(others))
                .map(column -> "{'name':'%s','type':'%s','nullable':true,'metadata':{}}"
                        .formatted((Object[]) column.split(":", 2)))
                .collect(joining(","));
    }

    public static String metadataWith(String id, String fields, String partitionColumns, String configuration) {
        String schema = ("{'type':'struct','fields':[" + fields + "]}").replace("'", "\\'");
        return ("{'metaData':{'id':'%s','format':{'provider':'parquet','options':{}},'schemaString':'%s',"
                        + "'partitionColumns':[%s],'configuration':{%s}}}")
                .formatted(id, schema, partitionColumns, configuration);
    }

    /** An add of a file that need not exist. */
    public static String add(String path) {
        return add(path, 1, "'partitionValues':{}");
    }

    public static String add(String path, long size, String moreFields) {
        return "{'add':{'path':'%s','size':%d,'modificationTime':0,'dataChange':true,%s}}"
                .formatted(path, size, moreFields);
    }

    public static String remove(String path) {
        return "{'remove':{'path':'%s','dataChange':true}}".formatted(path);
    }

    public Path root() {
        return root;
    }

    public DeltaTable open() {
        return Tables.open(root);
    }

    public TestTable commit(String... actions) throws IOException {
        write(Tables.logFile(root, nextVersion++, "json"), actions);
        return this;
    }

    public static void write(Path file, String... actions) throws IOException {
        Files.createDirectories(file.getParent());
        // A running stream must never see half of it.
        Path draft = file.resolveSibling(".draft");
        Files.writeString(draft, String.join("\n", actions).replace('\'', '"') + "\n");
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Writes a file of the ids in a range, in row groups of 1,000, and returns its size. */
    public long writeIds(String name, long from, long to) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(IDS)
                .withRowGroupRowCountLimit(1000)
                .withPageRowCountLimit(300)
                .build()) {
            for (long id = from; id < to; id++) {
                writer.write(new SimpleGroup(IDS).append("id", id));
            }
        }
        return Files.size(file);
    }

    /** Writes a file of the ids in a range, and returns its add. */
    public String addIds(String name, long from, long to) throws IOException {
        return add(name, writeIds(name, from, to), "'partitionValues':{}");
    }
}
