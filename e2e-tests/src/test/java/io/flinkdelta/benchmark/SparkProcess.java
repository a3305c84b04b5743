package io.flinkdelta.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Spark with Delta in a JVM of its own, with one task at a time. Its program is in {@code e2e-tests/spark}. */
final class SparkProcess implements AutoCloseable {
    private static final Path MODULE = Path.of("spark").toAbsolutePath();

    private final Process process;
    private final BufferedReader answers;
    private final PrintStream commands;
    private final Path log;

    /** The CPU time is the whole process's, less that of its JIT compiler. */
    record Answer(double millis, double cpuMillis, long value) {
        /** Returns the elapsed time. */
        double check(long expected) {
            Harness.check(value, expected);
            return millis;
        }
    }

    /** Builds the program and starts it. The port is that of an S3 server on the loopback interface. */
    SparkProcess(Path folder, int s3Port) throws IOException, InterruptedException {
        Harness.check(
                new ProcessBuilder("mvn", "--batch-mode", "--quiet", "-Dquick", "-Prun", "compile")
                        .directory(MODULE.toFile())
                        .inheritIO()
                        .start()
                        .waitFor(),
                0);
        List<String> options = new ArrayList<>(List.of("-Xmx3g", "-XX:+UseSerialGC", CpuTime.JVM_OPTION));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(open -> options.add("--add-opens=java.base/" + open + "=ALL-UNNAMED"));
        String classPath = MODULE.resolve("target/classes")
                + File.pathSeparator
                + Files.readString(MODULE.resolve("target/classpath"));
        log = folder.resolve("spark.log");
        ProcessBuilder command = Harness.java(
                        options, classPath, "io.flinkdelta.spark.SparkPeer", Integer.toString(s3Port))
                .directory(folder.toFile())
                .redirectError(log.toFile());
        command.environment().putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "AWS_EC2_METADATA_DISABLED", "true"));
        process = command.start();
        answers = process.inputReader(UTF_8);
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
    }

    Answer run(String command) throws IOException {
        double cpuBefore = CpuTime.millis(process.pid());
        long start = System.nanoTime();
        commands.println(command);
        String line = answers.readLine();
        if (line == null) {
            throw new IOException("Spark has failed. See " + log);
        }
        return new Answer(
                (System.nanoTime() - start) / 1e6, CpuTime.millis(process.pid()) - cpuBefore, Long.parseLong(line));
    }

    /** Decimals are narrowed, so that Spark sums them as longs. */
    Answer sum(String path, Query query) throws IOException {
        String sums = query.toSql(
                Map.of(
                        LogicalTypeRoot.DECIMAL, "100 * SUM(CAST(%s AS DECIMAL(8, 2)))",
                        LogicalTypeRoot.DATE, "SUM(unix_date(%s))",
                        LogicalTypeRoot.VARCHAR, "SUM(length(%s))"),
                "SUM(%s)");
        return run("SELECT CAST(%s AS BIGINT) FROM delta.`%s`".formatted(sums, path));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
