package io.flinkdelta.e2e;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.utils.EncodingUtils;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.ThrowingConsumer;

/** Runs SQL on a temporary cluster. The Delta table is named {@code t}, and the folder above it is a catalog. */
public final class Quickstart {
    private static final String SETTINGS = """
            SET 'sql-client.execution.result-mode' = 'tableau';
            SET 'table.dml-sync' = 'true';
            SET 'table.local-time-zone' = 'UTC';
            LOAD MODULE delta;
            """;

    private static final String BATCH = """
            SET 'execution.runtime-mode' = 'batch';
            SET 'table.display.max-column-width' = '500';
            """;

    private static final Map<String, String> CHANGELOG = Map.of("scan.on-change", "changelog");

    private Quickstart() {}

    /** Takes the folder of Flink's jars, what to do, the table's path and the SQL. */
    public static void main(String[] arguments) throws InterruptedException {
        try {
            Path lib = Path.of(arguments[0]);
            boolean succeeded = switch (arguments[1]) {
                case "query" -> run(lib, BATCH, arguments[2], Map.of(), arguments[3], line -> {});
                case "follow" -> run(lib, "", arguments[2], CHANGELOG, arguments[3], line -> {});
                default -> replay(lib, Path.of(arguments[2]), arguments[3]);
            };
            System.exit(succeeded ? 0 : 1);
        } catch (IOException | DeltaReadException | ValidationException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    /** Follows a copy of a table from version 1 on, while its later commits are made again. */
    private static boolean replay(Path lib, Path original, String sql) throws IOException, InterruptedException {
        long last = new DeltaLog(PathTables.open(original)).newestVersion();
        Path folder = Files.createTempDirectory("flink-delta-table");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(folder.toFile())));
        GrowingTable table = new GrowingTable(original, folder);
        table.publish(0, 1);

        Map<String, String> options = new HashMap<>(CHANGELOG);
        options.put("scan.ending-version", Long.toString(last));
        return run(
                lib,
                "",
                table.root().toString(),
                options,
                sql,
                onFirstRow(2, last, "commits", version -> table.publish(version, version)));
    }

    /**
     * Returns a watcher of a query's output. At the first row it starts a writer, which pauses for three seconds before
     * each commit. The pause starts when the previous commit's rows appear, so a slow machine prints them in turn too.
     */
    static Consumer<String> onFirstRow(long first, long last, String verb, ThrowingConsumer<Long, Exception> commit) {
        Semaphore printedRows = new Semaphore(0);
        Thread writer = new Thread(() -> {
            try {
                for (long version = first; version <= last; version++) {
                    Thread.sleep(3000);
                    System.out.println("-- A writer " + verb + " version " + version);
                    printedRows.drainPermits();
                    commit.accept(version);
                    // The wait is limited, because a commit may give the query no row.
                    boolean unused = printedRows.tryAcquire(30, TimeUnit.SECONDS);
                }
            } catch (Exception e) {
                System.err.println("Cannot commit: " + e);
                System.exit(1);
            }
        });
        writer.setDaemon(true);
        return line -> {
            if (line.startsWith("| +") || line.startsWith("| -")) {
                printedRows.release();
            }
            if (line.startsWith("| +I") && writer.getState() == Thread.State.NEW) {
                writer.start();
            }
        };
    }

    private static String declare(DeltaTable table, Map<String, String> options) throws IOException {
        // It fails on a folder that is no table, before a cluster is started for nothing.
        new DeltaLog(table).newestVersion();
        String with = new TreeMap<>(options)
                .entrySet().stream()
                        .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                        .collect(joining(", ", " WITH (", ")"));
        return """
                CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = '%s');
                CREATE TABLE t%s LIKE lake.delta.%s;
                """.formatted(
                EncodingUtils.escapeSingleQuotes(table.root().child("..").toString()),
                options.isEmpty() ? "" : with,
                EncodingUtils.escapeIdentifier(table.root().name() + "/"));
    }

    private static boolean run(
            Path lib, String settings, String path, Map<String, String> options, String sql, Consumer<String> watcher)
            throws IOException, InterruptedException {
        return run(Installation.of(lib), settings, declare(PathTables.open(path), options), sql, watcher);
    }

    /** Prints the DDL and the SQL, and runs them on a new cluster. */
    static boolean run(Installation flink, String settings, String ddl, String sql, Consumer<String> watcher)
            throws IOException, InterruptedException {
        // The semicolon gets a line of its own, in case the SQL ends in a comment.
        String query = sql.strip().endsWith(";") ? sql : sql + "\n;";
        System.err.println("Starting a local Flink cluster...");
        try (LocalCluster cluster = LocalCluster.start(flink)) {
            System.out.printf("%n%s%n%n%s%n%n", ddl.strip(), sql.strip());
            Consumer<String> printer = System.out::println;
            return cluster.sql(
                            SETTINGS + settings + ddl + "\n" + query + "\n",
                            line -> SqlOutput.tidy(line).ifPresent(printer.andThen(watcher)))
                    .succeeded();
        }
    }
}
