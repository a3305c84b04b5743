package io.flinkdelta.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Runs large inputs in small heaps. Each heap is a JVM of its own, which holds the client and the whole cluster. */
public final class GrowthReport {
    private static final int LARGE_VALUES = 50;
    private static final int LARGE_VALUE_BYTES = 10_000_000;
    private static final BlockingQueue<Long> CHANGES = new LinkedBlockingQueue<>();

    private GrowthReport() {}

    /** Notes when a looked-up value changes. */
    public static final class Watch extends ScalarFunction {
        private String last = "";

        public boolean eval(String value) {
            if (!value.equals(last)) {
                last = value;
                CHANGES.add(System.nanoTime());
            }
            return true;
        }
    }

    /** Takes the folder for the files. With a second argument, it runs that part in this JVM. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]).toAbsolutePath();
        switch (arguments.length == 1 ? "all" : arguments[1]) {
            case "rewrites" -> printRewrites(folder);
            case "lookup" -> printLookup(Accounts.of(folder, 20), folder.resolve("dimension"));
            case "pages" -> printLargePages(folder.resolve("large-pages"));
            default -> {
                Accounts.of(folder, 2).write();
                Accounts.of(folder, 20).write();
                writeLargePages(folder.resolve("large-pages"));
                fork(folder, "rewrites", "300m");
                fork(folder, "lookup", "2g");
                fork(folder, "pages", "2g");
            }
        }
    }

    private static void fork(Path folder, String part, String heap) throws Exception {
        System.out.println("\nIn a heap of " + heap + ":");
        Harness.check(
                Harness.java(
                                List.of("-Xmx" + heap, "-XX:+UseSerialGC"),
                                System.getProperty("java.class.path"),
                                GrowthReport.class.getName(),
                                folder.toString(),
                                part)
                        .inheritIO()
                        .start()
                        .waitFor(),
                0);
    }

    private static void printRewrites(Path folder) throws Exception {
        System.out.println(
                "| rows | changed | order | reading the files, ms | changelog, ms | ratio |\n|--:|--:|---|--:|--:|--:|");
        for (Accounts table : List.of(Accounts.of(folder, 2), Accounts.of(folder, 20))) {
            for (long version = 2; version <= 3; version++) {
                long before = table.sum(version - 1);
                long after = table.sum(version);
                TableEnvironment changelog = table.declare(
                        RuntimeExecutionMode.STREAMING,
                        "'scan.on-change' = 'changelog', 'scan.starting-version' = '%d', 'scan.ending-version' = '%1$d'"
                                .formatted(version));
                changelog
                        .getConfig()
                        .set("execution.checkpointing.interval", "1 s")
                        .set(
                                "execution.checkpointing.dir",
                                folder.resolve("checkpoints").toUri().toString())
                        .set("restart-strategy.type", "none");
                TableEnvironment removed =
                        table.declare(RuntimeExecutionMode.BATCH, "'scan.version' = '%d'".formatted(version - 1));
                TableEnvironment added =
                        table.declare(RuntimeExecutionMode.BATCH, "'scan.version' = '%d'".formatted(version));
                double[] millis = Harness.inTurns(
                        table.files() < 10 ? 7 : 1,
                        () -> run(removed, "t", before, table.rows()).millis()
                                + run(added, "t", after, table.rows()).millis(),
                        () -> run(changelog, "t", after - before, 2 * table.rows() / Accounts.CHANGED)
                                .millis());
                Harness.printRow(
                        "| %,d | %,d | %s | %,.0f | %,.0f | %.1f |",
                        table.rows(),
                        table.rows() / Accounts.CHANGED,
                        version == 2 ? "kept" : "shuffled",
                        millis[0],
                        millis[1],
                        millis[1] / millis[0]);
            }
        }
    }

    private static SumSink.Result run(TableEnvironment session, String table, long sum, long rows) throws Exception {
        SumSink.Result result = SumSink.run(session, table, Query.THREE);
        Harness.check(result.sum(), sum);
        Harness.check(result.rows(), rows);
        return result;
    }

    private static void printLookup(Accounts source, Path root) throws Exception {
        TableWriter writer = new TableWriter(root, Accounts.TYPE);
        for (int file = 0; file < source.files(); file++) {
            Files.createLink(root.resolve(Accounts.name(1, file)), source.root().resolve(Accounts.name(1, file)));
            writer.add(Accounts.name(1, file), "");
        }
        writer.commit();
        TableEnvironment session = new Accounts(root, source.files())
                .declare(RuntimeExecutionMode.STREAMING, "'lookup.full-cache.periodic-reload.interval' = '10 ms'");
        session.executeSql(
                "CREATE TABLE keys (k BIGINT, now AS PROCTIME()) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000000', 'fields.k.min' = '0')");
        session.executeSql(
                "CREATE TABLE ids (id BIGINT, now AS PROCTIME()) WITH ('connector' = 'delta', 'path' = '%s', 'scan.version' = '3')"
                        .formatted(source.root()));
        session.executeSql(
                "CREATE VIEW joined AS SELECT t.* FROM ids JOIN t FOR SYSTEM_TIME AS OF now ON ids.id = t.id");
        SumSink.Result all = run(session, "joined", source.sum(1), source.rows());
        System.out.println(
                "| rows | first load, ms | probes a second | refresh of 10,000 rows, ms |\n|--:|--:|--:|--:|");
        Harness.printRow(
                "| %,d | %,.0f | %,.0f | %,.0f |",
                source.rows(),
                (all.firstRow() - all.start()) / 1e6,
                1e9 * all.rows() / (all.end() - all.firstRow()),
                refreshMillis(session, writer));
    }

    /**
     * Each commit deletes 10,000 rows of another file by a deletion vector, and adds as many. The time is from the
     * commit to its first probe.
     */
    private static double refreshMillis(TableEnvironment session, TableWriter writer) throws Exception {
        session.createTemporaryFunction("watch", Watch.class);
        session.executeSql("CREATE TABLE nowhere (x BOOLEAN) WITH ('connector' = 'blackhole')");
        JobClient job = session.executeSql(
                        "INSERT INTO nowhere SELECT watch(COALESCE(name, 'none')) FROM keys LEFT JOIN t FOR SYSTEM_TIME AS OF now ON LEAST(k, -1) = id")
                .getJobClient()
                .orElseThrow();
        CHANGES.take();
        double[] millis = new double[9];
        for (int file = 0; file < millis.length; file++) {
            long first = (long) file * Accounts.ROWS_PER_FILE;
            writer.delete(Accounts.name(1, file), Accounts.ROWS_PER_FILE, row -> row < 10_000);
            writer.add("update-" + file, LongStream.range(first, first + 10_000).mapToObj(id -> Accounts.row(id, 2)));
            if (file > 0) {
                writer.remove("marker-" + (file - 1));
            }
            GenericRowData marker = Accounts.row(file, 2);
            marker.setField(0, -1L);
            writer.add("marker-" + file, Stream.of(marker));
            long start = System.nanoTime();
            writer.commit();
            millis[file] = (CHANGES.take() - start) / 1e6;
        }
        job.cancel().get();
        return Harness.median(DoubleStream.of(millis));
    }

