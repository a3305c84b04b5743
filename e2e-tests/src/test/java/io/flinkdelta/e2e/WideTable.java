package io.flinkdelta.e2e;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A table of one file with three row groups. In each, {@code pad} takes 4 MB, and each column around it 320 kB. */
final class WideTable {
    static final int ROW_GROUPS = 3;

    private static final int GROUP_ROWS = 40_000;
    private static final MessageType TYPE = MessageTypeParser.parseMessageType(
            "message m { required int64 a; required int64 b; required binary pad (STRING); required int64 c; }");

    private WideTable() {}

    static void write(Path root) throws IOException {
        Path file = Files.createDirectories(root.resolve("_delta_log")).resolveSibling("wide.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(TYPE)
                .withDictionaryEncoding(false)
                .withRowGroupRowCountLimit(GROUP_ROWS)
                .build()) {
            for (long row = 0; row < ROW_GROUPS * GROUP_ROWS; row++) {
                writer.write(new SimpleGroup(TYPE)
                        .append("a", row)
                        .append("b", 1L)
                        .append("pad", "x".repeat(96))
                        .append("c", 2L));
            }
        }
        String fields = Stream.of("a:long", "b:long", "pad:string", "c:long")
                .map(column -> "{~name~:~%s~,~type~:~%s~}".formatted((Object[]) column.split(":", 2)))
                .collect(joining(","));
        String commit = """
                {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
                {"metaData":{"id":"wide","partitionColumns":[],"schemaString":"{~type~:~struct~,~fields~:[%s]}"}}
                {"add":{"path":"wide.parquet","partitionValues":{},"size":%d,"modificationTime":0,"dataChange":true}}
                """.formatted(fields, Files.size(file));
        Files.writeString(root.resolve("_delta_log/00000000000000000000.json"), commit.replace("~", "\\\""));
    }
}
