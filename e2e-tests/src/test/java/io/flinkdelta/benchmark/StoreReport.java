package io.flinkdelta.benchmark;

import io.flinkdelta.e2e.Bucket;
import java.io.Writer;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.DefaultPluginManager;
import org.apache.flink.core.plugin.PluginDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * Measures jobs of one task on a {@link SlowStore}: through Flink's S3 plugin for Hadoop, and through the connector's
 * own client.
 */
public final class StoreReport {
    private static final String FROM_THE_START =
            ", 'scan.starting-version' = '1', 'scan.ending-version' = '" + SlowStore.COMMITS + "'";
    private static final String WATERMARK = ", ts AS TO_TIMESTAMP_LTZ(orderkey, 3), WATERMARK FOR ts AS ts";
    private static final int COMMITS_PER_POLL = 5;
    private static final BlockingQueue<Long> ARRIVALS = new LinkedBlockingQueue<>();

    private final SlowStore store;
    private final String client;
    private final String clientOptions;
    private int declarations;

    /** Notes when each row comes. */
    public static final class Arrive extends ScalarFunction {
        public boolean eval(Long unused) {
            return ARRIVALS.add(System.nanoTime());
        }
    }

    private StoreReport(SlowStore store, String client, String clientOptions) {
        this.store = store;
        this.client = client;
        this.clientOptions = clientOptions;
    }

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]).toAbsolutePath();
        try (SlowStore store = new SlowStore(folder.resolve("store"))) {
            Configuration settings = Configuration.fromMap(Bucket.flinkSettings(store.proxy.port()));
            URL[] jar = {folder.resolveSibling("flink-s3-fs-hadoop.jar").toUri().toURL()};
            FileSystem.initialize(
                    settings,
                    new DefaultPluginManager(
                            List.of(new PluginDescriptor("s3", jar, new String[0])),
                            CoreOptions.getPluginParentFirstLoaderPatterns(settings)));
            System.out.println(SlowStore.Measured.HEADER);

            new StoreReport(store, "plugin", "").printAll();
            new StoreReport(store, "own", ", " + Bucket.options(store.proxy.port())).printAll();
        }
    }

    private void printAll() throws Exception {
        print("400 commits", 3, () -> catchUp("", "", SumSink.Result::end));
        print(
                "400 commits as a changelog",
                3,
                () -> catchUp("", ", 'scan.on-change' = 'changelog'", SumSink.Result::end));
        print("400 commits with a watermark", 3, () -> catchUp(WATERMARK, "", SumSink.Result::end));
        print("their first row", 3, () -> catchUp(WATERMARK, "", SumSink.Result::firstRow));
        print("2,000 small files", 3, () -> scan(store.small, Query.ALL));
        print("1 GB, all columns", 3, () -> scan(store.large, Query.ALL));
        print("1 GB, three columns", 3, () -> scan(store.large, Query.THREE));
        print("planning", 21, () -> {
            TableEnvironment session = declare(RuntimeExecutionMode.BATCH, store.commits, Query.THREE, "", "");
            return Harness.millis(() -> session.explainSql("SELECT * FROM t"));
        });
        print("planning through a catalog", 21, () -> {
            TableEnvironment session = LocalJobs.session(RuntimeExecutionMode.BATCH, 1);
            session.executeSql("CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = '%s'%s)"
                    .formatted(store.commits.uri().replaceFirst("/commits$", ""), clientOptions));
            store.proxy.take();
            return Harness.millis(() -> session.explainSql("SELECT * FROM lake.`default`.commits"));
        });
        printPolls();
    }

    private void print(String work, int rounds, Harness.Trial trial) throws Exception {
        store.measure(rounds, trial).print(work, client);
    }

    /** Each declaration has another timeout, so that none finds its snapshot in the cache. */
    private TableEnvironment declare(
            RuntimeExecutionMode mode, SlowStore.Table table, Query query, String columns, String options) {
        TableEnvironment session = LocalJobs.session(mode, 1);
        session.executeSql(
                "CREATE TABLE t (%s%s) WITH ('connector' = 'delta', 'path' = '%s', 'storage.request-timeout' = '%d s'%s%s)"
                        .formatted(
                                RowFiles.columns(query.type()),
                                columns,
                                table.uri(),
                                300 + declarations++,
                                clientOptions,
                                options));
        return session;
    }

    private static double run(
            TableEnvironment session, SlowStore.Table table, Query query, ToLongFunction<SumSink.Result> moment)
            throws Exception {
        long start = System.nanoTime();
        SumSink.Result result = SumSink.run(session, "t", query);
        Harness.check(result.sum(), table.sum(query));
        return (moment.applyAsLong(result) - start) / 1e6;
    }

    private double catchUp(String columns, String options, ToLongFunction<SumSink.Result> moment) throws Exception {
        return run(
                declare(RuntimeExecutionMode.STREAMING, store.commits, Query.THREE, columns, FROM_THE_START + options),
                store.commits,
                Query.THREE,
                moment);
    }

    private double scan(SlowStore.Table table, Query query) throws Exception {
        return run(declare(RuntimeExecutionMode.BATCH, table, query, "", ""), table, query, SumSink.Result::end);
    }

    private void printPolls() throws Exception {
        SlowStore.Writer writer = store.new Writer("polled-" + client);
        TableEnvironment session = declare(
                RuntimeExecutionMode.STREAMING, writer.upload(), Query.THREE, "", ", 'scan.poll-interval' = '500 ms'");
        session.createTemporaryFunction("arrive", Arrive.class);
        session.executeSql("CREATE TABLE nowhere (x BOOLEAN) WITH ('connector' = 'blackhole')");
        JobClient job = session.executeSql("INSERT INTO nowhere SELECT arrive(orderkey) FROM t")
                .getJobClient()
                .orElseThrow();
        Thread.sleep(2000);
        print("five commits, after a poll that found five", 7, () -> poll(writer));
        print("five commits, after an idle poll", 7, () -> {
            Thread.sleep(700);
            return poll(writer);
        });
        job.cancel().get();
    }

    /** Makes the commits appear just as the next poll begins, and returns the time from then to their last row. */
    private double poll(SlowStore.Writer writer) throws Exception {
        long rowsBefore = writer.upload().rows();
        for (int commit = 0; commit < COMMITS_PER_POLL; commit++) {
            writer.addSmallFile();
            writer.commit();
        }
        AtomicLong start = new AtomicLong();
        FutureTask<SlowStore.Table> publish = new FutureTask<>(() -> {
            SlowStore.Table table = writer.upload();
            store.proxy.take();
            start.set(System.nanoTime());
            return table;
        });
        store.observe(request -> {
            synchronized (publish) {
                publish.run();
            }
        });
        long last = 0;
        for (long row = publish.get().rows(); row > rowsBefore; row--) {
            last = ARRIVALS.take();
        }
        return (last - start.get()) / 1e6;
    }
}