    /** Three files, each with one page of text that hardly compresses. */
    private static void writeLargePages(Path root) throws IOException {
        TableWriter writer = new TableWriter(root, RowFiles.type("text STRING"));
        MessageType schema = MessageTypeParser.parseMessageType("message m { optional binary text (STRING); }");
        Random random = new Random(1);
        try (ParquetWriter<Group> file = ExampleParquetWriter.builder(new LocalOutputFile(root.resolve("0")))
                .withType(schema)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withDictionaryEncoding(false)
                .withStatisticsEnabled(false)
                .withPageSize(1 << 30)
                .withRowGroupSize(1L << 31)
                .build()) {
            for (int row = 0; row < LARGE_VALUES; row++) {
                byte[] bytes = new byte[LARGE_VALUE_BYTES / 4 * 3];
                random.nextBytes(bytes);
                file.write(new SimpleGroup(schema)
                        .append(
                                "text",
                                Binary.fromConstantByteArray(Base64.getEncoder().encode(bytes))));
            }
        }
        Files.createLink(root.resolve("1"), root.resolve("0"));
        Files.createLink(root.resolve("2"), root.resolve("0"));
        for (String name : List.of("0", "1", "2")) {
            writer.add(name, "");
        }
        writer.commit();
    }

    private static void printLargePages(Path root) throws Exception {
        TableEnvironment session = LocalJobs.session(RuntimeExecutionMode.BATCH, 1);
        session.executeSql("CREATE TABLE t (text STRING) WITH ('connector' = 'delta', 'path' = '%s')".formatted(root));
        session.executeSql(
                "CREATE VIEW lengths AS SELECT CAST(CHAR_LENGTH(text) AS BIGINT), %s FROM t".formatted(SumSink.NULLS));
        SumSink.Result result = run(session, "lengths", 3L * LARGE_VALUES * LARGE_VALUE_BYTES, 3 * LARGE_VALUES);
        Harness.printRow("Three pages of %d MiB: %,.0f ms", (LARGE_VALUES * LARGE_VALUE_BYTES) >> 20, result.millis());
    }
}
