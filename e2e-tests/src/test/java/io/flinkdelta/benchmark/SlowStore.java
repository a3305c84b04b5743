package io.flinkdelta.benchmark;

import io.flinkdelta.e2e.Bucket;
import io.flinkdelta.e2e.CountingProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.util.IOUtils;

/**
 * Three tables in a bucket of the S3 server that {@code servers/run} starts, behind a proxy that can delay each
 * request.
 */
final class SlowStore implements AutoCloseable {
    static final Duration LATENCY = Duration.ofMillis(30);
    static final int COMMITS = 400;

    private static final int SMALL_FILES = 2000;
    private static final int SMALL_PARTS = 15_000;
    private static final int LARGE_FILES = 10;

    final CountingProxy proxy = new CountingProxy(Bucket.serverPort());
    final Table commits;
    final Table small;
    final Table large;

    private final Bucket bucket = new Bucket();
    private final Path folder;
    private volatile Duration delay = Duration.ZERO;
    private volatile Consumer<CountingProxy.Request> observer = request -> {};

    /** A table of line items, with the sums that its rows must give. */
    record Table(String uri, long rows, long sumOfAll, long sumOfThree) {
        long sum(Query query) {
            return query == Query.ALL ? sumOfAll : sumOfThree;
        }
    }

    /** Writes a table of the bucket. */
    final class Writer {
        private final String name;
        private final TableWriter log;
        private final Set<String> uploaded = new HashSet<>();
        private final ProjectedRowData three = ProjectedRowData.from(
                Query.THREE.columns.stream().mapToInt(column -> column).toArray());
        private long rows;
        private long sumOfAll;
        private long sumOfThree;
        private int files;

        Writer(String name) throws IOException {
            this.name = name;
            log = new TableWriter(folder.resolve(name), Tpch.LINE_ITEM);
        }

        /** Adds a file of about 200 rows. */
        void addSmallFile() throws IOException {
            List<GenericRowData> items = Tpch.lineItems(files, SMALL_PARTS);
            String file = files++ + ".parquet";
            RowFiles.write(
                    folder.resolve(name).resolve(file),
                    Tpch.LINE_ITEM,
                    items.stream().map(item -> count(item, 1)));
            log.add(
                    file,
                    "'numRecords':%d,'minValues':{'orderkey':%d}"
                            .formatted(items.size(), items.get(0).getLong(0)));
        }

        /** Adds copies of one file that has all the line items. */
        void addLargeFiles() throws IOException {
            Path first = folder.resolve(name).resolve("0.parquet");
            RowFiles.write(
                    first,
                    Tpch.LINE_ITEM,
                    IntStream.range(0, 30)
                            .boxed()
                            .flatMap(part -> Tpch.lineItems(part, 30).stream())
                            .map(item -> count(item, LARGE_FILES)));
            for (int file = 0; file < LARGE_FILES; file++) {
                if (file > 0) {
                    Files.createLink(first.resolveSibling(file + ".parquet"), first);
                }
                log.add(file + ".parquet", "");
            }
        }

        private RowData count(RowData item, int copies) {
            rows += copies;
            sumOfAll += copies * Query.ALL.sum(item);
            sumOfThree += copies * Query.THREE.sum(three.replaceRow(item));
            return item;
        }

        long commit() throws IOException {
            return log.commit();
        }

        /** Uploads what has been written since the last call. */
        Table upload() throws IOException {
            bucket.upload(folder.resolve(name), name, uploaded::add);
            return new Table("s3://" + bucket.name() + "/" + name, rows, sumOfAll, sumOfThree);
        }
    }

    SlowStore(Path folder) throws IOException {
        this.folder = folder;
        proxy.intercept(request -> {
            observer.accept(request);
            Harness.pause(delay);
        });
        Writer writer = new Writer("commits");
        for (int commit = 0; commit < COMMITS; commit++) {
            writer.addSmallFile();
            writer.commit();
        }
        commits = writer.upload();
        writer = new Writer("small");
        for (int file = 0; file < SMALL_FILES; file++) {
            writer.addSmallFile();
        }
        writer.commit();
        small = writer.upload();
        writer = new Writer("large");
        writer.addLargeFiles();
        writer.commit();
        large = writer.upload();
    }

    /** Calls the observer before each request, and before its delay. */
    void observe(Consumer<CountingProxy.Request> action) {
        observer = action;
    }

    /** The median times of some work without the delay and with it, and its requests. */
    record Measured(double fastMillis, double slowMillis, int requests) {
        static final String HEADER =
                "| work | reader | without delay, ms | with delay, ms | ratio | latencies | requests |\n|---|---|--:|--:|--:|--:|--:|";

        void print(String work, String reader) {
            Harness.printRow(
                    "| %s | %s | %,.0f | %,.0f | %.2f | %.1f | %,d |",
                    work,
                    reader,
                    fastMillis,
                    slowMillis,
                    slowMillis / fastMillis,
                    (slowMillis - fastMillis) / LATENCY.toMillis(),
                    requests);
        }
    }

    /** Runs the trial without and with the delay in turns, after a warm-up. */
    Measured measure(int rounds, Harness.Trial trial) throws Exception {
        trial.millis();
        double[][] millis = new double[2][rounds];
        for (int run = 0; run < 2 * rounds; run++) {
            delay = LATENCY.multipliedBy(run % 2);
            proxy.take();
            millis[run % 2][run / 2] = trial.millis();
        }
        delay = Duration.ZERO;
        return new Measured(
                Harness.median(DoubleStream.of(millis[0])),
                Harness.median(DoubleStream.of(millis[1])),
                proxy.take().size());
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(proxy, bucket);
    }
}
