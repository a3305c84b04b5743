package io.flinkdelta.benchmark;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.e2e.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * A table whose checkpoint has parts of 100,000 files, and which has 100 commits and a checksum file after that. The
 * middle part has the metadata. All its data files are the same one: see {@link MeteredFileSystem}.
 */
record LargeLog(Path root, int parts) {
    static final RowType COLUMNS = RowFiles.type("id BIGINT");
    static final int LATER_COMMITS = 100;
    private static final int FILES_PER_PART = 100_000;
    private static final RowType CHECKPOINT = RowFiles.type("""
            `add` ROW<path STRING, partitionValues MAP<STRING, STRING>, size BIGINT, modificationTime BIGINT,
                dataChange BOOLEAN, stats STRING>,
            metaData ROW<id STRING, format ROW<provider STRING>, schemaString STRING, partitionColumns ARRAY<STRING>>,
            protocol ROW<minReaderVersion INT, minWriterVersion INT>""");

    /** Writes it, unless it is there. */
    static LargeLog of(Path folder, int parts) throws IOException {
        LargeLog log = new LargeLog(folder.resolve("log-" + parts), parts);
        if (!Files.exists(log.file("_last_checkpoint"))) {
            log.write();
        }
        return log;
    }

    long files() {
        return (long) parts * FILES_PER_PART + LATER_COMMITS;
    }

    DeltaTable location() {
        return PathTables.open("metered://" + root);
    }

    /** Gives the newest commit another time, so that the connector has no snapshot of it in its cache. */
    DeltaLog openAnew(boolean useChecksums) throws IOException {
        Files.setLastModifiedTime(file("%020d.json", LATER_COMMITS), FileTime.from(Instant.now()));
        return new DeltaLog(location().withChecksums(useChecksums));
    }

    DeltaScan scan() throws IOException {
        DeltaLog log = openAnew(true);
        return DeltaScan.of(log, location(), log.newestVersion(), COLUMNS);
    }

    private void write() throws IOException {
        TableWriter writer = new TableWriter(root, COLUMNS);
        for (int commit = 1; commit <= LATER_COMMITS; commit++) {
            writer.add("late-" + commit + ".parquet", Stream.of(RowFiles.row(1L)));
            writer.commit();
        }
        long size = Files.size(Files.copy(root.resolve("late-1.parquet"), root.resolve(MeteredFileSystem.SHARED_FILE)));
        for (int part = 1; part <= parts; part++) {
            Random random = new Random(part);
            RowFiles.write(
                    file("%020d.checkpoint.%010d.%010d.parquet", 0, part, parts),
                    CHECKPOINT,
                    Stream.concat(
                            Stream.generate(() -> add(random, size)).limit(FILES_PER_PART),
                            part == (parts + 1) / 2 ? definition() : Stream.empty()));
        }
        Files.writeString(
                file("%020d.crc", LATER_COMMITS),
                "{\"metadata\":%s,\"protocol\":%s}".formatted(TableWriter.metadata(COLUMNS), TableWriter.PROTOCOL));
        Files.writeString(
                file("_last_checkpoint"),
                "{\"version\":0,\"size\":%d,\"parts\":%d}".formatted(parts * FILES_PER_PART + 2, parts));
    }

    private static RowData add(Random random, long size) {
        String path = "part-00000-" + new UUID(random.nextLong(), random.nextLong()) + "-c000.snappy.parquet";
        return RowFiles.row(
                RowFiles.row(
                        path,
                        new GenericMapData(Map.of()),
                        size,
                        0L,
                        false,
                        "{\"numRecords\":1,\"minValues\":{\"id\":" + random.nextInt(1_000_000_000) + "}}"),
                null,
                null);
    }

    private static Stream<RowData> definition() {
        RowData metadata = RowFiles.row(
                "benchmark", RowFiles.row("parquet"), TableWriter.schema(COLUMNS), new GenericArrayData(new Object[0]));
        return Stream.of(RowFiles.row(null, metadata, null), RowFiles.row(null, null, RowFiles.row(1, 2)));
    }

    private Path file(String pattern, Object... numbers) {
        return root.resolve("_delta_log").resolve(String.format(Locale.ROOT, pattern, numbers));
    }
}
