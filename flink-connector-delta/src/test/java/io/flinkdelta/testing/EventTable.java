package io.flinkdelta.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A table of {@code id BIGINT} and {@code ts TIMESTAMP_LTZ}, where an event's id is its time in epoch seconds. */
public final class EventTable {
    private static final MessageType TYPE = MessageTypeParser.parseMessageType(
            "message m { optional int64 id; optional int64 ts (TIMESTAMP(MICROS,true)); }");

    /** A recent time, because statistics of old times are widened for historic time zones. */
    public static final long BASE = Instant.parse("2024-01-01T00:00:00Z").getEpochSecond();

    private final TestTable table;

    public EventTable(Path root) throws IOException {
        table = new TestTable(root)
                .commit(TestTable.PROTOCOL, TestTable.metadataWith("events", TestTable.fields("ts:timestamp"), "", ""));
    }

    public TestTable table() {
        return table;
    }

    /** Writes a file with an event for each second in a range after {@link #BASE}, and returns its add. */
    public String add(long from, long to) throws IOException {
        String stats =
                "{'numRecords':%d,'minValues':{'id':%d,'ts':'%s'},'maxValues':{'id':%d,'ts':'%s'},'nullCount':{'ts':0}}"
                        .formatted(
                                to - from,
                                BASE + from,
                                Instant.ofEpochSecond(BASE + from),
                                BASE + to - 1,
                                Instant.ofEpochSecond(BASE + to - 1));
        return TestTable.add(
                name(from), write(from, to), "'partitionValues':{},'stats':'" + stats.replace("'", "\\'") + "'");
    }

    public String addWithoutStatistics(long from, long to) throws IOException {
        return TestTable.add(name(from), write(from, to), "'partitionValues':{}");
    }

    public static String name(long from) {
        return "from-" + from;
    }

    private long write(long from, long to) throws IOException {
        Path file = table.root().resolve(name(from));
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(TYPE)
                .build()) {
            for (long second = BASE + from; second < BASE + to; second++) {
                writer.write(new SimpleGroup(TYPE).append("id", second).append("ts", second * 1_000_000));
            }
        }
        return Files.size(file);
    }
}
