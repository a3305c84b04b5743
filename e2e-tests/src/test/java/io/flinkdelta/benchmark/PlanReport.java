package io.flinkdelta.benchmark;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.DoubleStream;
import org.apache.flink.util.function.ThrowingConsumer;

/** Measures planning: how it grows with the log, what the checksum file spares, and how fast splits are handed out. */
public final class PlanReport {
    private static final Duration LATENCY = Duration.ofMillis(20);
    private static final int HEAP_SAMPLES = 10;

    private PlanReport() {}

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]).toAbsolutePath();
        List<LargeLog> logs = List.of(LargeLog.of(folder, 1), LargeLog.of(folder, 10), LargeLog.of(folder, 100));
        planAll(logs.get(1), logs.get(1).scan().byEventTime(), planned -> {});
        System.out.println(
                "| files | order | all planned, ms | first row, ms | most live heap, MB |\n|--:|---|--:|--:|--:|");
        for (LargeLog log : logs) {
            printGrowth(log, "the log's", log::scan);
        }
        for (LargeLog log : logs) {
            printGrowth(log, "event time", () -> log.scan().byEventTime());
        }
        System.out.println("\n| readers | splits per second | heap that Flink keeps per split, bytes |\n|--:|--:|--:|");
        printSplitRate(logs.get(1), 10);
        printSplitRate(logs.get(1), 1000);
        System.out.println("\n| version | checksum file, ms | replay, ms | ratio |\n|---|--:|--:|--:|");
        MeteredFileSystem.latency = LATENCY;

        printMetadata(logs.get(2), "given", log -> log.snapshot(LargeLog.LATER_COMMITS));
        printMetadata(logs.get(2), "the newest", log -> log.snapshot(log.newestVersion()));
    }

    private static void printGrowth(LargeLog log, String order, Callable<DeltaScan> scan) throws Exception {
        int rounds = log.parts() < 100 ? 9 : 3;
        double all = Harness.medianMillis(rounds, () -> planAll(log, scan.call(), planned -> {}));
        double first = Harness.medianMillis(rounds, () -> readFirstRow(scan.call()));
        long before = liveHeap();
        LongSummaryStatistics heap = new LongSummaryStatistics();
        planAll(log, scan.call(), planned -> {
            if (planned > heap.getCount() * log.files() / HEAP_SAMPLES) {
                heap.accept(liveHeap() - before);
            }
        });
        System.out.printf(
                Locale.ROOT,
                "| %,d | %s | %,.0f | %,.0f | %.1f |%n",
                log.files(),
                order,
                all,
                first,
                heap.getMax() / 1e6);
    }

    /** Tells after each step how many files it has planned. */
    private static void planAll(LargeLog log, DeltaScan scan, LongConsumer progress) throws IOException {
        AtomicLong planned = new AtomicLong();
        scan.plan(files -> {
            progress.accept(planned.addAndGet(files.size()));
            return true;
        });
        Harness.check(planned.get(), log.files());
    }

    private static void readFirstRow(DeltaScan scan) throws IOException {
        List<PlannedSlice> first = new ArrayList<>();
        scan.plan(files -> !first.addAll(files));
        Harness.check(scan.read(first.subList(0, 1), RowBatch::size), 1);
    }

    private static void printSplitRate(LargeLog log, int count) throws Exception {
        double[] millis = new double[3];
        long kept = 0;
        for (int round = 0; round < millis.length; round++) {
            long before = liveHeap();
            try (SimulatedReaders readers = new SimulatedReaders(log.scan().withFileSplits(), count)) {
                millis[round] = Harness.millis(() -> Harness.check(readers.takeAll(), log.files()));
                kept = round == 0 ? liveHeap() - before : kept;
            }
        }
        double seconds = Harness.median(DoubleStream.of(millis).skip(1)) / 1000;
        System.out.printf(Locale.ROOT, "| %,d | %,.0f | %d |%n", count, log.files() / seconds, kept / log.files());
    }

    private static void printMetadata(LargeLog log, String version, ThrowingConsumer<DeltaLog, IOException> load)
            throws Exception {
        double checksum = loadMillis(() -> load.accept(log.openAnew(true)));
        double replay = loadMillis(() -> load.accept(log.openAnew(false)));
        System.out.printf(Locale.ROOT, "| %s | %,.0f | %,.0f | %.1f |%n", version, checksum, replay, replay / checksum);
    }

    private static double loadMillis(Harness.Work load) throws Exception {
        double[] millis = new double[5];
        for (int round = 0; round < millis.length; round++) {
            // The last load may have left requests that it began and then did not need.
            Thread.sleep(1000);
            millis[round] = Harness.millis(load);
        }
        return Harness.median(DoubleStream.of(millis));
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
