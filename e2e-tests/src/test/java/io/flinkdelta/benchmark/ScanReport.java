package io.flinkdelta.benchmark;

import io.flinkdelta.benchmark.TableToRows.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;

/** Compares the reader alone with flink-parquet's and with DuckDB. */
public final class ScanReport {
    /** The readers take turns, a fork each, because a shared machine's speed drifts. */
    private static final int ROUNDS = 3;

    private final List<RunResult> results = new ArrayList<>();

    private ScanReport() {}

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        TpchTable.write(folder);
        ScanReport report = new ScanReport();
        for (int round = 0; round < ROUNDS; round++) {
            report.results.addAll(new Runner(Harness.options(arguments[0])
                            .include(TableToRows.class.getName())
                            .forks(1)
                            .build())
                    .run());
        }
        System.out.println(
                "\n| query | reader | ms | over the connector's | bytes allocated per row |\n|---|---|--:|--:|--:|");
        for (Query query : Query.values()) {
            report.print(query, TpchTable.of(folder, query).rows(query, TpchTable.WHOLE));
        }
        SnappyPages.print();
    }

    private void print(Query query, long rows) {
        for (Reader reader : Reader.values()) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %.1f | %.2f | %.2f |%n",
                    query,
                    reader,
                    millis(query, reader),
                    millis(query, reader) / millis(query, Reader.CONNECTOR),
                    Harness.median(forks(query, reader).mapToDouble(Harness::allocatedBytes)) / rows);
        }
    }

    private double millis(Query query, Reader reader) {
        return Harness.median(
                forks(query, reader).mapToDouble(fork -> fork.getPrimaryResult().getScore()));
    }

    private Stream<RunResult> forks(Query query, Reader reader) {
        return results.stream()
                .filter(fork -> fork.getParams().getParam("query").equals(query.name()))
                .filter(fork -> fork.getParams().getParam("reader").equals(reader.name()));
    }
}
