package io.flinkdelta.benchmark;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** How the reports measure. */
final class Harness {
    private Harness() {}

    /** Takes the folder of the files. */
    static ChainedOptionsBuilder options(String folder) {
        return new OptionsBuilder()
                .jvmArgs(
                        "-Xms2g",
                        "-Xmx2g",
                        "-XX:+UseSerialGC",
                        "-XX:+AlwaysPreTouch",
                        "-D" + Layout.FOLDER + "=" + folder)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .warmupIterations(3)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(3)
                .measurementTime(TimeValue.seconds(1))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true);
    }

    static double allocatedBytes(RunResult result) {
        return result.getSecondaryResults().get("gc.alloc.rate.norm").getScore();
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Something to time. It throws if its result is wrong. */
    interface Work {
        void run() throws Exception;
    }

    static double millis(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    /** Something that times itself. */
    interface Trial {
        double millis() throws Exception;
    }

    static double medianMillis(int rounds, Work work) throws Exception {
        return inTurns(rounds, () -> millis(work))[0];
    }

    /** Returns the median time of each trial, after a warm-up round. */
    static double[] inTurns(int rounds, Trial... trials) throws Exception {
        double[][] times = new double[trials.length][rounds + 1];
        for (int round = 0; round <= rounds; round++) {
            for (int i = 0; i < trials.length; i++) {
                times[i][round] = trials[i].millis();
            }
        }
        return Stream.of(times)
                .mapToDouble(each -> median(DoubleStream.of(each).skip(1)))
                .toArray();
    }

    static void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        while (System.nanoTime() < end) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    /** Returns the command that runs a main class in another JVM. */
    static ProcessBuilder java(List<String> options, String classPath, String... mainAndArguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(options);
        command.addAll(List.of("-XX:+ExitOnOutOfMemoryError", "-cp", classPath));
        command.addAll(List.of(mainAndArguments));
        return new ProcessBuilder(command);
    }

    static void printRow(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    static void check(long found, long expected) {
        if (found != expected) {
            throw new IllegalStateException("The result is %d, and not %d".formatted(found, expected));
        }
    }
}
