package io.flinkdelta.benchmark;

import java.nio.file.Path;

/**
 * Measures Spark with one task on the tables of {@link StoreReport}. Each query runs once without the delay and once
 * with it.
 */
public final class SparkStoreReport {
    private SparkStoreReport() {}

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]).toAbsolutePath();
        try (SlowStore store = new SlowStore(folder.resolve("store"));
                SparkProcess spark = new SparkProcess(folder, store.proxy.port())) {
            System.out.println(SlowStore.Measured.HEADER);
            store.measure(1, () -> spark.run("STREAM " + s3a(store.commits)).check(store.commits.rows()))
                    .print("400 commits", "Spark");
            store.measure(1, scan(spark, store.small, Query.ALL)).print("2,000 small files", "Spark");
            store.measure(1, scan(spark, store.large, Query.ALL)).print("1 GB, all columns", "Spark");
            store.measure(1, scan(spark, store.large, Query.THREE)).print("1 GB, three columns", "Spark");
        }
    }

    private static Harness.Trial scan(SparkProcess spark, SlowStore.Table table, Query query) {
        return () -> spark.sum(s3a(table), query).check(table.sum(query));
    }

    private static String s3a(SlowStore.Table table) {
        return table.uri().replaceFirst("s3", "s3a");
    }
}
