package io.flinkdelta.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Runs a command from each line of its input, and prints one number for it. A command is a query, or STREAM and a
 * table's path.
 */
public final class SparkPeer {
    private static final String STREAM = "STREAM ";

    private SparkPeer() {}

    /** Takes the port of an S3 server on the loopback interface. */
    public static void main(String[] arguments) throws Exception {
        try (SparkSession spark = start(arguments[0]);
                BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String command = commands.readLine(); command != null; command = commands.readLine()) {
                System.out.println(
                        command.startsWith(STREAM)
                                ? catchUp(spark, command.substring(STREAM.length()))
                                : spark.sql(command).collectAsList().get(0).getLong(0));
            }
        }
    }

    static SparkSession start(String s3Port) {
        return SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", "false")
                .config("spark.log.level", "WARN")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", "1")
                .config("spark.databricks.delta.snapshotPartitions", "1")
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.hadoop.fs.s3a.endpoint", "http://127.0.0.1:" + s3Port)
                .config("spark.hadoop.fs.s3a.endpoint.region", "us-east-1")
                .config("spark.hadoop.fs.s3a.path.style.access", "true")
                .config(
                        "spark.hadoop.fs.s3a.aws.credentials.provider",
                        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider")
                .config("spark.hadoop.fs.s3a.access.key", "test-key")
                .config("spark.hadoop.fs.s3a.secret.key", "test-secret")
                .getOrCreate();
    }

    /** Reads the commits from version 1 on, and returns the number of their rows. */
    private static long catchUp(SparkSession spark, String path) throws StreamingQueryException, TimeoutException {
        StreamingQuery query = spark.readStream()
                .format("delta")
                .option("startingVersion", "1")
                .load(path)
                .writeStream()
                .format("noop")
                .trigger(Trigger.AvailableNow())
                .start();
        query.awaitTermination();
        return Stream.of(query.recentProgress())
                .mapToLong(StreamingQueryProgress::numInputRows)
                .sum();
    }
}
