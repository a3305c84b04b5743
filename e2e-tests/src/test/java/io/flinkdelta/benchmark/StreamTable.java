package io.flinkdelta.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import org.apache.flink.util.FileUtils;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A table to commit to. All its data files are the same one, of a row with an id and a time. */
final class StreamTable {
    private static final MessageType TYPE = MessageTypeParser.parseMessageType(
            "message m { optional int64 id; optional int64 ts (TIMESTAMP(MICROS,true)); }");

    private static final String CREATE = """
            {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
            {"metaData":{"id":"stream","partitionColumns":[],"schemaString":"{'type':'struct','fields':[\
            {'name':'id','type':'long','nullable':true,'metadata':{}},\
            {'name':'ts','type':'timestamp','nullable':true,'metadata':{}}]}"}}
            """.replace("'", "\\\"");

    private static final String ADD = """
            {"add":{"path":"part-00000-%s-c000.snappy.parquet","size":%d,"dataChange":true,\
            "stats":"{'minValues':{'ts':'%s'}}"}}
            """.replace("'", "\\\"");

    private final Path root;
    private final long fileSize;
    private final Random random = new Random(1);
    private long nextVersion;

    StreamTable(Path root) throws IOException {
        this.root = root;
        FileUtils.deleteDirectory(root.toFile());
        Files.createDirectories(root.resolve("_delta_log"));
        Path file = root.resolve(MeteredFileSystem.SHARED_FILE);
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(TYPE)
                .build()) {
            writer.write(new SimpleGroup(TYPE).append("id", 1L).append("ts", 2_000_000_000_000_000L));
        }
        fileSize = Files.size(file);
        publish(Files.writeString(root.resolve("draft"), CREATE));
    }

    String uri() {
        return "metered://" + root;
    }

    long nextVersion() {
        return nextVersion;
    }

    /** Returns {@link System#nanoTime} just before the commit appears. */
    long commit(int files) throws IOException {
        Path draft = root.resolve("draft");
        try (var out = Files.newBufferedWriter(draft)) {
            for (int i = 0; i < files; i++) {
                Instant time = Instant.ofEpochSecond(1_700_000_000 + random.nextInt(100_000_000));
                out.write(String.format(
                        Locale.ROOT, ADD, new UUID(random.nextLong(), random.nextLong()), fileSize, time));
            }
        }
        return publish(draft);
    }

    private long publish(Path draft) throws IOException {
        long now = System.nanoTime();
        Files.move(draft, root.resolve(String.format(Locale.ROOT, "_delta_log/%020d.json", nextVersion++)));
        return now;
    }
}
